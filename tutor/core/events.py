"""What a conversation tells its learner. Every face shows these same events."""

from dataclasses import dataclass
from typing import Literal

from tutor.core.grading import Criterion, Verdict

AskKind = Literal["interview", "syllabus", "answer", "confidence", "choice", "chat"]


@dataclass(frozen=True)
class Ask:
    id: str
    kind: AskKind
    text: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Delta:
    """A piece of the `Say` being written."""

    text: str


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Graded:
    id: str
    verdict: Verdict
    criteria: tuple[Criterion, ...]


@dataclass(frozen=True)
class Saved:
    path: str


@dataclass(frozen=True)
class Error:
    text: str


@dataclass(frozen=True)
class Progress:
    """A wait has begun or moved on; any other event ends it."""

    text: str
    done: int | None = None
    total: int | None = None


@dataclass(frozen=True)
class Tick:
    name: str
    state: Literal["todo", "now", "done", "skipped"]
    why: str = ""


@dataclass(frozen=True)
class Checklist:
    steps: tuple[Tick, ...]


@dataclass(frozen=True)
class Done:
    text: str


Event = Ask | Delta | Say | Graded | Saved | Error | Progress | Checklist | Done
