"""The log's `## Review queue` section."""

import re
from datetime import date

from tutor.core.course.units import ReviewItem
from tutor.core.formats.log import entries, memories
from tutor.core.formats.log.document import Document, Problem
from tutor.core.formats.log.entries import Entry
from tutor.core.formats.log.fields import DATE, SEPARATORS, escape, read_date, unescape
from tutor.core.grading import Confidence

SECTION = "Review queue"
# A row's state begins at the last `— missed`; the label before it may hold any words.
_MISSED = re.compile(r"(?:[—–·•|,(-]\s{0,3}|\s(?=missed:?\s+\d))[*_]*missed\b", re.I)
_STATE = re.compile(r"[—–·•|,(-]\s{0,3}[*_]*(?:due|retired)\b:?\s+(?:\d|session|now · )", re.I)
_FIELD = re.compile(
    rf"""[*_]*\b(?P<key>missed|due|retired|passes|conf(?:idence)?)\b[*_:\s]*(?:on\s)?
        (?P<value>session\s*\d+|{DATE}(?!\d)|\d+\s*(?:/|of)\s*\d+(?![/\d])|[^\s·,()|]*)""",
    re.I | re.X,
)


def read(document: Document, problems: list[Problem]) -> list[tuple[ReviewItem, Entry]]:
    items = []
    for entry in entries.read(document, SECTION, problems):
        if entries.says_nothing(entry.text):
            continue
        try:
            if item := _read_row(entry):
                items.append((item, entry))
        except ValueError as error:
            problems.append(Problem(entry.start + 1, f"{error}; this item is left out"))
    return items


def _split(text: str) -> tuple[str, str]:
    """A row's label and its state."""
    starts = list(_MISSED.finditer(text))[-1:] or list(_STATE.finditer(text))[:1]
    if not starts:
        raise ValueError("expected `item — missed DATE (conf: TAG) · due DATE · passes n/3`")
    cut = starts[0].start()
    return text[:cut].rstrip().removesuffix(" -"), text[cut:]


def _read_row(entry: Entry) -> ReviewItem | None:
    """None for a retired item."""
    label, state = _split(entry.text)
    fields: dict[str, str] = {}
    for found in _FIELD.finditer(state):
        fields.setdefault(found["key"].casefold()[:4], found["value"].casefold())
    if not label.strip():
        return None  # only the label was struck
    passes = re.fullmatch(r"([0-3])(?:\s*(?:/|of)\s*3)?", fields.get("pass", "0"))
    if not passes:
        raise ValueError(f"passes should be 0/3 to 3/3, not `{fields['pass']}`")
    undated = fields.get("due", "") in ("", "—", "–", "-")
    if "reti" in fields or (passes[1] == "3" and undated):
        return None
    due_now = undated or fields["due"].startswith(("session", "today", "now"))
    tag = fields.get("conf") or Confidence.UNTAGGED
    return ReviewItem(
        label=unescape(label),
        missed=_date("missed", fields["miss"]) if fields.get("miss") else None,
        confidence=Confidence(tag) if tag in tuple(Confidence) else Confidence.UNTAGGED,
        due=None if due_now else _date("due", fields["due"]),
        passes=int(passes[1]),
        question=entry.question,
        unit=unescape(entry.details.get("unit", "")),
        memory=entry.memory,
    )


def _date(key: str, text: str) -> date:
    if day := read_date(text):
        return day
    raise ValueError(f"`{key} {text}` is not a date written as YYYY-MM-DD")


def _state(item: ReviewItem, retired: date | None = None) -> str:
    missed = f"missed {item.missed} (conf: {item.confidence}) · " if item.missed else ""
    when = f"retired {retired}" if retired else f"due {item.due or 'now'}"
    return f" — {missed}{when} · passes {item.passes}/3"


def write(item: ReviewItem, bullet: str = "- ") -> list[str]:
    details = (
        [entries.detail_line(bullet, "ask", item.question, item.unit)] if item.question else []
    )
    state = [memories.write(bullet, item.memory)] if item.memory else []
    return [f"{bullet}{escape(item.label)}{_state(item)}", *details, *state]


def rewritten(document: Document, entry: Entry, item: ReviewItem) -> list[str]:
    """All of an entry's lines, with its row and its FSRS state as the item now has them."""
    lines = [restated(document, entry, item), *document.lines[entry.start + 1 : entry.end]]
    if item.memory == entry.memory:
        return lines
    state = memories.write(entry.bullet, item.memory) if item.memory else ""
    if entry.memory_line is None:
        return [*lines, state]
    at = entry.memory_line - entry.start
    lines[at] = state or entries.struck(lines[at])
    return lines


def restated(
    document: Document, entry: Entry, item: ReviewItem, retired: date | None = None
) -> str:
    """The item's row in a new state, with its bullet, label and any remark as they were."""
    row = document.lines[entry.start][len(entry.bullet) :]
    own = entries.DETAILS.before(row)
    label, state = _split(own)
    seen: set[str] = set()

    def drop_first(field: re.Match[str]) -> str:
        key = field["key"].casefold()[:4]
        kept = field[0] if key in seen else "\0"
        seen.add(key)
        return kept

    pieces = re.sub(r"\(\s*\0\s*\)", "\0", _FIELD.sub(drop_first, state)).split("\0")
    remarks = [piece.strip(SEPARATORS) for piece in pieces if piece.strip(SEPARATORS + "()")]
    tail = "".join(f" · {remark}" for remark in remarks)
    return f"{entry.bullet}{label}{_state(item, retired)}{tail}{row[len(own) :]}"
