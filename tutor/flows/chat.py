"""The learner's own questions, and hints. Neither gives away an open question."""

from tutor.agents.teacher import lesson_parts
from tutor.core.course import Turn
from tutor.core.errors import ModelError
from tutor.core.events import Error
from tutor.core.grading import Submission, Verdict
from tutor.core.passages import nearest
from tutor.core.phrases import Wish
from tutor.core.text import counted, shorten
from tutor.core.vetting import gives_away
from tutor.flows import verifying
from tutor.flows.course import Course

LESSON_CHARACTERS = 900
WHY_AGAIN = (
    "Recalling an idea minutes after its lesson shows fluency: it is still fresh. Only recalling "
    "it after days shows memory. So ideas come back at growing gaps, and a missed one retires "
    "once you have recalled it after 1, 3, 7 and 16 days."
)


def lesson_excerpt(course: Course, unit: str) -> str:
    parts = lesson_parts(course.topic.note(unit)) if unit else []
    return shorten(parts[0], LESSON_CHARACTERS) if parts else ""


async def answer(course: Course, message: str, unit: str, open_turn: Turn | None = None) -> None:
    """Reply to the learner. With a question open, the reply is checked before any of it shows."""
    desk = course.desk
    if Wish.WHY_AGAIN.said(message):
        desk.say(WHY_AGAIN)
        return
    try:
        reply = await desk.wait(
            "Thinking",
            lambda: desk.team.teacher.reply(
                course.title,
                course.log.profile,
                message,
                lesson="" if open_turn else lesson_excerpt(course, unit),
                earlier=[] if open_turn else course.chat[-2:],
                open_question=open_turn.asked.text if open_turn else "",
                on_text=(lambda _: None) if open_turn else desk.stream(),
                facts=[] if open_turn else [p.text for p in nearest(course.passages, message, 3)],
                verify=None if open_turn else verifying.verifier(course, "your questions"),
            ),
        )
    except ModelError as error:
        desk.learner.tell(Error(str(error)))
        return
    if open_turn and await _reveals(course, reply, open_turn):
        desk.say("I can't go into that without giving the answer away. Ask me again afterwards.")
        return
    course.chat.append((shorten(message, 300), shorten(reply, 500)))
    desk.say(reply)


async def hint(course: Course, turn: Turn) -> str:
    desk = course.desk
    text = await desk.wait(
        "Thinking of a hint", lambda: desk.team.teacher.hint(turn.asked.text, course.log.profile)
    )
    if await _reveals(course, text, turn):
        points = counted(len(turn.asked.rubric), "point")
        return f"A full answer makes {points}. Start from what you are sure of."
    return text


async def _reveals(course: Course, text: str, turn: Turn) -> bool:
    """By its words, or because the grader would give it credit as an answer."""
    waiting = [t.asked for t in course.log.turns if t.question and t.answer is None]
    if any(gives_away(text, question) for question in [turn.asked, *waiting]):
        return True
    grade = await course.desk.wait(
        "Checking that this gives nothing away",
        lambda: course.desk.team.grader.grade(Submission(turn.asked, text)),
    )
    return grade.verdict is not Verdict.WRONG
