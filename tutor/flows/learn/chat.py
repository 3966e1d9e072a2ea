"""The learner's own questions, and hints. Neither gives away an open question."""

from collections.abc import Sequence

from tutor.agents.teacher import lesson_parts
from tutor.core.course.units import Profile, Turn
from tutor.core.errors import ModelError
from tutor.core.events import Error
from tutor.core.grading import Submission, Verdict
from tutor.core.language.question_faults import gives_away, with_gaps
from tutor.core.language.text import counted, shorten
from tutor.core.language.wishes import Wish
from tutor.core.markup import literal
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
NO_PASS = "*A hinted answer earns no pass.*"


def lesson_excerpt(course: Course, unit: str) -> str:
    """The start of the idea, in the unit's last lesson."""
    parts = lesson_parts(course.topic.note(unit)) if unit else []
    return shorten(parts[0], LESSON_CHARACTERS) if parts else ""


async def answer(course: Course, message: str, unit: str, open_turn: Turn | None = None) -> None:
    """Reply to the learner. With a question open, the reply is checked before any of it shows."""
    desk, profile = course.desk, course.log.profile
    if Wish.WHY_AGAIN.said(message):
        desk.say(WHY_AGAIN + (", each just before it would fade." if profile.fsrs else LADDER))
        return
    try:
        if course.index:
            plan = course.lesson_plan(unit) if unit else None
            taught = plan.spots if plan else ()
            reply = await lookup.reply(desk, course.index, message, profile, taught)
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
    desk, title, profile = course.desk, course.title, course.log.profile
    teacher = desk.team.teacher
    if open_turn:  # nothing that holds the answer is in view, and nothing streams
        asked = open_turn.asked.text
        return await desk.wait(
            "Thinking", lambda: teacher.reply(title, profile, message, open_question=asked)
        )
    facts = course.pages.search(message, 3) if course.pages else []
    return await desk.wait(
        "Thinking",
        lambda: teacher.reply(
            title,
            profile,
            message,
            lesson=lesson_excerpt(course, unit),
            earlier=course.chat[-2:],
            on_text=desk.stream(),
            facts=[passage.text for passage in facts],
            verify=claim_marks.marker(course, "your questions"),
        ),
    )


async def hint(desk: Desk, turn: Turn, profile: Profile, others: Sequence[Turn] = ()) -> str:
    """What to say, or nothing if the model failed.

    Where the key rests on a passage, the hint is that passage with gaps, and needs no model.
    """
    asked = turn.asked
    if asked.passages:
        gapped = " ".join(with_gaps(passage.text, asked) for passage in asked.passages)
        return f"Hint: the source says “{literal(gapped)}”\n\n{NO_PASS}"
    try:
        text = await desk.wait(
            "Thinking of a hint", lambda: desk.team.teacher.hint(asked.text, profile)
        )
    except ModelError as error:
        desk.learner.tell(Error(str(error)))
        return ""
    if await _reveals(desk, text, turn, others):
        points = counted(len(asked.rubric), "point")
        text = f"A full answer makes {points}. Start from what you are sure of."
    return f"Hint: {text}\n\n{NO_PASS}"


async def _reveals(desk: Desk, text: str, turn: Turn, others: Sequence[Turn]) -> bool:
    """By its words, or because the grader would give it credit as an answer."""
    waiting = [other.asked for other in others if other.question and other.answer is None]
    if any(gives_away(text, question) for question in [turn.asked, *waiting]):
        return True
    grade = await desk.wait(
        "Checking that this gives nothing away",
        lambda: desk.team.grader.grade(Submission(turn.asked, text)),
    )
    return grade.verdict is not Verdict.WRONG
