"""An attempt at an exam: its answers, what they add up to, and its JSON file.

What is written about it for the learner is in `feedback.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct

from tutor.core import staircase
from tutor.core.formats import schema
from tutor.core.formats.exams import MULTIPLE_CHOICE, BankEntry, Exam
from tutor.core.formats.pending import RunAnswer
from tutor.core.grading import Grade
from tutor.core.staircase import Edges

QUIZ = "quiz"  # the exam that holds a topic's bank
ADAPTIVE_MODE = "chat"  # how the file marks a run up the staircase
LEFT_BLANK = -1  # another tool's `chosen` for "I don't know"


@dataclass(frozen=True)
class Answer:
    """An option chosen, or a text with its marks. With neither, the learner didn't know."""

    item: BankEntry
    chosen: int | None = None
    text: str = ""
    met: tuple[bool, ...] = ()  # for each line of the rubric
    sure: bool = False

    @property
    def is_choice(self) -> bool:
        return self.item.type == MULTIPLE_CHOICE

    @property
    def hit(self) -> bool:
        """Whether it is wholly right."""
        if self.is_choice:
            return self.chosen == self.item.exercise.right_option
        return bool(self.met) and all(self.met)

    def as_json(self) -> dict[str, Any]:
        row = {"i": self.item.index, "type": self.item.type}
        if self.is_choice:
            return row | {"chosen": self.chosen}
        return row | {"text": self.text}

    def for_run(self) -> RunAnswer:
        """As an unfinished run keeps it."""
        exercise = self.item.exercise
        return RunAnswer(
            index=self.item.index,
            type=self.item.type,
            chosen=self.chosen if self.is_choice else UNSET,
            text=UNSET if self.is_choice else self.text,
            question=exercise.text,
            met=list(self.met),
            sure=self.sure,
            picked=UNSET if self.chosen is None else exercise.options[self.chosen],
        )

    @classmethod
    def from_run(cls, kept: RunAnswer, item: BankEntry) -> "Answer | None":
        """None if the question has been edited since, so that the answer no longer fits it."""
        if kept.type != item.type:
            return None
        chosen = None
        if kept.picked is not UNSET:
            if kept.picked not in item.exercise.options:
                return None
            chosen = item.exercise.options.index(kept.picked)
        text = "" if kept.text is UNSET else kept.text
        return cls(item, chosen, text, tuple(kept.met), kept.sure)


@dataclass(frozen=True)
class Attempt:
    exam: Exam
    folder: str  # the exam's
    name: str  # as 2026-09-21T1000, or 2026-09-21T1000-2
    adaptive: bool
    answers: Sequence[Answer]

    @property
    def day(self) -> str:
        return self.name[: len("2026-09-21")]

    @property
    def edges(self) -> Edges:
        hits = {answer.item.index: answer.hit for answer in self.answers}
        return staircase.edges(self.exam, hits)

    @property
    def misses(self) -> list[Answer]:
        """In the exam's order."""
        missed = [answer for answer in self.answers if not answer.hit]
        return sorted(missed, key=lambda answer: answer.item.index)

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"exam": self.folder}
        if self.adaptive:
            document["mode"] = ADAPTIVE_MODE
        document["answers"] = [answer.as_json() for answer in self.answers]
        return document

    @classmethod
    def from_json(cls, document: dict[str, Any], exam: Exam, folder: str, name: str) -> "Attempt":
        """A saved attempt, with no marks yet. Raises `ValueError`, which says what is wrong."""
        saved = schema.checked(document, _AttemptFile)
        adaptive = saved.mode == ADAPTIVE_MODE and bool(exam.threads)
        answers: dict[int, Answer] = {}
        if not adaptive:  # a plain exam asks everything, so a question left out is a miss
            answers = {item.index: Answer(item) for item in exam.items}
        for row in saved.answers:
            answer = _read_answer(row, exam)
            answers[answer.item.index] = answer  # of two answers, the later counts
        return cls(exam, folder, name, adaptive, list(answers.values()))


def marks(grade: Grade) -> tuple[bool, ...]:
    """A grade as an attempt keeps it. A false claim at the heart of an answer voids every mark."""
    return tuple(criterion.met and not grade.false_claim for criterion in grade.criteria)


def order(name: str) -> tuple[str, int]:
    """The key that sorts attempts by time. Those of one minute go by their suffix."""
    length = len("2026-09-21T1000")
    minute, suffix = name[:length], name[length + 1 :]
    return minute, int(suffix) if suffix.isdecimal() else 1


class _AttemptFile(Struct):
    answers: Annotated[list[dict[str, Any]], Meta(description="a list of objects")]
    mode: Any = None


class _AnswerRow(Struct):
    """Other tools write these too, so every field is optional and a number may stand for text."""

    i: Annotated[int | None, Meta(description="the index of a question")] = None
    type: Annotated[str | None, Meta(description="text")] = None
    chosen: Annotated[int | None, Meta(description="the index of an option, or null")] = None
    text: Annotated[str | int | float | None, Meta(description="text")] = None


def _read_answer(row: dict[str, Any], exam: Exam) -> Answer:
    saved = schema.checked(row, _AnswerRow, strict=False)
    if saved.i is None or saved.i not in range(len(exam.items)):
        raise ValueError("an answer's `i` is no question of the exam")
    item = exam.items[saved.i]
    chosen = saved.chosen
    if chosen == LEFT_BLANK or item.type != MULTIPLE_CHOICE:
        chosen = None
    is_an_option = chosen is None or chosen in range(len(item.exercise.options))
    if saved.type not in (None, item.type) or not is_an_option:
        raise ValueError(f"the answer to question {item.index + 1} doesn't fit it")
    return Answer(item, chosen, str(saved.text or ""))
