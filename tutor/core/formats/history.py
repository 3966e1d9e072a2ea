"""A line of a topic's history: an answer, what became of it, and enough to undo its grade."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from tutor.core.course.units import Origin, ReviewItem, Step, Turn
from tutor.core.exercise import Exercise
from tutor.core.grading import Confidence, Verdict
from tutor.core.schedule.fsrs import Memory

GRADES = (Verdict.RIGHT, Verdict.PARTIAL, Verdict.WRONG)
WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Record:
    turn: Turn
    outcome: str  # a verdict, or why there is none
    before: ReviewItem | None = None  # the question's review item as it stood, if it had one
    amended: str = ""  # why this outcome replaces an earlier one
    argument: str = ""

    def as_json(self) -> dict[str, Any]:
        turn, before = self.turn, self.before
        assert turn.question
        fields = {
            "id": turn.id,
            "date": turn.answered,
            "sitting": turn.sitting,
            "step": turn.step,
            "source": turn.source,
            "unit": turn.unit,
            "item": turn.item,
            "question": turn.question.text,
            "asked_as": turn.wording,
            "rubric": turn.question.rubric,
            "answer": turn.answer,
            "follow_up": turn.follow_up,
            "confidence": turn.confidence,
            "hinted": turn.hinted,
            "before": before and {key: getattr(before, key) for key in _ITEM_KEYS},
            "amended": self.amended,
            "argument": self.argument,
            "outcome": self.outcome,
        }
        return {key: value for key, value in fields.items() if value not in (None, "")}

    @classmethod
    def from_json(cls, row: Any) -> "Record | None":
        """None for a line that is damaged."""
        try:
            question = Exercise(str(row["question"]), tuple(map(str, row["rubric"])))
            turn = Turn(
                id=str(row["id"]),
                sitting=int(row["sitting"]),
                step=Step(row["step"]),
                source=Origin(row["source"]),
                unit=str(row.get("unit", "")),
                item=str(row.get("item", "")),
                question=question,
                wording=str(row.get("asked_as", "")),
                hinted=bool(row.get("hinted")),
                answer=str(row.get("answer", "")),
                follow_up=str(row.get("follow_up", "")),
                answered=date.fromisoformat(row["date"]),
                confidence=Confidence(row.get("confidence", Confidence.UNTAGGED)),
            )
            before = _item(row["before"], question) if row.get("before") else None
            notes = (str(row.get(key, "")) for key in ("amended", "argument"))
            return cls(turn, str(row["outcome"]), before, *notes)
        except (LookupError, TypeError, ValueError):
            return None


_ITEM_KEYS = ("label", "missed", "confidence", "due", "passes", "unit", "memory")


def _item(row: Any, question: Exercise) -> ReviewItem:
    missed, due = (date.fromisoformat(row[key]) if row[key] else None for key in ("missed", "due"))
    confidence, passes = Confidence(row["confidence"]), range(4).index(row["passes"])
    state = _memory(row["memory"]) if row.get("memory") else None
    return ReviewItem(
        str(row["label"]), missed, confidence, due, passes, question, str(row["unit"]), state
    )


def _memory(row: Any) -> Memory:
    return Memory(row["stability"], row["difficulty"], date.fromisoformat(row["reviewed"]))


def standing(records: list[Record]) -> list[Record]:
    """Each graded answer once, with its grade after any dispute, oldest first."""
    latest = {r.turn.id: r for r in records if r.outcome in GRADES or r.amended}
    return [record for record in latest.values() if record.outcome in GRADES]


def last_sitting(records: list[Record]) -> list[Record]:
    """The grades that stand from the latest sitting that gave any, newest first."""
    graded = standing(records)[::-1]
    return [record for record in graded if record.turn.sitting == graded[0].turn.sitting]
