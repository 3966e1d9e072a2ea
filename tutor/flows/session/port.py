"""The one way that a conversation reaches its learner. Each face implements it."""

from typing import Protocol

from tutor.core.events import Ask, Event

MAX_REPLY = 50_000  # characters, from a page or an agent


class Stopped(Exception):
    """The learner quit, or their input ended. It is a clean stop."""


class Learner(Protocol):
    def tell(self, event: Event) -> None:
        """Show the event, without waiting."""

    async def ask(self, ask: Ask) -> str:
        """Show the question and wait for the reply; raises `Stopped` at the end of input."""


class Absent:
    """For work that is done with nobody there to ask."""

    def tell(self, event: Event) -> None:
        """Nobody hears."""

    async def ask(self, ask: Ask) -> str:
        raise Stopped
