"""What a grade does to the log, as one change: the schedule, the unit's mark, the sitting's row."""

from dataclasses import replace
from datetime import date

from tutor.core.course import doubles
from tutor.core.course.units import Mark, Origin, ReviewItem, Step, Turn
from tutor.core.formats.log import memories
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.remarks import Happened, Missed, Remark, Revisited
from tutor.core.formats.log.sessions import Score, Session
from tutor.core.grading import Confidence, Grade, Verdict
from tutor.core.language.text import shorten
from tutor.core.schedule import ladder


def item_of(log: Log, turn: Turn) -> ReviewItem | None:
    """The review item that a grade on this turn would move, if there is one."""
    return log.item(turn.item, turn.question)


def proves(turn: Turn) -> bool:
    """Whether a right answer to this turn passes its unit."""
    return turn.step is Step.CHECK and turn.source is Origin.PASS


def record(log: Log, turn: Turn, grade: Grade, today: date) -> Log:
    """Apply a grade once: a turn that another process has graded changes nothing."""
    stored = log.turn(turn.id)
    if grade.verdict is Verdict.UNGRADED or stored is None or not stored.awaits_grade:
        return log
    day = turn.answered or today
    right = grade.verdict is Verdict.RIGHT
    log = doubles.merged(log)
    log = _credit(log, turn, day) if right else _debit(log, turn, day)
    log = scored(log, turn, day, Score(right=int(right), asked=1))
    for remark in _remarks(log, turn, grade):
        log = noted(log, turn.sitting, day, remark)
    return log.with_turn(replace(turn, verdict=grade.verdict))


def _credit(log: Log, turn: Turn, day: date) -> Log:
    if item := item_of(log, turn):
        after = ladder.after_right(item, day, hinted=turn.hinted, fsrs=log.profile.fsrs)
        log = log.with_item(item, after) if after else log.retired(item, day)
    if proves(turn) and not turn.hinted:
        return passed(log, turn, day)
    return log


def passed(log: Log, turn: Turn, day: date) -> Log:
    """With the turn's unit passed and, under FSRS, set to return before it fades."""
    unit = log.unit(turn.unit, turn.question)
    if unit is None:
        return log
    if log.profile.fsrs and not any(memories.stands_for(item, unit) for item in log.items):
        log = log.with_item(None, memories.returning(unit, day))
    return log.marked(unit, Mark.PASSED)


def _debit(log: Log, turn: Turn, day: date) -> Log:
    item = item_of(log, turn)
    if item is None and turn.source is Origin.ITEM:
        return log  # the learner struck it meanwhile
    first = turn.confidence is Confidence.SURE  # a sure miss goes to the front of the queue
    return log.with_item(item, missed(log, turn, item, day), first=first)


def missed(log: Log, turn: Turn, item: ReviewItem | None, day: date) -> ReviewItem:
    """The turn's review item after a miss; a new one if it had none."""
    label = turn.unit if turn.source is Origin.PASS else shorten(turn.asked.text, 80)
    before = item or ReviewItem(label, day, question=turn.question, unit=turn.unit)
    confidence = turn.confidence or Confidence.UNTAGGED
    return ladder.after_miss(before, day, confidence, fsrs=log.profile.fsrs)


def _remarks(log: Log, turn: Turn, grade: Grade) -> list[Remark]:
    remarks: list[Remark] = []
    if turn.hinted:
        remarks.append(Happened.HINTED)
    if proves(turn):
        remarks += [Missed(criterion) for criterion in grade.failed]
    elif turn.source is Origin.PASS and (unit := log.unit(turn.unit, turn.question)):
        remarks.append(Revisited(unit.number))
    return remarks


def row(log: Log, sitting: int, day: date) -> Session:
    """A sitting's row of the Sessions table; a new one for that day if it has none yet."""
    return log.session(sitting) or Session(sitting, day)


def scored(log: Log, turn: Turn, day: date, change: Score) -> Log:
    """With `change` added to the score of the turn's step. A quiz's goes under Check."""
    session = row(log, turn.sitting, day)
    if turn.step is Step.WARM_UP:
        return log.with_session(session.with_warm_up_score(session.warm_up_score + change))
    if turn.step is Step.QUIZ:
        session = session.as_quiz()
    return log.with_session(session.with_check_score(session.check_score + change))


def noted(log: Log, sitting: int, day: date, remark: Remark) -> Log:
    """With the remark in the sitting's row, once."""
    return log.with_session(row(log, sitting, day).with_remark(remark))


def step_ended(log: Log, sitting: int, step: Step) -> Log:
    """Clear a step's questions. An answer that awaits its grade stays."""
    own = [turn for turn in log.turns if (turn.sitting, turn.step) == (sitting, step)]
    return log.without_turns(turn for turn in own if not turn.awaits_grade)


def followed_up(log: Log, turn: Turn) -> Log:
    """With what the learner added to their answer, unless that is graded by now."""
    stored = log.turn(turn.id)
    if stored is None or not stored.awaits_grade:
        return log
    return log.with_turn(replace(stored, follow_up=turn.follow_up))


def skipped(log: Log, turn: Turn) -> Log:
    """Without the turn, unless another window has answered it."""
    stored = log.turn(turn.id)
    if stored is None or stored.answer is not None:
        return log
    return log.without_turns([stored])


def without_strays(log: Log) -> Log:
    """Clear graded turns of a step that is over."""
    going_on = {(turn.sitting, turn.step) for turn in log.turns if turn.answer is None}
    if log.sitting:
        going_on.add((log.sitting.number, log.sitting.step))
    graded = [turn for turn in log.turns if turn.verdict]
    return log.without_turns(turn for turn in graded if (turn.sitting, turn.step) not in going_on)
