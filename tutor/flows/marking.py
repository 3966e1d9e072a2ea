"""Grading a stored answer, recording the grade, and telling the learner."""

from dataclasses import replace

from tutor.core import picking, recording
from tutor.core.caveats import caveated
from tutor.core.course import Freshness, ReviewItem, Source, Step, Turn
from tutor.core.events import Error, Graded
from tutor.core.grading import MAX_ANSWER_BYTES, Confidence, Grade, Submission, Verdict, too_long
from tutor.core.history import Record
from tutor.core.log.log import Log
from tutor.core.replies import gives_up, split_tag
from tutor.flows.ahead import Job
from tutor.flows.chat import lesson_excerpt
from tutor.flows.course import Course
from tutor.flows.desk import command


def _lesson(course: Course, turn: Turn) -> str:
    """Strict mode shows the grader no lesson. Nor does a local one see it: it reads slowly."""
    profile = course.log.profile
    quotes_pages = profile.freshness is Freshness.FAST_MOVING  # a page must not reach a grade
    blind = profile.strict or quotes_pages or course.desk.team.grading_model.route.local
    return lesson_excerpt(course, turn.unit) if turn.step is Step.CHECK and not blind else ""


def _current(course: Course, turn: Turn) -> Turn:
    """A rubric that the learner has corrected counts, if it is for the question that was asked."""
    owner = picking.owner(course.log, turn)
    latest = owner.question if owner and turn.source is not Source.FRESH else None
    if latest and turn.question and latest.text == turn.question.text:
        return replace(turn, question=latest)
    return turn


def priming(course: Course, turn: Turn) -> Job[None]:
    return Job(("prime", turn.id), lambda: course.desk.team.grader.prober.prime(turn.asked))


def grading(course: Course, turn: Turn) -> Job[Grade]:
    submission = Submission(_current(course, turn).asked, turn.full_answer)
    lesson = _lesson(course, turn)
    return Job((submission, lesson), lambda: course.desk.team.grader.grade(submission, lesson))


async def mark(course: Course, turn: Turn) -> bool:
    """Say whether the answer got a grade."""
    desk = course.desk
    turn = _current(course, turn)
    grade = await desk.wait("Grading", grading(course, turn))
    if grade.unsure and not turn.follow_up and (added := await _probe(course, turn, grade)):
        turn = replace(turn, follow_up=added)
        course.save(lambda log: recording.followed_up(log, turn))
        grade = await desk.wait("Grading", grading(course, turn))
    if grade.verdict is Verdict.UNGRADED:
        desk.learner.tell(Graded(turn.id, grade.verdict, ()))
        desk.learner.tell(
            Error(f"{grade.remark} Your answer is in the log, to be graded next time.")
        )
        return False
    before = recording.item_of(course.log, turn)
    if not course.topic.update(
        lambda log: recording.record(restored(course, log, turn), turn, grade, desk.today)
    ):
        desk.say("That answer was graded in another window.")
        return True
    desk.learner.tell(Graded(turn.id, grade.verdict, grade.criteria))
    course.announce()
    remember(course, turn, grade.verdict, before)
    if feedback := _feedback(course, turn, grade):
        desk.say(feedback)
    return True


def has_answer(course: Course, log: Log, turn: Turn) -> bool:
    """By the log or, if the turn is no longer there, by the history."""
    stored = log.turn(turn.id)
    return stored.answer is not None if stored else course.topic.was_graded(turn.id)


def restored(course: Course, log: Log, turn: Turn) -> Log:
    """With this answer put back, if an editor has saved an older copy of the log over it."""
    return log if has_answer(course, log, turn) else log.with_turn(turn)


async def _probe(course: Course, turn: Turn, grade: Grade) -> str:
    """One follow-up in place of a guess. Made of the question's words, it leaks nothing."""
    parts = turn.asked.parts
    aim = f"on this part: {parts[grade.weakest]}" if parts[1:] else "about what exactly you mean."
    text = (
        f"I can't tell yet, and won't guess. Say a little more {aim} (`/skip` grades it as it is.)"
    )
    while True:
        reply = await course.desk.ask("answer", text, ask_id=f"{turn.id}-follow-up")
        name = command(reply)[0]
        if name == "skip" or gives_up(reply):
            return ""
        if too_long(f"{turn.answer}\n{reply}"):
            remember(course, replace(turn, follow_up=reply), "too long")
            course.desk.say(
                f"With your answer that is over {MAX_ANSWER_BYTES:,} bytes. Be briefer."
            )
        elif not name:
            return split_tag(reply)[0]


def remember(course: Course, turn: Turn, outcome: str, before: ReviewItem | None = None) -> None:
    dated = replace(turn, answered=turn.answered or course.desk.today)
    course.topic.add_record(Record(dated, outcome, before))


def _feedback(course: Course, turn: Turn, grade: Grade) -> str:
    lines = [grade.remark] if grade.remark else []
    if grade.verdict is not Verdict.RIGHT:
        answer = caveated(turn.asked.model_answer)
        if turn.confidence is Confidence.SURE:
            lines.append(
                "You were sure, so take a moment with this: what you gave is not the full answer."
            )
        lines.append(f"**The answer:** {answer}")
    elif turn.hinted:
        lines.append("That came with a hint, so it earns no pass.")
    if item := recording.item_of(course.log, turn):
        objection = "" if grade.verdict is Verdict.RIGHT else " If you disagree: `/dispute`."
        lines.append(f"*This comes back on {item.due}.{objection}*")
    elif turn.source is Source.ITEM and grade.verdict is Verdict.RIGHT:
        lines.append("*That idea has stuck, and is retired from your reviews.*")
    return "\n\n".join(lines)
