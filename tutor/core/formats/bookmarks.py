"""Topics saved for later: the queue that their file adds up to, and what makes a title."""

import re
from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import orjson

from tutor.core.formats import schema
from tutor.core.language.text import one_line, printable
from tutor.core.language.words import FILLER, words

TITLE_WORDS = 10
TITLE_CHARACTERS = 150
MAX_TEXT = 4000  # characters

# What other tools may call a bookmark that is off the list.
_DONE = ("studied", "done", "removed", "deleted", "completed", "dismissed", "tombstone")
_ONLY_ASKS = re.compile(
    r"((save|bookmark|remember|keep)( (this|that|it))?|this|that|it)?( ?for later)?"
)
_POINTING = {"thing", "stuff", "something"}
_EMPTY = FILLER | {
    *("thing", "things", "stuff", "something", "one", "other", "those", "more", "about", "again"),
    *("we", "i", "said", "saw", "earlier", "later", "part", "bit", "topic", "look", "learn", "up"),
}


@dataclass(frozen=True)
class Bookmark:
    title: str
    description: str = ""
    layer: str = ""
    topic: str = ""
    ts: str = ""

    @property
    def key(self) -> str:
        """Two bookmarks with one key are the same entry."""
        return one_line(self.title).casefold()

    def as_json(self, kind: str = "saved") -> dict[str, str]:
        return {"ts": self.ts, "type": kind} | asdict(self)


class _BookmarkLine(msgspec.Struct):
    """Other tools write here too, so only the title is held to a type."""

    title: schema.Text
    type: Any = "saved"
    description: Any = ""
    layer: Any = ""
    topic: Any = ""
    ts: Any = ""
    studied: Any = False
    status: Any = ""

    @property
    def kind(self) -> str:
        return str(self.type).strip().casefold()

    @property
    def is_done(self) -> bool:
        return self.kind in _DONE or self.status in _DONE or bool(self.studied)

    def bookmark(self) -> Bookmark:
        details = (self.description, self.layer, self.topic, self.ts)
        return Bookmark(one_line(self.title), *(printable(str(one or "")) for one in details))


def queue(data: bytes) -> tuple[list[Bookmark], list[tuple[int, str]]]:
    """The bookmarks still waiting, oldest first, and each damaged line's number and cause."""
    waiting: dict[str, Bookmark] = {}
    damaged = []
    for number, written in enumerate(data.splitlines(), 1):
        try:
            line = _parsed(written)
        except ValueError as error:
            damaged.append((number, str(error)))
            continue
        if line is None:
            continue
        mark = line.bookmark()
        if line.is_done:
            waiting.pop(mark.key, None)
        elif line.kind == "saved":
            waiting[mark.key] = mark
        else:
            damaged.append((number, "`type` should be `saved` or `studied`"))
    return list(waiting.values()), damaged


def _parsed(written: bytes) -> _BookmarkLine | None:
    """None for a blank line. Raises `ValueError` with the cause."""
    try:
        text = written.decode("utf-8-sig").strip()
        return schema.checked(orjson.loads(text), _BookmarkLine) if text else None
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text") from None
    except orjson.JSONDecodeError:
        raise ValueError("not valid JSON") from None


def is_short(text: str) -> bool:
    """Whether it can be a title as it stands."""
    return (
        len(text.split()) <= TITLE_WORDS
        and len(words(text)) <= 2 * TITLE_WORDS  # for a script that has no spaces
        and len(text) <= TITLE_CHARACTERS
    )


def names_nothing(text: str) -> bool:
    """As "save this" does, which leaves the subject to the conversation."""
    return bool(_ONLY_ASKS.fullmatch(" ".join(word for word in words(text) if word != "please")))


def is_vague(title: str) -> bool:
    """Whether it will mean little in a week, as "that other thing" or "the rope thing" would."""
    said = set(words(title))
    meaningful = said - _EMPTY
    if said & _POINTING:
        return len(meaningful) < 2
    return not meaningful


def clipped(text: str) -> str:
    """A title made by code: the opening words."""
    head = " ".join(one_line(text).split()[:TITLE_WORDS])
    if not is_short(head):  # a script without spaces, in which a character is about a word
        head = head[: 2 * TITLE_WORDS]
    return head.rstrip(" ,;:.")
