"""The open conversation after a lesson, a sitting or a quiz."""

from typing import Any

from tutor.agents.ahead import Job
from tutor.core.commands import command
from tutor.core.course.units import Sitting
from tutor.core.language.wishes import Wish
from tutor.flows.learn import chat, steps, syllabus
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.turn import dispute

AFTER_LESSON = "Any questions on that? Enter starts the check."
AFTER_SITTING = "Any questions? Enter ends the sitting."
AFTER_QUIZ = "Any questions? Enter ends the quiz."
CHATS = (AFTER_LESSON, AFTER_SITTING, AFTER_QUIZ)


async def follow_up(course: Course, sitting: Sitting) -> None:
    """Take questions on the lesson, while the check is written."""
    if course.skip_check:
        return
    turns = [
        turn for turn in course.log.turns if turn.sitting == sitting.number and turn.answer is None
    ]
    jobs = [job for turn in turns if (job := steps.preparation(course, turn))]
    await converse(course, sitting.unit, AFTER_LESSON, jobs)


async def converse(
    course: Course, unit: str, prompt: str, jobs: list[Job[Any]] | None = None
) -> None:
    while True:
        course.desk.meanwhile(*jobs or [])
        reply = await course.desk.ask_text("chat", prompt)
        name, argument = command(reply)
        if not reply.strip() or Wish.GO_ON.said(reply) or Wish.NO_MORE.said(reply):
            return
        if name == "skip" or Wish.SKIP_CHECK.said(reply):
            course.skip_check = True
            return
        if await dispute.heard(LogSheet(course), reply):
            continue
        if name == "strict" or Wish.STRICT.said(reply) or Wish.STRICT_IN_CHAT.said(reply):
            course.set_strict(argument.casefold() != "off")
        elif name == "plan":
            await syllabus.revise(course)
        elif name and not (name == "ask" and argument):
            course.desk.say("No question is open. Ask me anything, or press Enter.")
        else:
            await chat.answer(course, argument or reply, unit)
