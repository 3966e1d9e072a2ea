"""Topics saved for later: the queue that their file adds up to, and what makes a title."""

import re
from dataclasses import dataclass

import orjson

from tutor.core.language.text import FILLER, one_line, printable, words

TITLE_WORDS = 10
MAX_TEXT = 4000  # characters

_DONE = ("studied", "done", "removed", "deleted", "completed", "dismissed", "tombstone")
_ONLY_ASKS = re.compile(
    r"((save|bookmark|remember|keep)( (this|that|it))?|this|that|it)?( ?for later)?"
)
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
        return one_line(self.title).casefold()

    def as_json(self, kind: str = "saved") -> dict[str, str]:
        return {"ts": self.ts, "type": kind} | vars(self)


def queue(data: bytes) -> tuple[list[Bookmark], list[tuple[int, str]]]:
    """The bookmarks still waiting, oldest first, and each damaged line with its number."""
    waiting: dict[str, Bookmark] = {}
    damaged = []
    for number, line in enumerate(data.splitlines(), 1):
        if not (line := line.removeprefix(b"\xef\xbb\xbf").strip()):
            continue
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError:
            damaged.append((number, "not valid JSON"))
            continue
        if (
            not isinstance(row, dict)
            or not isinstance(row.get("title"), str)
            or not row["title"].strip()
        ):
            damaged.append((number, "it has no title"))
            continue
        fields = (printable(str(row.get(k) or "")) for k in ("description", "layer", "topic", "ts"))
        mark = Bookmark(one_line(row["title"]), *fields)
        kind = str(row.get("type", "saved")).strip().casefold()
        if kind in _DONE or row.get("studied") or row.get("status") in _DONE:
            waiting.pop(mark.key, None)
        elif kind == "saved":
            waiting[mark.key] = mark
        else:
            damaged.append((number, "its type is neither `saved` nor `studied`"))
    return list(waiting.values()), damaged


def is_short(text: str) -> bool:
    return (
        len(text.split()) <= TITLE_WORDS
        and len(words(text)) <= 2 * TITLE_WORDS
        and len(text) <= 150
    )


def names_nothing(text: str) -> bool:
    """As "save this" does, which leaves the subject to the conversation."""
    return bool(_ONLY_ASKS.fullmatch(" ".join(word for word in words(text) if word != "please")))


def is_vague(title: str) -> bool:
    said = words(title)
    points = bool({"thing", "stuff", "something"} & set(said)) and len(set(said) - _EMPTY) < 2
    return points or not set(said) - _EMPTY


def clipped(text: str) -> str:
    """A title made by code: the opening words."""
    head = " ".join(one_line(text).split()[:TITLE_WORDS])
    return (head if is_short(head) else head[: 2 * TITLE_WORDS]).rstrip(" ,;:.")
