"""The log's `## In progress` section: the open sitting, its questions and the verbatim answers."""

import json
import re
from dataclasses import dataclass, field, replace

from tutor.core.course.units import Origin, Sitting, Step, Turn
from tutor.core.exercise import Exercise
from tutor.core.formats.log import grounds
from tutor.core.formats.log.document import MarkdownFile, Problem
from tutor.core.formats.log.fields import escape, read_date, read_rubric, unescape, write_rubric
from tutor.core.grading import Confidence, Verdict
from tutor.core.language.text import UNPRINTABLE
from tutor.core.markup import fence_for

SECTION = "In progress"
_INDENT = "  "
_SITTING = re.compile(r"Sitting (\d{1,9}) · (\S+) · step: (\S+)(?: · unit: (.*))?")
_SITTING_STEPS = (Step.WARM_UP, Step.LESSON, Step.CHECK)
_TURN = re.compile(r"[-*+] +(\S+) of sitting (\d{1,9}) · ([a-z ]+) · id (\w+)")
_FIELD = re.compile(r"\s+([a-z ]+):(.*)")


@dataclass
class InProgress:
    sitting: Sitting | None = None
    sitting_line: int | None = None
    turns: list[tuple[Turn, list[int]]] = field(default_factory=list)  # each with its lines


@dataclass
class _Draft:
    head: re.Match[str]
    lines: list[int]
    fields: dict[str, str] = field(default_factory=dict)
    fenced: list[str] = field(default_factory=list)


def read(document: MarkdownFile, problems: list[Problem]) -> InProgress:
    progress = InProgress()
    drafts: list[_Draft] = []
    for n in (document.section(SECTION) or range(0))[1:]:
        line = document.lines[n]
        if n in document.opaque:
            if drafts and drafts[-1].lines[-1] == n - 1 and _answer_goes_on(drafts[-1]):
                drafts[-1].fenced.append(line)
                drafts[-1].lines.append(n)
        elif head := _TURN.fullmatch(line.rstrip()):
            drafts.append(_Draft(head, [n]))
        elif drafts and (found := _FIELD.fullmatch(line)) and found[1] in _FIELDS:
            drafts[-1].fields[found[1]] = found[2].strip()
            drafts[-1].lines.append(n)
        elif sitting := _read_sitting(line):
            progress.sitting, progress.sitting_line = sitting, n
        elif line.strip():
            problems.append(Problem(n + 1, "not part of an open question; kept as it is"))
    for draft in drafts:
        try:
            turn = _read_turn(draft)
            if any(turn.id == other.id for other, _ in progress.turns):
                turn = replace(turn, id=f"{turn.id}b{len(progress.turns)}")  # as after a merge
            progress.turns.append((turn, draft.lines))
        except ValueError as error:
            problems.append(Problem(draft.lines[0] + 1, f"this open question is left out: {error}"))
    return progress


_FIELDS = (
    *("unit", "item", "question", "asked as", "rubric", grounds.RESTS_ON, "hinted"),
    *("answered", "answer", "follow up", "confidence", "verdict"),
)


def _answer_goes_on(draft: _Draft) -> bool:
    closed = len(draft.fenced) > 1 and draft.fenced[-1].strip() == draft.fenced[0].strip()
    return draft.fields.get("answer") == "" and not closed


def _read_sitting(line: str) -> Sitting | None:
    found = _SITTING.fullmatch(line.strip())
    if not found or not (day := read_date(found[2])) or found[3] not in _SITTING_STEPS:
        return None
    return Sitting(int(found[1]), day, Step(found[3]), unescape(found[4] or ""))


def _read_turn(draft: _Draft) -> Turn:
    fields = draft.fields
    rubric = read_rubric(fields.get("rubric", ""))
    text = unescape(fields.get("question", ""))
    answer = None
    if draft.fenced:
        indent = draft.fenced[0][: -len(draft.fenced[0].lstrip())]
        answer = "\n".join(line.removeprefix(indent) for line in draft.fenced[1:-1])
    elif typed := fields.get("answer"):
        answer = _unquoted(typed)
    if answer is not None and not (text and rubric):
        raise ValueError("it has an answer, but no question or no rubric")
    question = None
    if text and rubric:
        question = grounds.read(Exercise(text, rubric), fields.get(grounds.RESTS_ON, ""))
    return Turn(
        id=draft.head[4],
        sitting=int(draft.head[2]),
        step=Step(draft.head[1]),
        source=Origin(draft.head[3]),
        unit=unescape(fields.get("unit", "")),
        item=unescape(fields.get("item", "")),
        question=question,
        wording=unescape(fields.get("asked as", "")),
        hinted=fields.get("hinted") == "yes",
        answer=answer,
        follow_up=_unquoted(fields.get("follow up", "")),
        answered=read_date(fields.get("answered", "")),
        confidence=Confidence(fields["confidence"].lower()) if fields.get("confidence") else None,
        verdict=Verdict(fields["verdict"].lower()) if fields.get("verdict") else None,
    )


def write_sitting(sitting: Sitting) -> str:
    unit = f" · unit: {escape(sitting.unit)}" if sitting.unit else ""
    return f"Sitting {sitting.number} · {sitting.day} · step: {sitting.step}{unit}"


def write_turn(turn: Turn) -> list[str]:
    fields = {
        "unit": escape(turn.unit),
        "item": escape(turn.item),
        "question": turn.question and escape(turn.question.text),
        "asked as": turn.wording and escape(turn.wording),
        "rubric": turn.question and write_rubric(turn.question.rubric),
        grounds.RESTS_ON: turn.question and grounds.write(turn.question),
        "hinted": turn.hinted and "yes",
        "answered": turn.answered,
        "confidence": turn.confidence,
        "verdict": turn.verdict,
        "follow up": turn.follow_up and _quoted(turn.follow_up),
    }
    lines = [f"{key}: {value}" for key, value in fields.items() if value]
    if turn.answer is not None:
        lines += _write_answer(turn.answer)
    head = f"- {turn.step} of sitting {turn.sitting} · {turn.source} · id {turn.id}"
    return [head, *(_INDENT + line if line else "" for line in lines)]


def _write_answer(answer: str) -> list[str]:
    """In a fence that it can't close; or, if printing it could drive a terminal, as JSON."""
    if UNPRINTABLE.search(answer):
        return [f"answer: {_quoted(answer)}"]
    fence = fence_for(answer)
    return ["answer:", fence, *answer.split("\n"), fence]


def _quoted(text: str) -> str:
    """One line of JSON, with nothing in it that opens a comment."""
    line = json.dumps(text, ensure_ascii=False).replace("<!--", "\\u003c!--")
    return UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", line)


def _unquoted(text: str) -> str:
    return str(json.loads(text)) if text.startswith('"') else text
