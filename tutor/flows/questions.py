"""Getting a question written for a unit, an item or a turn that has none yet."""

from dataclasses import replace

from tutor.agents.teacher import lesson_parts
from tutor.core import picking, standing
from tutor.core.course import Profile, ReviewItem, Source, Step, Turn, Unit
from tutor.core.grading import Question
from tutor.core.history import WITHDRAWN
from tutor.core.log.log import Log
from tutor.core.text import shorten
from tutor.flows.ahead import Job
from tutor.flows.course import Course
from tutor.flows.desk import Desk

MATERIAL_CHARACTERS = 600


def idea_job(
    desk: Desk, topic: str, profile: Profile, idea: str, avoid: tuple[str, ...] = ()
) -> Job[Question]:
    examiner = desk.team.examiner
    return Job(
        ("question", idea, avoid), lambda: examiner.question(topic, profile, idea, avoid=avoid)
    )


def owner_job(course: Course, owner: Unit | ReviewItem) -> Job[Question]:
    log, title = course.log, course.title
    if isinstance(owner, Unit) and (own := log.own_question(owner)):
        return Job(("rubric", own), lambda: course.desk.team.examiner.rubric_for(title, own))
    idea = owner.title if isinstance(owner, Unit) else owner.label
    records = (record for record in course.topic.records() if record.turn.unit == idea)
    withdrawn = tuple(r.turn.asked.text for r in records if r.outcome == WITHDRAWN)
    return idea_job(course.desk, title, log.profile, idea, withdrawn[-2:])


def turn_job(course: Course, turn: Turn) -> Job[Question] | None:
    """The work of writing this turn's question, if it still needs one."""
    log, title = course.log, course.title
    owner = picking.owner(log, turn)
    if turn.question or owner is None:
        return None
    if turn.source is not Source.FRESH or not isinstance(owner, Unit):
        return None if owner.question else owner_job(course, owner)
    # Each new question starts from another part of the lesson, the misconception first.
    siblings = [t for t in log.turns if t.source is Source.FRESH and t.unit == turn.unit]
    parts = lesson_parts(course.topic.note(owner.title))
    position = [t.id for t in siblings].index(turn.id) if turn in siblings else 0
    material = parts[(-1, 0)[position % 2]] if parts else ""
    asked = [owner.question, *(t.question for t in siblings)]
    retaught = turn.step is Step.CHECK and not position
    return Job(
        ("question", turn.id),
        lambda: course.desk.team.examiner.question(
            title,
            log.profile,
            owner.title,
            material=shorten(material, MATERIAL_CHARACTERS),
            focus=standing.what_failed(log, owner, before=turn.sitting) if retaught else "",
            avoid=tuple(question.text for question in asked if question),
        ),
    )


def _given(log: Log, owner: Unit | ReviewItem | None, question: Question) -> Log:
    """A question that the learner typed in meanwhile wins."""
    return log.with_question(owner, question) if owner and not owner.question else log


async def write_pass_question(course: Course, unit: Unit, doing: str) -> None:
    if unit.question is None:
        question = await course.desk.wait(doing, owner_job(course, unit))
        course.save(lambda log: _given(log, log.unit(unit.title), question))


async def write_turn_question(course: Course, turn: Turn) -> None:
    if not (job := turn_job(course, turn)):
        return
    question = await course.desk.wait("Writing a question", job)

    def store(log: Log) -> Log:
        stored = log.turn(turn.id)
        if stored is None or stored.question:
            return log
        if turn.source is not Source.FRESH:
            log = _given(log, picking.owner(log, stored), question)
        return log.with_turn(replace(stored, question=question))

    course.save(store)
