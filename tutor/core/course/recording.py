"""What a grade does to the log, as one change: the schedule, the unit's mark, the sitting's row."""

import re
from dataclasses import replace
from datetime import date

from tutor.core.course.units import Mark, Origin, ReviewItem, Session, Step, Turn
from tutor.core.formats.log import memories
from tutor.core.formats.log.log import Log
from tutor.core.grading import Confidence, Grade, Verdict
from tutor.core.language.text import shorten
from tutor.core.schedule import ladder


def item_of(log: Log, turn: Turn) -> ReviewItem | None:
    return log.item(turn.item, turn.question)


def proves(turn: Turn) -> bool:
    return turn.step is Step.CHECK and turn.source is Origin.PASS


def record(log: Log, turn: Turn, grade: Grade, today: date) -> Log:
    """Apply a grade once: a turn that another process has graded changes nothing."""
    stored = log.turn(turn.id)
    if grade.verdict is Verdict.UNGRADED or stored is None or not stored.awaits_grade:
        return log
    day = turn.answered or today
    right = grade.verdict is Verdict.RIGHT
    log = _credit(log, turn, day) if right else _debit(log, turn, day)
    log = scored(log, turn, day, right=int(right), asked=1)
    for remark in _remarks(log, turn, grade):
        log = noted(log, turn.sitting, day, remark)
    return log.with_turn(replace(turn, verdict=grade.verdict))


def _credit(log: Log, turn: Turn, day: date) -> Log:
    if item := item_of(log, turn):
        after = ladder.after_right(item, day, hinted=turn.hinted, fsrs=log.profile.fsrs)
        log = log.with_item(item, after) if after else log.retired(item, day)
    return passed(log, turn, day) if proves(turn) and not turn.hinted else log


def passed(log: Log, turn: Turn, day: date) -> Log:
    """With the turn's unit passed and, under FSRS, set to return before it fades."""
    if (unit := log.unit(turn.unit, turn.question)) is None:
        return log
    if log.profile.fsrs and not any(memories.stands_for(item, unit) for item in log.items):
        log = log.with_item(None, memories.returning(unit, day))
    return log.marked(unit, Mark.PASSED)


def _debit(log: Log, turn: Turn, day: date) -> Log:
    item = item_of(log, turn)
    if item is None and turn.source is Origin.ITEM:
        return log  # the learner struck it meanwhile
    first = turn.confidence is Confidence.SURE
    return log.with_item(item, missed(log, turn, item, day), first=first)


def missed(log: Log, turn: Turn, item: ReviewItem | None, day: date) -> ReviewItem:
    """The turn's review item after a miss; a new one if it had none."""
    label = turn.unit if turn.source is Origin.PASS else shorten(turn.asked.text, 80)
    before = item or ReviewItem(label, day, question=turn.question, unit=turn.unit)
    confidence = turn.confidence or Confidence.UNTAGGED
    return ladder.after_miss(before, day, confidence, fsrs=log.profile.fsrs)


def _remarks(log: Log, turn: Turn, grade: Grade) -> list[str]:
    remarks = ["hinted"] if turn.hinted else []
    if proves(turn):
        remarks += [f"missed: {shorten(text, 90).rstrip('.')}" for text in grade.failed]
    elif turn.source is Origin.PASS and (unit := log.unit(turn.unit, turn.question)):
        remarks.append(f"revisited unit {unit.number}")
    return remarks


def row(log: Log, sitting: int, day: date) -> Session:
    return log.session(sitting) or Session(sitting, day)


def scored(log: Log, turn: Turn, day: date, *, right: int, asked: int) -> Log:
    def added(cell: str) -> str:
        found = re.search(r"(\d{1,6})\s*/\s*(\d{1,6})", cell)
        hits, total = (int(found[1]), int(found[2])) if found else (0, 0)
        return f"{max(hits + right, 0)}/{total + asked}" if total + asked > 0 else "—"

    session = row(log, turn.sitting, day)
    if turn.step is Step.WARM_UP:
        return log.with_session(replace(session, warm_up=added(session.warm_up)))
    unit = "quiz" if turn.step is Step.QUIZ else session.unit
    return log.with_session(replace(session, unit=unit, check=added(session.check)))


def noted(log: Log, sitting: int, day: date, remark: str) -> Log:
    session = row(log, sitting, day)
    if remark in session.notes.split("; "):
        return log
    return log.with_session(
        replace(session, notes="; ".join(filter(None, [session.notes, remark])))
    )


def step_ended(log: Log, sitting: int, step: Step) -> Log:
    """Clear a step's questions. An answer that awaits its grade stays."""
    ended = (t for t in log.turns if (t.sitting, t.step) == (sitting, step) and not t.awaits_grade)
    return log.without_turns(ended)


def followed_up(log: Log, turn: Turn) -> Log:
    stored = log.turn(turn.id)
    if stored is None or not stored.awaits_grade:
        return log
    return log.with_turn(replace(stored, follow_up=turn.follow_up))


def skipped(log: Log, turn: Turn) -> Log:
    stored = log.turn(turn.id)
    return log.without_turns([stored]) if stored and stored.answer is None else log


def without_strays(log: Log) -> Log:
    """Clear graded turns of a step that is over."""
    live = {(turn.sitting, turn.step) for turn in log.turns if turn.answer is None}
    live |= {(log.sitting.number, log.sitting.step)} if log.sitting else set()
    return log.without_turns(t for t in log.turns if t.verdict and (t.sitting, t.step) not in live)
