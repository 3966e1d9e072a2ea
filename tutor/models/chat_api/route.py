"""A way to a model. Each ends in something that speaks OpenAI's chat API."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    import httpx2

    from tutor.models.embedded.prefixes import Prefixes

# Every request names its job. A header, because strict providers refuse unknown fields in a body.
JOB_HEADER = "x-tutor-job"


class BackEnd(NamedTuple):
    name: str
    api_base: str


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key: str = "none"
    transport: "httpx2.AsyncBaseTransport | None" = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    system_prefix: str = ""
    prefixes: "Prefixes | None" = None
    price: Callable[[int, int], float | None] | None = None  # dollars, for tokens read and written


class Route(Protocol):
    name: str
    local: bool  # one request at a time and slow to read, but free of charge
    timeout: float  # seconds of silence

    @property
    def at_hand(self) -> bool:
        """Whether it can be opened without a download."""

    async def open(self) -> Endpoint: ...

    async def close(self) -> None: ...
