"""What a sub-agent can ask of a model, whatever runs it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol, TypeVar

from tutor.models.prompt import Prompt

T = TypeVar("T")
OnText = Callable[[str], None]  # called with all the text so far


class Model(Protocol):
    """Every failure comes out as a `ModelError`."""

    # What it is good for

    @property
    def name(self) -> str: ...

    @property
    def local(self) -> bool:
        """Whether it serves one call at a time and reads slowly, but costs nothing."""

    @property
    def at_hand(self) -> bool:
        """Whether it can be used without a download."""

    @property
    def loaded(self) -> bool:
        """Whether a call would start at once."""

    # Its work

    async def write(
        self,
        prompt: Prompt,
        *,
        tokens: int,
        temperature: float = 0.4,
        on_text: OnText | None = None,
    ) -> str:
        """Prose for a person to read."""

    async def typed(
        self,
        prompt: Prompt,
        output: type[T],
        *,
        tokens: int,
        temperature: float = 0,
        fault: Callable[[T], str | None] = lambda _: None,
        on_text: OnText | None = None,
    ) -> T:
        """Fill a schema. A draft that is invalid or has a `fault` is told why, and redone."""

    async def odds(self, prompt: Prompt) -> dict[str, float] | None:
        """How likely each first word of the reply is; None if the model can't say."""

    async def prime(self, prompt: Prompt) -> None:
        """Read a prompt now, if that makes a later one that starts the same quicker."""

    async def each(self, calls: Iterable[Callable[[], Awaitable[T]]]) -> list[T]:
        """The results of independent calls, made as many at a time as suits the model."""

    # Its life

    def share(self, slots: int) -> None:
        """From now on, let learners take turns, with at most this many calls under way."""

    async def load(self) -> None: ...

    async def close(self) -> None: ...
