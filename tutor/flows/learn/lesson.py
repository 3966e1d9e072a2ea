"""A unit's lesson: prepared ahead, shown, and recorded as taught."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tutor.agents.ahead import Job, Unfolding
from tutor.core.course import picking, recording, standing
from tutor.core.course.units import Freshness, Mark, Sitting, Step, Unit
from tutor.core.errors import ModelError
from tutor.core.events import Progress
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.sources import covering
from tutor.core.language.caveats import LABEL
from tutor.flows.learn import claim_marks, exercises, material_lesson, syllabus, web_facts
from tutor.flows.learn.course import Course


def preparation(course: Course, sitting: Sitting) -> list[Job[Any]]:
    """What can be done for the lesson during the warm-up."""
    if not (unit := standing.next_unit(course.log)) or _needs_the_web(course):
        return []  # a fast-moving lesson waits for its sources
    vetting = exercises.owner_job(course, unit)
    if course.index:
        return [vetting] if vetting else []

    def lesson(question: Exercise | None) -> Job[str]:
        return _lesson_job(course, replace(unit, question=question), sitting)[0]

    return [replace(vetting, then=lesson) if vetting else lesson(unit.question)]


def _lesson_job(
    course: Course, unit: Unit, sitting: Sitting, facts: Sequence[str] = ()
) -> tuple[Job[str], Unfolding]:
    title, profile, teacher = course.title, course.log.profile, course.desk.team.teacher
    failed = standing.what_failed(course.log, unit, sitting.number)
    verify = claim_marks.verifier(course, covering(unit))
    key = (teacher.opening(title, profile, unit, failed, facts), profile)
    text = course.lessons.setdefault(key, Unfolding())

    async def write() -> str:
        try:
            return await teacher.lesson(title, profile, unit, failed, text.grow, facts, verify)
        except ModelError:
            text.grow("")  # a second try starts from nothing
            raise

    return Job(key, write), text


def task_job(course: Course, unit: str) -> Job[str]:
    title, profile = course.title, course.log.profile
    return Job(("task", unit), lambda: course.desk.team.teacher.task(title, profile, unit))


async def teach(course: Course, sitting: Sitting) -> bool:
    """Teach the next unit and plan its check; False if there is none left."""
    desk = course.desk
    reading = web_facts.Reading()
    if unit := standing.next_unit(course.log):
        await syllabus.judge_freshness(course)
        if _needs_the_web(course):
            reading = await web_facts.for_unit(course, unit)
            course.passages = reading.passages
        if reading.facts:
            await claim_marks.strike_if_contradicted(course, unit)
    if unit := standing.next_unit(course.log):
        await exercises.settle_pass_question(course, unit, " ".join(reading.texts))
    log = course.log
    if not (unit := standing.next_unit(log)):
        return False

    heading = f"## Unit {unit}\n\n"
    if course.index:
        lesson = heading + await material_lesson.lesson(course, course.index, unit)
    else:
        lesson = await _from_memory(course, unit, sitting, heading, reading)
    desk.say(lesson)
    course.topic.add_note(unit.title, lesson)

    def taught(log: Log) -> Log:
        if log.sitting and log.sitting.step is Step.CHECK:  # another window got there first
            return log
        current = log.unit(unit.title, unit.question) or unit
        if current in log.units and current.mark is Mark.NEW:
            log = log.marked(current, Mark.TAUGHT)
        row = replace(recording.row(log, sitting.number, sitting.day), unit=str(current))
        log = log.with_session(row).with_sitting(
            replace(sitting, step=Step.CHECK, unit=current.title)
        )
        return course.planned(
            log, picking.check(current, log.profile.minutes), sitting.number, Step.CHECK
        )

    course.save(taught)
    return True


async def _from_memory(
    course: Course, unit: Unit, sitting: Sitting, heading: str, reading: web_facts.Reading
) -> str:
    """The model's own lesson, under whatever the web says."""
    desk = course.desk
    if _needs_the_web(course):
        heading += f"*This subject moves fast. Whatever has no citation is {LABEL}.*\n\n"
        reading = web_facts.with_release(course, reading)
        course.passages = reading.passages
    if reading.facts:
        heading += f"{reading.listing()}\n\n"
    (job, text), show = _lesson_job(course, unit, sitting, reading.texts), desk.stream()
    if not text.so_far.partition("\n")[2].strip():  # no more than its first heading
        desk.learner.tell(Progress("Preparing the lesson"))
    text.watch(lambda so_far: show(heading + so_far))
    return heading + await desk.ahead.result(job)


def _needs_the_web(course: Course) -> bool:
    return course.log.profile.freshness is Freshness.FAST_MOVING and not course.index
