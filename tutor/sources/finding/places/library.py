"""The texts that the learner trusts, and the folders of documentation that the settings name."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tutor.core.errors import TutorError
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.named_source import work_at
from tutor.sources.finding.work import RatedWork


@dataclass(frozen=True)
class NamedSources:
    doing: str
    sources: Callable[[], Sequence[str]]  # asked each time, since the list may have changed
    online = False

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        try:
            sources = self.sources()
        except TutorError as error:
            inquiry.note_failure("read the library", error)
            return []
        works = await asyncio.gather(*(_work(inquiry, source) for source in sources))
        return sorted(works, key=lambda work: -work.weight)


async def _work(inquiry: Inquiry, source: str) -> RatedWork:
    try:
        return await work_at(inquiry, source)
    except (TutorError, OSError, ValueError) as error:  # the last two for an impossible path
        inquiry.note_failure(f"read {source}", error)
        return RatedWork(source, ())
