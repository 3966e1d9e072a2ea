"""The places where sources are looked for, one to a file.

A new place is a class like these, and a line in `flows.session.assembly.finder_for`.
"""

from typing import Protocol

from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.work import RatedWork


class SourcePlace(Protocol):
    @property
    def online(self) -> bool:
        """Whether it has nothing to offer without the web."""

    @property
    def doing(self) -> str:
        """What the learner reads while it is asked."""

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        """The works on the topic, best first. A failure is noted in the inquiry, not raised."""
