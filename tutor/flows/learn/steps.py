"""The questions of one step of a sitting or a quiz, each written when its turn comes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from tutor.agents.ahead import Job
from tutor.core.course import picking, recording
from tutor.core.course.units import Step, Turn
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error
from tutor.core.formats.log.log import Log
from tutor.flows.learn import exercises, rewording, stale_sources
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.turn import ask as answering


async def ask_step(
    course: Course, sitting: int, step: Step, later: Sequence[Job[Any]] = ()
) -> None:
    """Go through a step's open questions; `later` is work to do ahead once they are written."""
    while not (course.skip_check and step is not Step.QUIZ):
        turns = [t for t in course.log.turns if (t.sitting, t.step) == (sitting, step)]
        if not (waiting := [turn for turn in turns if turn.answer is None]):
            return
        waiting.sort(key=lambda turn: not recording.proves(turn))
        coming = filter(None, (preparation(course, t) for t in waiting[1:]))
        heading = f"**{step.capitalize()} {len(turns) - len(waiting) + 1} of {len(turns)}**"
        await ask(course, waiting[0], heading, chain(coming, later))


async def ask(course: Course, planned: Turn, heading: str, later: Iterable[Job[Any]] = ()) -> None:
    if turn := await _ready(course, planned):
        course.desk.meanwhile(answering.priming(course.desk, turn), *later)
        course.desk.say(heading)
        await answering.put(LogSheet(course), turn)


def preparation(course: Course, turn: Turn) -> Job[Any] | None:
    job = exercises.turn_job(course, turn)
    if not job and turn.question and rewording.is_review(course.log, turn):
        return rewording.job(course, turn.question)
    return job


async def catch_up(course: Course) -> None:
    """Before anything is asked: answers left ungraded, and sources gone stale."""
    await answering.grade_leftovers(LogSheet(course), course.log.turns)
    course.save(recording.without_strays)
    await stale_sources.recheck(course)


async def _ready(course: Course, turn: Turn) -> Turn | None:
    """The turn with its question, as the log now has it; None if it can't be asked."""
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
        return None

    turn = course.log.turn(turn.id) or turn
    known = picking.refreshed(course.log, turn)
    wording = ""
    if known and known.question and rewording.is_review(course.log, known):
        wording = await rewording.wording_for(course, known.question)

    def refresh(log: Log) -> Log:
        if (stored := log.turn(turn.id)) is None or stored.answer is not None:
            return log
        current = picking.refreshed(log, stored)
        if not current or not current.question:
            return log.without_turns([stored])
        if known and known.question == current.question:
            current = replace(current, wording=current.wording or wording)
        return log.with_turn(current)

    course.save(refresh)
    stored = course.log.turn(turn.id)
    return stored if stored and stored.answer is None else None
