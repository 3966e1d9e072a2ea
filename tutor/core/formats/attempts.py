"""An attempt at an exam, and all that is written about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tutor.core import staircase
from tutor.core.formats.exams import CHOICE, LEVELS, BankEntry, Exam
from tutor.core.grading import Criterion, Grade, Verdict
from tutor.core.language.text import shorten
from tutor.core.markup import literal, quoted
from tutor.core.staircase import Edges

QUIZ = "quiz"


@dataclass(frozen=True)
class Answer:
    """An option chosen, or a text with its grade. With neither, the learner didn't know."""

    item: BankEntry
    chosen: int | None = None
    text: str = ""
    met: tuple[bool, ...] = ()
    sure: bool = False

    @property
    def grade(self) -> Grade:
        if self.item.type == CHOICE:
            return Grade.uniform((self.item.q,), met=self.chosen == self.item.answer)
        return Grade(tuple(map(Criterion, self.item.rubric, self.met)))

    @property
    def hit(self) -> bool:
        return self.grade.verdict is Verdict.RIGHT

    def as_json(self) -> dict[str, Any]:
        given = {"chosen": self.chosen} if self.item.type == CHOICE else {"text": self.text}
        return {"i": self.item.index, "type": self.item.type, **given}

    @classmethod
    def from_json(cls, row: Any, exam: Exam) -> "Answer":
        """Raises `ValueError`, which says what is wrong."""
        if not isinstance(row, dict) or row.get("i") not in range(len(exam.items)):
            raise ValueError("an answer's `i` is no question of the exam")
        item, chosen = exam.items[int(row["i"])], row.get("chosen")
        if row.get("type", item.type) != item.type or chosen not in (None, -1, 0, 1, 2, 3):
            raise ValueError(f"the answer to question {item.index + 1} doesn't fit it")
        picked = None if chosen in (None, -1) else int(chosen or 0)
        if not isinstance(row.get("met", []), list):
            raise ValueError("`met` should be a list")
        met = tuple(map(bool, row.get("met", ())))
        return cls(item, picked, str(row.get("text") or ""), met, bool(row.get("sure")))


@dataclass(frozen=True)
class Attempt:
    exam: Exam
    folder: str
    name: str  # as 2026-09-21T1000, or 2026-09-21T1000-2
    adaptive: bool
    answers: Sequence[Answer]

    @property
    def day(self) -> str:
        return self.name[:10]

    @property
    def link(self) -> str:
        return f"attempts/{self.name}.feedback.md"

    @property
    def edges(self) -> Edges:
        return staircase.edges(self.exam, {a.item.index: a.hit for a in self.answers})

    @property
    def scores(self) -> tuple[str, str]:
        """Multiple choice, then criteria of the rubrics."""
        choices = [answer.hit for answer in self.answers if answer.item.type == CHOICE]
        criteria = [met for answer in self.answers for met in answer.met]
        first, second = (f"{sum(s)}/{len(s)}" if s else "—" for s in (choices, criteria))
        return first, second

    def as_json(self) -> dict[str, Any]:
        mode = {"mode": "chat"} if self.adaptive else {}
        return {"exam": self.folder, **mode, "answers": [a.as_json() for a in self.answers]}

    @property
    def misses(self) -> list[str]:
        missed = sorted((a for a in self.answers if not a.hit), key=lambda a: a.item.index)
        return list(map(_miss, missed))

    @property
    def feedback(self) -> str:
        when = re.sub(r"T(\d\d)(\d\d).*", r" \1:\2", self.name)
        result = "Multiple choice: {} · Rubric: {}".format(*self.scores)
        if self.adaptive:
            rows = (f"| {thread} | {edge} |" for thread, edge in self.edges.items())
            result = "\n".join(["| Thread | Edge level |", "|--------|------------|", *rows])
        return "\n\n".join([f"# Attempt — {self.folder} — {when}", result, *self.misses]) + "\n"

    @property
    def row(self) -> dict[str, str]:
        """For `progress/log.md`, by column."""
        if self.adaptive:
            return {"Date": self.day, "Edges": staircase.listed(self.edges), "Attempt": self.link}
        scores = dict(zip(("MC", "Rubric"), self.scores, strict=True))
        return {"Date": self.day, "Exam": self.folder, **scores, "Attempt": self.link}

    def record(self, before: Edges | None, prior: str) -> tuple[str, str] | None:
        """The title and text of a Record entry, if the rules call for one."""
        quiz = f"Quiz (`exams/{self.folder}/{self.link}`): {staircase.listed(self.edges)}."
        if before is None:
            declared = literal(shorten(prior, 60)) or "none"
            return f"Declared prior knowledge: {declared}", f"{literal(prior)} {quiz}".strip()
        moved = [f"{t} L{before[t]} → L{e}" for t, e in self.edges.items() if before.get(t, e) != e]
        sure = [answer for answer in self.answers if answer.sure and not answer.hit]
        found = [f"Was sure of a wrong answer to “{literal(answer.item.q)}”." for answer in sure]
        if moved:
            return f"Edge moved: {', '.join(moved)}", " ".join([*found, quiz])
        return (
            (f"Misconception in {sure[0].item.thread}", " ".join([*found, quiz])) if sure else None
        )

    def closing(self, before: Edges | None) -> str:
        """Three lines at most."""
        if not self.adaptive:
            return "Multiple choice: {}. Rubric: {}.".format(*self.scores)

        def change(thread: str, edge: int) -> str:
            was = (before or {}).get(thread)
            return (
                "first measure"
                if was is None
                else f"{edge - was:+}"
                if edge != was
                else "no change"
            )

        edges = self.edges
        lines = [
            "Edges: " + ", ".join(f"{t} L{e} ({change(t, e)})" for t, e in edges.items()) + "."
        ]
        if topped := [thread for thread, edge in edges.items() if edge == LEVELS[-1]]:
            lines.append(f"The scale is topped in {', '.join(topped)}.")
        if edges and len(topped) < len(edges):
            lines.append(f"Study next: {min(edges, key=edges.__getitem__)}.")
        return "\n".join(lines)


def _miss(answer: Answer) -> str:
    item = answer.item
    kind = item.type.replace("_", " ").capitalize()
    heading = f"## [{item.index + 1:02}] {kind} — {literal(shorten(item.q, 200))}"
    if item.type != CHOICE:
        missing = "; ".join(map(literal, answer.grade.failed))
        verdict = answer.grade.verdict.capitalize()
        return f"{heading}\n✗ {verdict}. Missing: {missing}. You wrote:\n\n{quoted(answer.text)}"
    picked = (
        "Didn't know"
        if answer.chosen is None
        else f"Picked “{literal(item.options[answer.chosen])}”"
    )
    right = f"The answer is “{literal(item.options[item.answer])}”"
    return f"{heading}\n✗ {picked}. {right}. {literal(item.explanation)}"


def read_edges(feedback: str) -> Edges:
    """From a feedback file's table; empty for a plain exam."""
    table = re.split(r"(?m)^## +\[", feedback)[0]
    rows = re.findall(r"(?m)^\s*\|?[\s*`]*([a-z0-9][\w-]*)[\s*`]*\|[\s*]*L?([0-5])\b", table)
    return {thread: int(edge) for thread, edge in rows}


def order(name: str) -> tuple[str, int]:
    """Attempts of one minute go by their suffix."""
    suffix = name[16:]
    return name[:15], int(suffix) if suffix.isdecimal() else 1
