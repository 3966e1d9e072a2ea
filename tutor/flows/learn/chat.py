"""The learner's own questions, and hints. Neither gives away an open question."""

from collections.abc import Sequence

from tutor.agents.teacher import lesson_parts
from tutor.core.course.units import Profile, Turn
from tutor.core.errors import ModelError
from tutor.core.events import Error
from tutor.core.grading import Submission, Verdict
from tutor.core.language.question_faults import gives_away
from tutor.core.language.text import counted, shorten
from tutor.core.language.wishes import Wish
from tutor.core.web_passage import nearest
from tutor.flows.learn import claim_marks
from tutor.flows.learn.course import Course
from tutor.flows.material import lookup
from tutor.flows.session.desk import Desk

LESSON_CHARACTERS = 900
WHY_AGAIN = (
    "Recalling an idea minutes after its lesson shows fluency: it is still fresh. Only recalling "
    "it after days shows memory. So ideas come back at growing gaps"
)
LADDER = ", and a missed one retires once you have recalled it after 1, 3, 7 and 16 days."


def lesson_excerpt(course: Course, unit: str) -> str:
    parts = lesson_parts(course.topic.note(unit)) if unit else []
    return shorten(parts[0], LESSON_CHARACTERS) if parts else ""


async def answer(course: Course, message: str, unit: str, open_turn: Turn | None = None) -> None:
    """Reply to the learner. With a question open, the reply is checked before any of it shows."""
    desk = course.desk
    if Wish.WHY_AGAIN.said(message):
        desk.say(
            WHY_AGAIN + (", each just before it would fade." if course.log.profile.fsrs else LADDER)
        )
        return
    try:
        if index := course.index:
            reply = await lookup.reply(desk, index, message)
        else:
            reply = await _from_memory(course, message, unit, open_turn)
    except ModelError as error:
        desk.learner.tell(Error(str(error)))
        return
    if open_turn and await _reveals(desk, reply, open_turn, course.log.turns):
        desk.say("I can't go into that without giving the answer away. Ask me again afterwards.")
        return
    course.chat.append((shorten(message, 300), shorten(reply, 500)))
    desk.say(reply)


async def _from_memory(course: Course, message: str, unit: str, open_turn: Turn | None) -> str:
    desk = course.desk
    return await desk.wait(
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
            verify=None if open_turn else claim_marks.verifier(course, "your questions"),
        ),
    )


async def hint(desk: Desk, turn: Turn, profile: Profile, others: Sequence[Turn] = ()) -> str:
    """What to say, or nothing if the model failed."""
    try:
        text = await desk.wait(
            "Thinking of a hint", lambda: desk.team.teacher.hint(turn.asked.text, profile)
        )
    except ModelError as error:
        desk.learner.tell(Error(str(error)))
        return ""
    if await _reveals(desk, text, turn, others):
        points = counted(len(turn.asked.rubric), "point")
        text = f"A full answer makes {points}. Start from what you are sure of."
    return f"Hint: {text}\n\n*A hinted answer earns no pass.*"


async def _reveals(desk: Desk, text: str, turn: Turn, others: Sequence[Turn]) -> bool:
    """By its words, or because the grader would give it credit as an answer."""
    waiting = [t.asked for t in others if t.question and t.answer is None]
    if any(gives_away(text, question) for question in [turn.asked, *waiting]):
        return True
    grade = await desk.wait(
        "Checking that this gives nothing away",
        lambda: desk.team.grader.grade(Submission(turn.asked, text)),
    )
    return grade.verdict is not Verdict.WRONG
