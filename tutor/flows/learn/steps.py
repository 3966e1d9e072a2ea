"""The questions of one step of a sitting or a quiz, each written when its turn comes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from tutor.agents.ahead import Job
from tutor.core.course import picking, recording
from tutor.core.course.units import Step, Turn
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error
from tutor.core.formats.log.log import Log
from tutor.flows.learn import exercises, key_check, rewording, stale_sources
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.turn import ask as answering


async def ask_step(
    course: Course, sitting: int, step: Step, later: Sequence[Job[Any]] = ()
) -> None:
    """Go through a step's open questions; `later` is work to do ahead once they are written."""
    while step is Step.QUIZ or not course.skip_check:
        # Read afresh each time round: a dispute or another window may have changed the step.
        turns = [turn for turn in course.log.turns if (turn.sitting, turn.step) == (sitting, step)]
        waiting = [turn for turn in turns if turn.answer is None]
        if not waiting:
            return
        # The question that can pass the unit comes first.
        first, *rest = sorted(waiting, key=recording.proves, reverse=True)
        number = len(turns) - len(waiting) + 1
        heading = f"{step.capitalize()} {number} of {len(turns)}"
        await ask(course, first, heading, chain(_preparations(course, rest), later))


async def ask(course: Course, planned: Turn, heading: str, later: Iterable[Job[Any]] = ()) -> None:
    """Write a planned turn's question if it has none, and put it. `later` is done meanwhile."""
    turn = await _ready(course, planned)
    if turn is None:
        return
    course.desk.meanwhile(answering.priming(course.desk, turn), *later)
    course.desk.heading(heading)
    await answering.put(LogSheet(course), turn)


def preparation(course: Course, turn: Turn) -> Job[Any] | None:
    """The model's work that must come before a turn is asked: writing or rewording its question."""
    if job := exercises.turn_job(course, turn):
        return job
    if turn.question and rewording.is_review(course.log, turn):
        return rewording.job(course, turn.question)
    return None


def _preparations(course: Course, turns: Sequence[Turn]) -> Iterator[Job[Any]]:
    """Lazy, so that each job is made after the question before it has been written."""
    for turn in turns:
        if job := preparation(course, turn):
            yield job


async def catch_up(course: Course) -> None:
    """Before anything is asked, grade what was left ungraded, and check sources and keys."""
    await answering.grade_leftovers(LogSheet(course), course.log.turns)
    course.save(recording.without_strays)
    await stale_sources.recheck(course)
    await key_check.check_what_may_be_asked(course)


async def _ready(course: Course, turn: Turn) -> Turn | None:
    """The turn with its question, as the log now has it; None if it can't be asked."""
    if not await _write_question(course, turn):
        return None

    turn = course.log.turn(turn.id) or turn
    known = picking.refreshed(course.log, turn)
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
        return log.with_turn(current)

    course.save(refresh)
    stored = course.log.turn(turn.id)
    if stored is None or stored.answer is not None:
        return None
    return stored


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
        course.save(lambda log: log.without_turns([turn]))
        return False
    return True
