"""What is written about an attempt: its feedback file, its row in the log, and its Record entry.

`before` is always the edges of the quiz before this one, or None if this is the first.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tutor.core import staircase
from tutor.core.formats.attempts import Answer, Attempt
from tutor.core.formats.exams import LEVELS
from tutor.core.grading import Criterion, Grade
from tutor.core.language.text import shorten
from tutor.core.markup import literal, quoted
from tutor.core.staircase import Edges

_FIRST_MISS = re.compile(r"^## +\[", re.M)
# A row of the edges' table. Other tools may set its cells in bold or as code, and write "L3".
_EDGE_ROW = re.compile(r"^\s*\|?[\s*`]*([a-z0-9][\w-]*)[\s*`]*\|[\s*]*L?([0-5])\b", re.M)


class RecordEntry(NamedTuple):
    title: str
    text: str


def path(attempt: Attempt) -> str:
    """Of the feedback file, from the topic's folder."""
    return f"exams/{attempt.folder}/{_link(attempt)}"


def text(attempt: Attempt) -> str:
    """The feedback file: the edges, or a plain exam's scores, and then each miss."""
    when = re.sub(r"T(\d\d)(\d\d).*", r" \1:\2", attempt.name)
    if attempt.adaptive:
        rows = [f"| {thread} | {edge} |" for thread, edge in attempt.edges.items()]
        result = "\n".join(["| Thread | Edge level |", "|--------|------------|", *rows])
    else:
        result = f"Multiple choice: {_choice_score(attempt)} · Rubric: {_rubric_score(attempt)}"
    heading = f"# Attempt — {attempt.folder} — {when}"
    return "\n\n".join([heading, result, *misses(attempt, depth=2)]) + "\n"


def read_edges(feedback: str) -> Edges:
    """The edges in a feedback file's table; empty for a plain exam."""
    table = _FIRST_MISS.split(feedback)[0]  # a quoted answer may hold a table too
    return {thread: int(edge) for thread, edge in _EDGE_ROW.findall(table)}


def misses(attempt: Attempt, depth: int) -> list[str]:
    """A section on each miss, under a heading of that depth."""
    sections = []
    for answer in attempt.misses:
        item = answer.item
        kind = item.type.replace("_", " ").capitalize()
        title = f"[{item.index + 1:02}] {kind} — {literal(shorten(item.exercise.text, 200))}"
        body = _wrong_choice(answer) if answer.is_choice else _unmet_criteria(answer)
        sections.append(f"{'#' * depth} {title}\n✗ {body}")
    return sections


def log_row(attempt: Attempt) -> dict[str, str]:
    """The attempt's row in `progress/log.md`, by column."""
    if attempt.adaptive:
        edges = staircase.listed(attempt.edges)
        return {"Date": attempt.day, "Edges": edges, "Attempt": _link(attempt)}
    return {
        "Date": attempt.day,
        "Exam": attempt.folder,
        "MC": _choice_score(attempt),
        "Rubric": _rubric_score(attempt),
        "Attempt": _link(attempt),
    }


def record_entry(attempt: Attempt, before: Edges | None, prior: str) -> RecordEntry | None:
    """For `learning.md`. Only a first quiz, an edge that moved or a sure miss earns one."""
    result = f"Quiz (`{path(attempt)}`): {staircase.listed(attempt.edges)}."
    if before is None:
        declared = literal(shorten(prior, 60)) or "none"
        title = f"Declared prior knowledge: {declared}"
        return RecordEntry(title, f"{literal(prior)} {result}".strip())

    moves = []
    for thread, edge in attempt.edges.items():
        if thread in before and before[thread] != edge:
            moves.append(f"{thread} L{before[thread]} → L{edge}")
    sure_misses = [answer.item for answer in attempt.answers if answer.sure and not answer.hit]
    findings = [
        f"Was sure of a wrong answer to “{literal(item.exercise.text)}”." for item in sure_misses
    ]
    body = " ".join([*findings, result])
    if moves:
        return RecordEntry(f"Edge moved: {', '.join(moves)}", body)
    if sure_misses:
        return RecordEntry(f"Misconception in {sure_misses[0].thread}", body)
    return None


def closing(attempt: Attempt, before: Edges | None) -> str:
    """The last words of a run: three lines at most."""
    if not attempt.adaptive:
        return f"Multiple choice: {_choice_score(attempt)}. Rubric: {_rubric_score(attempt)}."

    edges = attempt.edges
    measures = [
        f"{thread} L{edge} ({_change(thread, edge, before)})" for thread, edge in edges.items()
    ]
    lines = [f"Edges: {', '.join(measures)}."]
    topped = [thread for thread, edge in edges.items() if edge == LEVELS[-1]]
    if topped:
        lines.append(f"The scale is topped in {', '.join(topped)}.")
    if len(topped) < len(edges):
        weakest = min(edges, key=lambda thread: edges[thread])
        lines.append(f"Study next: {weakest}.")
    return "\n".join(lines)


def _link(attempt: Attempt) -> str:
    return f"attempts/{attempt.name}.feedback.md"


def _change(thread: str, edge: int, before: Edges | None) -> str:
    if before is None or thread not in before:
        return "first measure"
    if edge == before[thread]:
        return "no change"
    return f"{edge - before[thread]:+}"


def _choice_score(attempt: Attempt) -> str:
    return _score([answer.hit for answer in attempt.answers if answer.is_choice])


def _rubric_score(attempt: Attempt) -> str:
    return _score([met for answer in attempt.answers for met in answer.met])


def _score(marks: Sequence[bool]) -> str:
    if not marks:
        return "—"
    return f"{sum(marks)}/{len(marks)}"


def _wrong_choice(answer: Answer) -> str:
    exercise = answer.item.exercise
    picked = "Didn't know"
    if answer.chosen is not None:
        picked = f"Picked “{literal(exercise.options[answer.chosen])}”"
    right = exercise.options[exercise.right_option]
    return f"{picked}. The answer is “{literal(right)}”. {literal(exercise.explanation)}"


def _unmet_criteria(answer: Answer) -> str:
    grade = Grade(tuple(map(Criterion, answer.item.written_rubric, answer.met)))
    missing = "; ".join(literal(criterion) for criterion in grade.failed)
    return f"{grade.verdict.capitalize()}. Missing: {missing}. You wrote:\n\n{quoted(answer.text)}"
