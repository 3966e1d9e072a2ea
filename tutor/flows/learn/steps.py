"""The questions of one step of a sitting or a quiz, each written when its turn comes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import chain
from typing import Any

from tutor.agents.ahead import Job, certain
from tutor.core.course import picking, recording
from tutor.core.course.units import RETRY_SUFFIX, SITTING_STEPS, Origin, Step, Turn
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.grading import Verdict
from tutor.flows.learn import composing, exercises, key_check, making, rewording, stale_sources
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.turn import ask as answering

WAIT_FOR_A_TOOLCHAIN = timedelta(7)  # of a review that can't be judged here
RETRY_HEADING = "One more try · it earns no pass"


async def ask_step(
    course: Course, sitting: int, step: Step, later: Sequence[Job[Any]] = ()
) -> None:
    """Go through a step's open questions; `later` is work to do ahead once they are written."""
    while not _is_skipped(course, step):
        # Read afresh each time round: a dispute or another window may have changed the step.
        turns = [turn for turn in course.log.turns if (turn.sitting, turn.step) == (sitting, step)]
        turns = [turn for turn in turns if turn.source is not Origin.RETRY]
        waiting = [turn for turn in turns if turn.answer is None]
        if not waiting:
            return
        # The question that can pass the unit comes first.
        first, *rest = sorted(waiting, key=recording.proves, reverse=True)
        number = len(turns) - len(waiting) + 1
        heading = f"{step.capitalize()} {number} of {len(turns)}"
        await ask(course, first, heading, chain(_preparations(course, rest), later))


async def ask_before_exercises(course: Course, sitting: int) -> None:
    """Put a check's pass question while a slow model is still writing its exercises.

    How many questions the check will have is not known until then.
    """
    check = recording.check_of(course.log, sitting)
    placeholders = [turn for turn in check if making.is_placeholder(turn)]
    proofs = [turn for turn in check if recording.proves(turn) and turn.answer is None]
    if course.desk.team.works_ahead and placeholders and proofs:
        # If no exercise can be made, a question in words takes its place, and is wanted at once.
        coming = [*placeholders, *picking.spare_question(course.log, sitting)]
        await ask(course, proofs[0], "Check 1", _preparations(course, coming))


def _is_skipped(course: Course, step: Step) -> bool:
    return course.skip_check and step in SITTING_STEPS


async def ask(course: Course, planned: Turn, heading: str, later: Iterable[Job[Any]] = ()) -> bool:
    """Write a planned turn's question if it has none, and put it. `later` is done meanwhile.

    False if it could not be asked.
    """
    turn = await _ready(course, planned)
    if turn is None:
        return False
    course.desk.meanwhile(answering.priming(course.desk, turn), *later)
    course.desk.heading(heading)
    await _put(course, turn)
    await _second_tries(course)
    return True


async def _put(course: Course, turn: Turn) -> None:
    """An answer that code can't judge is asked for again."""
    sheet = LogSheet(course)
    while await answering.put(sheet, turn):
        stored = sheet.stored(turn.id)
        if stored is None or not stored.awaits_grade or not answering.is_asked_again(stored):
            return
        answering.remember(sheet, stored, answering.UNJUDGED)
        course.save(lambda log: recording.reopened(log, turn))


async def _second_tries(course: Course) -> None:
    """The grade of a miss plans its second try, so a run that resumes finds it too."""
    while retry := _open_second_try(course.log):
        first = course.log.turn(retry.id.removesuffix(RETRY_SUFFIX))
        is_todays_miss = (
            first is not None
            and (first.answered or date.min) >= course.desk.today
            and first.verdict is not Verdict.RIGHT  # as it is after a dispute
        )
        if not is_todays_miss or not making.can_be_judged(course, retry.asked):
            _drop(course, retry)
        elif _is_skipped(course, retry.step):
            LogSheet(course).drop(retry)
        else:
            course.desk.heading(RETRY_HEADING)
            await _put(course, retry)


