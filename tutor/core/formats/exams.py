"""An `exam.json`: its rules, and its questions once it keeps them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tutor.core.exercise import Exercise
from tutor.core.language.text import printable, shorten

CHOICE = "multiple_choice"
TYPES = (CHOICE, "open", "oral", "practical")
LEVELS = range(1, 6)
MAX_QUESTIONS = 2000

_FIELDS = {"type", "q", "thread", "level", "options", "answer", "explanation", "rubric"}
_KEBAB = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_TELLS = re.compile(
    r"^(?:(?:states|explains|says|notes|mentions|recogni[sz]es|points out|shows) that"
    r"|names|mentions|identifies)\s+",
    re.I,
)


@dataclass(frozen=True)
class BankEntry:
    index: int
    q: str
    type: str = CHOICE
    thread: str = ""
    level: int = 0
    options: tuple[str, ...] = ()
    answer: int = 0
    explanation: str = ""
    rubric: tuple[str, ...] = ()

    @property
    def question(self) -> Exercise:
        """The grader judges statements, so "Explains that it is safe" becomes "it is safe"."""
        return Exercise(self.q, tuple(_TELLS.sub("", criterion) for criterion in self.rubric))

    @property
    def exercise(self) -> Exercise:
        if self.type == CHOICE:
            return Exercise.choice(self.q, self.options, self.answer, self.explanation)
        return self.question

    def as_json(self) -> dict[str, Any]:
        head = {"type": self.type, "thread": self.thread, "level": self.level, "q": self.q}
        if self.type != CHOICE:
            return head | {"rubric": list(self.rubric)}
        key = {"answer": self.answer, "explanation": self.explanation}
        return head | {"options": list(self.options)} | key


@dataclass(frozen=True)
class Exam:
    title: str
    items: tuple[BankEntry, ...]

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Exam":
        """Only for a document that has no `problems`."""

        def value(field: Any) -> Any:
            if isinstance(field, list):
                return tuple(map(printable, field))
            return printable(field) if isinstance(field, str) else field

        rows = ({key: value(field) for key, field in q.items()} for q in document["questions"])
        return cls(document["title"], tuple(BankEntry(n, **row) for n, row in enumerate(rows)))

    @property
    def threads(self) -> list[str]:
        return list(dict.fromkeys(item.thread for item in self.items if item.thread))

    def levels(self, thread: str) -> list[int]:
        return sorted({item.level for item in self.items if item.thread == thread})


def problems(document: dict[str, Any]) -> list[str]:
    """Every one, each with its question's number from 1."""
    found = [
        f"unknown field `{_shown(k)}`" for k in document if k not in ("title", "kind", "questions")
    ]
    found += [] if _is_text(document.get("title")) else ["`title` should be text that isn't blank"]
    if document.get("kind", "quiz") != "quiz":
        found.append('`kind` should be "quiz", or left out')
    questions = document.get("questions")
    if not isinstance(questions, list) or not 0 < len(questions) <= MAX_QUESTIONS:
        return [*found, f"`questions` should be a list of 1 to {MAX_QUESTIONS:,} questions"]
    for number, row in enumerate(questions, 1):
        found += [f"question {number}: {cause}" for cause in _faults(row, "kind" in document)]
    return found


def _faults(row: Any, in_quiz: bool) -> Iterator[str]:
    if not isinstance(row, dict):
        yield "should be an object"
        return
    yield from (f"unknown field `{_shown(key)}`" for key in row if key not in _FIELDS)
    if not _is_text(row.get("q")):
        yield "`q` should be text that isn't blank"
    if not in_quiz:
        yield from (f"`{key}` belongs only in a quiz" for key in ("thread", "level") if key in row)
    if in_quiz and not (isinstance(row.get("thread"), str) and _KEBAB.fullmatch(row["thread"])):
        yield "`thread` should be in kebab-case, such as `status-codes`"
    if in_quiz and not _is_within(row.get("level"), LEVELS):
        yield "`level` should be a whole number from 1 to 5"
    if (kind := row.get("type", CHOICE)) not in TYPES:
        yield f"`type` should be one of {', '.join(TYPES)}"
    elif kind == CHOICE:
        yield from _choice_faults(row)
    else:
        if not _are_texts(row.get("rubric"), range(3, 6)):
            yield "`rubric` should be a list of 3 to 5 texts that aren't blank"
        misplaced = (key for key in ("options", "answer", "explanation") if key in row)
        yield from (f"`{key}` belongs only in multiple choice" for key in misplaced)


def _choice_faults(row: dict[str, Any]) -> Iterator[str]:
    options = row.get("options")
    if not _are_texts(options, range(4, 5)):
        yield "`options` should be exactly four texts that aren't blank"
    texts = [o.strip() for o in options if _is_text(o)] if isinstance(options, list) else []
    if len(set(texts)) < len(texts):
        yield "`options` should be distinct"
    if not _is_within(row.get("answer"), range(4)):
        yield "`answer` should be a whole number from 0 to 3"
    if not _is_text(row.get("explanation")):
        yield "`explanation` should be text that isn't blank"
    if "rubric" in row:
        yield "`rubric` doesn't belong in multiple choice"


def _shown(key: str) -> str:
    return shorten(key, 40)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _are_texts(value: Any, sizes: range) -> bool:
    return isinstance(value, list) and len(value) in sizes and all(map(_is_text, value))


def _is_within(value: Any, allowed: range) -> bool:
    return type(value) is int and value in allowed
