"""Changing a grade or withdrawing a question: what it wrote is struck, and the repair added."""

from dataclasses import replace

from tutor.core.course import recording
from tutor.core.course.units import Mark, Origin, ReviewItem, Turn
from tutor.core.formats.history import Record
from tutor.core.formats.log.log import Log
from tutor.core.grading import Verdict
from tutor.core.language.text import shorten
from tutor.core.schedule import ladder


def corrected(log: Log, record: Record) -> Record:
    """The record under its rubric as the learner may have corrected it since."""
    turn = record.turn
    unit = log.unit(turn.unit, turn.question) if turn.source is Origin.PASS else None
    owners = (unit, recording.item_of(log, turn))
    for question in (owner.question for owner in owners if owner and owner.question):
        if turn.question and question.text == turn.question.text and question != turn.question:
            before = record.before and replace(record.before, question=question)
            return replace(record, turn=replace(turn, question=question), before=before)
    return record


def _noted(log: Log, turn: Turn, what: str) -> Log | None:
    """None if the change is there already, made by another window or before a crash."""
    assert turn.answered
    remark = f"“{shorten(turn.asked.text, 50)}” {what} ({turn.id})".replace("; ", ", ")
    if remark in recording.row(log, turn.sitting, turn.answered).notes:
        return None
    return recording.noted(log, turn.sitting, turn.answered, remark)


def regraded(log: Log, record: Record, verdict: Verdict, why: str) -> Log:
    """The log as if the answer had had this verdict on its day."""
    turn, day = record.turn, record.turn.answered
    assert day
    if (noted := _noted(log, turn, f"{record.outcome} → {verdict}, {why}")) is None:
        return log
    log, right = noted, verdict is Verdict.RIGHT
    if stored := log.turn(turn.id):
        log = log.with_turn(replace(stored, verdict=verdict))
    if right == (record.outcome == Verdict.RIGHT):
        return log  # partial and wrong are the same miss to the schedule
    after = record.before
    if not after and turn.source is Origin.ITEM:  # a grade that a kill kept from the history
        after = recording.item_of(log, turn)
    if not right:
        after = recording.missed(log, turn, after, day)
    elif after:
        after = ladder.after_right(after, day, hinted=turn.hinted, fsrs=log.profile.fsrs)
    log = _superseded(log, turn, after)
    if recording.proves(turn) and not turn.hinted:
        log = recording.passed(log, turn, day) if right else _reopened(log, turn)
    return recording.scored(log, turn, day, right=1 if right else -1, asked=0)


def withdrawn(log: Log, turn: Turn, outcome: str = "") -> Log:
    """Without the question, and without the `outcome` of any answer to it."""
    day = turn.answered
    assert day
    if (noted := _noted(log, turn, "withdrawn by the learner")) is None:
        return log.without_turns([turn])
    log = _superseded(noted, turn, None)
    if outcome:
        right = outcome == Verdict.RIGHT
        log = recording.scored(log, turn, day, right=-right, asked=-1)
        if right and recording.proves(turn):
            log = _reopened(log, turn)
    for unit in log.units:
        if unit.question and turn.question and unit.question.text == turn.question.text:
            log = log.with_question(unit, None)
    same = (
        t
        for t in log.turns
        if (t.id == turn.id or t.question == turn.question) and not t.awaits_grade
    )
    return log.without_turns(same)


def _superseded(log: Log, turn: Turn, item: ReviewItem | None) -> Log:
    label = turn.item if turn.source is Origin.ITEM else ""
    if current := log.item(label, turn.question):
        log = log.struck(current)
    return log.with_item(None, item) if item else log


def _reopened(log: Log, turn: Turn) -> Log:
    unit = log.unit(turn.unit, turn.question)
    return log.marked(unit, Mark.TAUGHT) if unit else log