def _open_second_try(log: Log) -> Turn | None:
    retries = (turn for turn in log.turns if turn.source is Origin.RETRY and turn.question)
    return next((turn for turn in retries if turn.answer is None), None)


def _drop(course: Course, turn: Turn) -> None:
    """For a reason that is not the learner's, so a check goes on without it."""
    course.save(lambda log: log.without_turns([turn]))


def preparation(course: Course, turn: Turn) -> Job[Any] | None:
    """The model's work that must come before a turn is asked: writing or rewording its question."""
    if composition := composing.job(course, turn):
        return composition
    if making.is_placeholder(turn):
        return making.check_job(course, turn)
    if job := exercises.turn_job(course, turn):
        return job
    if turn.question and rewording.is_review(course.log, turn):
        return rewording.job(course, turn.question)
    return None


def _preparations(course: Course, turns: Sequence[Turn]) -> Iterator[Job[Any]]:
    """Lazy, so that each job is made after the question before it has been written."""
    for turn in turns:
        if job := preparation(course, turn):
            yield certain(job)


async def catch_up(course: Course) -> None:
    """Before anything is asked, grade what was left ungraded, and check sources and keys."""
    await answering.grade_leftovers(LogSheet(course), course.log.turns)
    await _second_tries(course)
    course.save(recording.without_strays)
    await stale_sources.recheck(course)
    await key_check.check_what_may_be_asked(course)


async def _ready(course: Course, turn: Turn) -> Turn | None:
    """The turn with its question, as the log now has it; None if it can't be asked."""
    await composing.write(course, turn)
    turn = course.log.turn(turn.id) or turn
    if not await _write_question(course, turn):
        return None

    turn = course.log.turn(turn.id) or turn
    known = picking.refreshed(course.log, turn)
    if known and known.question and not making.can_be_judged(course, known.question):
        course.save(lambda log: _put_off(log, known, course.desk.today))
        return None
    variation = await _variation(course, known) if known else None
    wording = ""
    if known and known.question and rewording.is_review(course.log, known):
        wording = await rewording.wording_for(course, known.question)

    def refresh(log: Log) -> Log:
        stored = log.turn(turn.id)
        if stored is None or stored.answer is not None:
            return log
        current = picking.refreshed(log, stored)
        if not current or not current.question:
            return log.without_turns([stored])
        # The learner may have edited the question while the model reworded it.
        if known and known.question == current.question:
            current = replace(current, wording=current.wording or wording)
            if variation:
                current = replace(current, question=variation, varied=True)
        return log.with_turn(current)

    course.save(refresh)
    stored = course.log.turn(turn.id)
    if stored is None or stored.answer is not None:
        return None
    return stored


async def _variation(course: Course, turn: Turn) -> Exercise | None:
    """An exercise that returns is varied, so that it is worked again and not recalled."""
    exercise = turn.question
    returns = turn.source is Origin.ITEM or turn.step is Step.RECAP
    if exercise is None or not exercise.is_computed or turn.varied or not returns:
        return None
    varying = partial(making.variation, course, exercise, turn.unit)
    return await course.desk.wait("Varying an exercise", varying)


def _put_off(log: Log, turn: Turn, today: date) -> Log:
    """Or its review item would take a place in every warm-up, and never be asked."""
    item = recording.item_of(log, turn)
    if item and turn.counts and item.is_due(today):
        log = log.rescheduled([(item, today + WAIT_FOR_A_TOOLCHAIN)])
    return log.without_turns([turn])


async def _write_question(course: Course, turn: Turn) -> bool:
    """Have the turn's question written. If none can be, the turn is dropped, and this is False."""
    try:
        if picking.refreshed(course.log, turn):
            await exercises.write_turn_question(course, turn)
    except ModelDownError:
        raise  # the question stays open for the next run
    except ModelError as error:
        course.desk.learner.tell(
            Error(f"One question is skipped: it could not be written. {error}")
        )
        _drop(course, turn)
        return False
    return True
