"""`pending.json`: the open questions and verbatim answers of a mode that has no log."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from tutor.core.course.units import Origin, Step, Turn
from tutor.core.exercise import Exercise
from tutor.core.grading import Confidence, Verdict

_RUN = {"row": int, "day": str, "count": int}  # of a quiz on a source
_RUN |= {"id": str, "exam": str, "adaptive": bool, "name": str, "answers": list}  # of a level run
_LEVEL = {"id", "exam", "adaptive"}


@dataclass(frozen=True)
class Pending:
    turns: tuple[Turn, ...] = ()
    about: dict[str, dict[str, Any]] = field(default_factory=dict)  # the mode's own, by turn
    run: dict[str, Any] = field(default_factory=dict)  # and for the whole

    def turn(self, turn_id: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.id == turn_id), None)

    def with_turn(self, turn: Turn, **about: Any) -> "Pending":
        turns = tuple({**{t.id: t for t in self.turns}, turn.id: turn}.values())
        own = self.about.get(turn.id, {}) | about
        return replace(self, turns=turns, about=self.about | {turn.id: own})

    def without(self, turns: Iterable[Turn]) -> "Pending":
        gone = {turn.id for turn in turns}
        return replace(self, turns=tuple(turn for turn in self.turns if turn.id not in gone))

    def with_run(self, **values: Any) -> "Pending":
        return replace(self, run=self.run | values)

    def as_json(self) -> dict[str, Any]:
        turns = [_as_json(turn) | {"about": self.about.get(turn.id, {})} for turn in self.turns]
        return {key: value for key, value in {"run": self.run, "turns": turns}.items() if value}

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Pending":
        """Raises `LookupError`, `TypeError` or `ValueError` if it is damaged."""
        rows = document.get("turns", [])
        about = {str(row["id"]): dict(row["about"]) for row in rows}
        return cls(tuple(map(_turn, rows)), about, _run(dict(document.get("run", {}))))


def _run(run: dict[str, Any]) -> dict[str, Any]:
    needed = {"day"} if "row" in run else set()
    needed |= _LEVEL if run.keys() & _LEVEL else set()
    for key in _RUN.keys() & {*run, *needed}:
        if type(run.get(key)) is not _RUN[key] or (key == "row" and run[key] < 0):
            raise ValueError(f"`{key}` is missing or wrong")
    if not all(isinstance(row, dict) for row in run.get("answers", [])):
        raise ValueError("an answer is not an object")
    return run


def _as_json(turn: Turn) -> dict[str, Any]:
    fields = {
        "id": turn.id,
        "sitting": turn.sitting,
        "step": turn.step,
        "topic": turn.unit,
        "item": turn.item,
        "question": turn.asked.text,
        "rubric": list(turn.asked.rubric),
        "hinted": turn.hinted or None,
        "answer": turn.answer,
        "follow_up": turn.follow_up or None,
        "answered": turn.answered and str(turn.answered),
        "confidence": turn.confidence,
        "verdict": turn.verdict,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _turn(row: dict[str, Any]) -> Turn:
    return Turn(
        id=str(row["id"]),
        sitting=int(row["sitting"]),
        step=Step(row["step"]),
        source=Origin.ITEM,
        unit=str(row["topic"]),
        item=str(row["item"]),
        question=Exercise(str(row["question"]), tuple(map(str, row["rubric"]))),
        hinted=bool(row.get("hinted")),
        answer=str(row["answer"]) if "answer" in row else None,
        follow_up=str(row.get("follow_up", "")),
        answered=date.fromisoformat(row["answered"]) if "answered" in row else None,
        confidence=Confidence(row["confidence"]) if "confidence" in row else None,
        verdict=Verdict(row["verdict"]) if "verdict" in row else None,
    )
