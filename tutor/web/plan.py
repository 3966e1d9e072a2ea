"""What a server was started with."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Plan:
    """It is passed to each worker as JSON."""

    flags: dict[str, Any] = field(default_factory=dict)
    token: str = ""  # the owner's; a class has none
    learners: str = ""
    host: str = "127.0.0.1"
    url: str = ""
    workers: int = 1
