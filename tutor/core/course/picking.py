"""Which questions a warm-up, a check and a quiz ask."""

from dataclasses import dataclass, replace
from datetime import date

from tutor.core.course import standing
from tutor.core.course.units import Mark, Origin, ReviewItem, Step, Turn, Unit
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.schedule import ladder

WARM_UP_LEAST, WARM_UP_MOST = 2, 3
QUIZ_MOST = 6


@dataclass(frozen=True)
class Pick:
    source: Origin
    unit: str = ""
    item: str = ""
    question: Exercise | None = None

    def turn(self, turn_id: str, sitting: int, step: Step) -> Turn:
        return Turn(turn_id, sitting, step, self.source, self.unit, self.item, self.question)

    def repeats(self, other: "Pick | Turn") -> bool:
        if self.question and other.question:
            return self.question.text == other.question.text
        return (self.source, self.item or self.unit) == (other.source, other.item or other.unit)


def _of_item(item: ReviewItem) -> Pick:
    return Pick(Origin.ITEM, item.unit, item.label, item.question)


def _of_unit(unit: Unit) -> Pick:
    return Pick(Origin.PASS, unit.title, question=unit.question)


def _distinct(log: Log, picks: list[Pick], most: int) -> list[Pick]:
    """Asking an open question a second time would give its answer away."""
    kept: list[Pick] = []
    for pick in picks:
        others: list[Pick | Turn] = [*kept, *log.turns]
        if len(kept) < most and not any(pick.repeats(other) for other in others):
            kept.append(pick)
    return kept


def with_amnesty(log: Log, today: date) -> Log:
    units = standing.item_units(log)
    moves = ladder.amnesty(log.items, today, lambda i: units[i].number if i in units else 0)
    return log.rescheduled(moves)


def due(log: Log, today: date, most: int) -> list[Pick]:
    return _distinct(log, [_of_item(item) for item in ladder.due_items(log.items, today)], most)


def warm_up(log: Log, today: date) -> list[Pick]:
    """One question on the previous unit, the others from what is due."""
    waiting = due(log, today, QUIZ_MOST)
    previous = standing.previous_unit(log)
    picks = []
    if previous:
        missed = [p for p in waiting if p.unit == previous.title or p.repeats(_of_unit(previous))]
        picks = missed[:1] or [_of_unit(previous)]
    picks = _distinct(log, picks + waiting, WARM_UP_MOST)
    if len(picks) < WARM_UP_LEAST:
        unseen = sorted(standing.longest_unseen(log), key=lambda u: u.mark is not Mark.PASSED)
        spare = [
            *map(_of_unit, unseen),
            *([Pick(Origin.FRESH, previous.title)] if previous else []),
        ]
        picks = _distinct(log, picks + spare, WARM_UP_LEAST)
    # Questions that the log already holds need no model, so they go first.
    return sorted(picks, key=lambda pick: pick.question is None)


def check(unit: Unit, minutes: int) -> list[Pick]:
    """The pass question goes first, before any other question's answer can give it away."""
    return [_of_unit(unit), *[Pick(Origin.FRESH, unit.title)] * (2 if minutes > 30 else 1)]


def quiz(log: Log, today: date) -> list[Pick]:
    later = [_of_item(item) for item in log.items if not item.is_due(today)]
    units = [_of_unit(unit) for unit in standing.longest_unseen(log)]
    return _distinct(log, due(log, today, QUIZ_MOST) + units + later, QUIZ_MOST)


def owner(log: Log, turn: Turn) -> Unit | ReviewItem | None:
    """The unit or item that a turn is about, as the log has it now."""
    if turn.source is Origin.ITEM:
        return log.item(turn.item, turn.question)
    return log.unit(turn.unit, turn.question)


def refreshed(log: Log, turn: Turn) -> Turn | None:
    """The turn after any edit to the log; None if the learner struck its subject or passed it."""
    about = owner(log, turn)
    marked_done = isinstance(about, Unit) and about.mark is Mark.PASSED and turn.step is Step.CHECK
    earned = any(
        t.source is Origin.PASS and t.sitting == turn.sitting and t.step is Step.CHECK and t.verdict
        for t in log.turns
    )
    if about is None or (marked_done and not earned):
        return None
    if turn.source is Origin.FRESH:
        return turn
    question = about.question or turn.question
    wording = turn.wording if question == turn.question else ""
    if isinstance(about, Unit):
        return replace(turn, unit=about.title, question=question, wording=wording)
    return replace(turn, item=about.label, question=question, wording=wording)
