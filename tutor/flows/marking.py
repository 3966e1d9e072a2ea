"""Grading a stored answer, recording the grade, and telling the learner."""

from dataclasses import replace

from tutor.core import picking, recording
from tutor.core.caveats import caveated
from tutor.core.course import Source, Step, Turn
from tutor.core.events import Error, Graded
from tutor.core.grading import Confidence, Grade, Submission, Verdict
from tutor.flows.ahead import Job
from tutor.flows.chat import lesson_excerpt
from tutor.flows.course import Course


def _lesson(course: Course, turn: Turn) -> str:
    """Strict mode shows the grader no lesson. Nor is it shown to a local one, which reads slowly."""
    blind = course.log.profile.strict or course.desk.team.grading_model.route.local
    return lesson_excerpt(course, turn.unit) if turn.step is Step.CHECK and not blind else ""


def _current(course: Course, turn: Turn) -> Turn:
    """A rubric that the learner has corrected counts, if it is for the question that was asked."""
    owner = picking.owner(course.log, turn)
    if turn.source is not Source.FRESH and owner and owner.question and turn.question:
        if owner.question.text == turn.question.text:
            return replace(turn, question=owner.question)
    return turn


def priming(course: Course, turn: Turn) -> Job[None]:
    return Job(("prime", turn.id), lambda: course.desk.team.grader.prober.prime(turn.asked))


def grading(course: Course, turn: Turn) -> Job[Grade]:
    submission = Submission(_current(course, turn).asked, turn.answer or "")
    lesson = _lesson(course, turn)
    return Job((submission, lesson), lambda: course.desk.team.grader.grade(submission, lesson))


async def mark(course: Course, turn: Turn) -> bool:
    """Say whether the answer got a grade."""
    desk = course.desk
    turn = _current(course, turn)
    grade = await desk.wait("Grading", grading(course, turn))
    if grade.verdict is Verdict.UNGRADED:
        desk.learner.tell(Graded(turn.id, grade.verdict, ()))
        desk.learner.tell(
            Error(f"{grade.remark} Your answer is in the log, to be graded next time.")
        )
        return False
    if not course.topic.update(lambda log: recording.record(log, turn, grade, desk.today)):
        desk.say("That answer was graded in another window.")
        return True
    desk.learner.tell(Graded(turn.id, grade.verdict, grade.criteria))
    course.announce()
    remember(course, turn, grade.verdict)
    if feedback := _feedback(course, turn, grade):
        desk.say(feedback)
    return True


def remember(course: Course, turn: Turn, outcome: str) -> None:
    course.topic.add_history(
        {
            "id": turn.id,
            "date": turn.answered or course.desk.today,
            "sitting": turn.sitting,
            "step": turn.step,
            "unit": turn.unit,
            "question": turn.asked.text,
            "rubric": turn.asked.rubric,
            "answer": turn.answer,
            "confidence": turn.confidence,
            "hinted": turn.hinted,
            "outcome": outcome,
        }
    )


def _feedback(course: Course, turn: Turn, grade: Grade) -> str:
    lines = [grade.remark] if grade.remark else []
    if grade.verdict is not Verdict.RIGHT:
        answer = caveated("; ".join(text.rstrip(".") for text in turn.asked.rubric) + ".")
        if turn.confidence is Confidence.SURE:
            lines.append(
                "You were sure, so take a moment with this: what you gave is not the full answer."
            )
        lines.append(f"**The answer:** {answer}")
    elif turn.hinted:
        lines.append("That came with a hint, so it earns no pass.")
    if item := recording.item_of(course.log, turn):
        lines.append(f"*This comes back on {item.due}.*")
    elif turn.source is Source.ITEM and grade.verdict is Verdict.RIGHT:
        lines.append("*That idea has stuck, and is retired from your reviews.*")
    return "\n\n".join(lines)
