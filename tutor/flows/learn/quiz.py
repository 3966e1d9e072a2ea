"""QUIZ: recall only, from the review queue and the units covered."""

from tutor.core.course import picking, recording, standing
from tutor.core.course.units import Step
from tutor.core.formats.history import last_sitting
from tutor.core.formats.log.log import Log
from tutor.core.language.text import counted
from tutor.core.schedule.ladder import AMNESTY_A_DAY
from tutor.flows.learn import open_floor, steps
from tutor.flows.learn.course import Course

WELCOME_BACK = (
    "Welcome back. Reviews pile up for everyone, so today has only the three that matter most. "
    "The others are spread over the coming days, and keep their progress."
)


async def quiz(course: Course) -> str:
    desk = course.desk
    course.open()
    # A quiz that was left at its last tag only has to be finished.
    turns = (t for t in course.log.turns if t.step is Step.QUIZ and t.answered == desk.today)
    left = next((turn.sitting for turn in turns if turn.confidence is None), None)
    await steps.catch_up(course)
    forgiven = grant_amnesty(course)

    def plan(log: Log) -> Log:
        if left or _open_quiz(log):
            return log
        picks = (
            picking.due(log, desk.today, AMNESTY_A_DAY)
            if forgiven
            else picking.quiz(log, desk.today)
        )
        return course.planned(log, picks, log.next_sitting, Step.QUIZ)

    course.save(plan)
    if not (number := _open_quiz(course.log) or left):
        return f"There is nothing to quiz you on yet. Start with `tutor learn {course.topic.slug}`."
    await steps.ask_step(course, number, Step.QUIZ)
    course.save(lambda log: recording.step_ended(log, number, Step.QUIZ))
    if any(record.outcome != "right" for record in last_sitting(course.topic.records())[:1]):
        await open_floor.converse(course, "", open_floor.AFTER_QUIZ)
    log = course.log
    desk.say(f"**Next time:** {standing.preview(log, desk.today)}")
    score = recording.row(log, number, desk.today).check
    waiting = sum(turn.awaits_grade for turn in log.turns)
    ungraded = f"; {counted(waiting, 'answer')} to grade next time" if waiting else ""
    return f"Quiz: {score}{ungraded}. Your log: {course.topic.path}"


def _open_quiz(log: Log) -> int | None:
    return next((t.sitting for t in log.turns if t.step is Step.QUIZ and t.answer is None), None)


def grant_amnesty(course: Course) -> bool:
    if granted := course.save(lambda log: picking.with_amnesty(log, course.desk.today)):
        course.desk.say(WELCOME_BACK)
    return granted
