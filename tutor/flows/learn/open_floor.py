"""The open conversation after a lesson, a sitting or a quiz."""

from collections.abc import Sequence
from typing import Any

from tutor.agents.ahead import Job
from tutor.core.course.units import Sitting
from tutor.core.events import Stage
from tutor.core.reply import Command, Reply
from tutor.flows.learn import chat, making, steps, syllabus
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.turn import dispute

_PROMPTS = {
    Stage.AFTER_LESSON: "Any questions on that? Enter starts the check.",
    Stage.AFTER_SITTING: "Any questions? Enter ends the sitting.",
    Stage.AFTER_QUIZ: "Any questions? Enter ends the quiz.",
}


async def follow_up(course: Course, sitting: Sitting) -> None:
    """Take questions on the lesson, while the check is written."""
    if course.skip_check:
        return
    jobs: list[Job[Any]] = []
    for turn in course.log.turns:
        still_to_ask = turn.sitting == sitting.number and turn.answer is None
        if still_to_ask and (job := steps.preparation(course, turn)):
            # Exercises first, since a check that has them needs one question fewer.
            jobs.insert(0 if making.is_placeholder(turn) else len(jobs), job)
    await converse(course, sitting.unit, Stage.AFTER_LESSON, jobs)


async def converse(course: Course, unit: str, stage: Stage, jobs: Sequence[Job[Any]] = ()) -> None:
    """Take questions and commands until the learner moves on. The `jobs` run while they type."""
    while True:
        course.desk.meanwhile(*jobs)
        reply = await course.desk.ask("chat", _PROMPTS[stage], stage=stage)
        if reply.is_empty or reply.agrees or reply.declines:
            return
        if reply.command in (Command.SKIP, Command.SKIP_CHECK):
            course.skip_check = True
            return
        if not await dispute.heard(LogSheet(course), reply):
            await _respond(course, unit, reply)


async def _respond(course: Course, unit: str, reply: Reply) -> None:
    if reply.command is Command.STRICT:
        course.set_strict(reply.argument.casefold() != "off")
    elif reply.command is Command.PLAN:
        await syllabus.revise(course)
    elif reply.command is Command.ASK and reply.argument:
        await chat.answer(course, reply.argument, unit)
    elif reply.slashed:
        course.desk.say("No question is open. Ask me anything, or press Enter.")
    else:
        await chat.answer(course, reply.text, unit)
