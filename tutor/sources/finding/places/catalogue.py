"""The makers' documentation and open textbooks, at the addresses that the catalogue gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.manuals import Manual, catalogue, read_in_turn
from tutor.sources.finding.work import RatedWork


@dataclass(frozen=True)
class PublishedManuals:
    manuals: Sequence[Manual] = field(default_factory=catalogue)
    online = True
    doing = "Looking in manuals and open textbooks"

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        copies = [(manual, manual.address) for manual in self.manuals if manual.address]
        return await read_in_turn(inquiry, copies)
