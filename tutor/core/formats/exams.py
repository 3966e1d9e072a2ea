"""An `exam.json` that keeps the rules in `exam_faults`, and a bank that is still being built."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from tutor.core.exercise import Exercise
from tutor.core.formats import schema
from tutor.core.formats.exam_faults import MULTIPLE_CHOICE as MULTIPLE_CHOICE
from tutor.core.formats.exam_faults import question_problems
from tutor.core.language.text import printable

LEVELS = range(1, 6)

# An exam's rubric says what a good answer does: "Explains that it is safe". The grader judges
# statements, so it is given "it is safe".
_WHAT_AN_ANSWER_DOES = re.compile(
    r"^(?:(?:states|explains|says|notes|mentions|recogni[sz]es|points out|shows) that"
    r"|names|mentions|identifies)\s+",
    re.I,
)


@dataclass(frozen=True)
class BankEntry:
    """An exercise with its place in an exam."""

    exercise: Exercise
    thread: str = ""
    level: int = 0
    type: str = MULTIPLE_CHOICE
    index: int = 0  # in the file, which is how attempts refer to it
    written_rubric: tuple[str, ...] = ()  # in the file's own words, which feedback quotes

    @classmethod
    def from_json(cls, row: Mapping[str, Any], index: int = 0) -> "BankEntry":
        """From a question that has no problems."""
        text, question_type = printable(row["q"]), row.get("type", MULTIPLE_CHOICE)
        written_rubric = tuple(map(printable, row.get("rubric", ())))
        if question_type == MULTIPLE_CHOICE:
            options = [printable(option) for option in row["options"]]
            exercise = Exercise.choice(text, options, row["answer"], printable(row["explanation"]))
        else:
            statements = (_WHAT_AN_ANSWER_DOES.sub("", line) for line in written_rubric)
            exercise = Exercise(text, tuple(statements))
        thread, level = row.get("thread", ""), row.get("level", 0)
        return cls(exercise, thread, level, question_type, index, written_rubric)

    def as_json(self) -> dict[str, Any]:
        exercise = self.exercise
        row = {"type": self.type, "thread": self.thread, "level": self.level, "q": exercise.text}
        if self.type != MULTIPLE_CHOICE:
            return row | {"rubric": list(self.written_rubric)}
        return row | {
            "options": list(exercise.options),
            "answer": exercise.right_option,
            "explanation": exercise.explanation,
        }


@dataclass(frozen=True)
class Exam:
    title: str
    items: tuple[BankEntry, ...]

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Exam":
        """From a document that has no problems."""
        rows = enumerate(document["questions"])
        return cls(document["title"], tuple(BankEntry.from_json(row, index) for index, row in rows))

    @property
    def threads(self) -> list[str]:
        """In the order in which they first appear."""
        return list(dict.fromkeys(item.thread for item in self.items if item.thread))

    def levels(self, thread: str) -> list[int]:
        return sorted({item.level for item in self.items if item.thread == thread})


@dataclass(frozen=True)
class UnfinishedBank:
    """The work on a bank so far, kept so that a run that stops need not repeat it."""

    threads: tuple[str, ...] = ()  # as the model named them; none until it has been asked
    written: tuple[BankEntry, ...] = ()  # each passed its checks

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "UnfinishedBank":
        """Whatever is damaged is left out, and so is written again."""
        threads: tuple[str, ...] = ()
        with suppress(ValueError):
            threads = schema.checked(document.get("threads"), tuple[str, ...])
        sound = [row for row in document.values() if not question_problems(row, in_quiz=True)]
        return cls(threads, tuple(map(BankEntry.from_json, sound)))

    def as_json(self) -> dict[str, Any]:
        rows = {f"{entry.thread} {entry.level}": entry.as_json() for entry in self.written}
        return {"threads": list(self.threads) or None, **rows}

    def entry(self, thread: str, level: int) -> BankEntry | None:
        for entry in self.written:
            if (entry.thread, entry.level) == (thread, level):
                return entry
        return None

    def with_entry(self, entry: BankEntry) -> "UnfinishedBank":
        return replace(self, written=(*self.written, entry))
