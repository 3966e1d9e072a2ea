"""A way to a model. Each ends in something that speaks OpenAI's chat API."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tutor.models.prompt import Message, Prompt

if TYPE_CHECKING:
    import httpx2

    from tutor.models.embedded.prefixes import Prefixes

# Every request names its job. A header, because strict providers refuse unknown fields in a body.
JOB_HEADER = "x-tutor-job"


@dataclass(frozen=True)
class Endpoint:
    """Where an open route leads, and what a request to it has to carry."""

    base_url: str
    key: str = "none"
    transport: "httpx2.AsyncBaseTransport | None" = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    system_prefix: str = ""
    prefixes: "Prefixes | None" = None
    price: Callable[[int, int], float | None] | None = None  # dollars, for tokens read and written

    def messages_for(self, prompt: Prompt) -> list[Message]:
        """The prompt's messages as they are sent here."""
        return [
            Message(role, self.system_prefix + text if role == "system" else text)
            for role, text in prompt.messages
        ]


class Route(Protocol):
    """What `ChatModel` needs of a back end. `Model` explains the names that they share."""

    name: str
    local: bool
    timeout: float  # seconds of silence

    @property
    def file(self) -> Path | None: ...

    @property
    def at_hand(self) -> bool: ...

    async def fetch(self) -> None: ...

    async def open(self) -> Endpoint:
        """The same endpoint each time, for as long as it works."""

    async def close(self) -> None: ...
