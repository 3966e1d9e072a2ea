"""Getting exercises from the makers: new ones for a check or for practice, variations for a review.

No maker may have one to give. The caller then asks a question in words, so a course always goes on.
"""

from collections.abc import Sequence
from contextlib import suppress

from tutor.agents.ahead import Job
from tutor.agents.makers.maker import Order, Support
from tutor.agents.planner import language_of
from tutor.core.course import picking
from tutor.core.course.picking import Pick
from tutor.core.course.units import Mark, Origin, Step, Turn
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.exercise import PREDICT, PROGRAM, Exercise
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.remarks import Happened
from tutor.core.passage import Passage
from tutor.flows.learn.course import Course
from tutor.judges.code import running, toolchains
from tutor.judges.code.watch import CannotRunError

VARIATIONS_TRIED = 3  # for one that the learner has not had
NAMED = "toolchains"  # the scratch file of what the learner has been told can't be run


def had(course: Course, unit: str) -> list[Exercise]:
    """The exercises that the learner has been set on a unit, oldest first."""
    log = course.log
    turns = [*(record.turn for record in course.topic.records()), *log.turns]
    questions = [item.question for item in log.items if item.unit == unit]
    questions += [turn.question for turn in turns if turn.unit == unit]
    computed = [question for question in questions if question and question.is_computed]
    return list({exercise.identity: exercise for exercise in computed}.values())


def passages_of(course: Course, unit: str) -> tuple[Passage, ...]:
    if course.index is None:
        return ()
    return tuple(course.index.within(course.sections(unit)))


async def made(
    course: Course, unit: str, support: Support = Support.ALONE, beside: Sequence[Exercise] = ()
) -> Exercise | None:
    """From the first maker that has one. It is none of those `beside` it, nor any from before."""
    desk = course.desk
    shown: list[Passage] = []
    for again in (False, True):  # a unit that is taught again has a second worked example
        plan = course.lesson_plan(unit, again=again)
        if plan and (not again or _times_taught(course.log, unit) > 1):
            shown += plan.example
    avoid = (*had(course, unit), *beside)
    language = language_of(course.log.profile)
    order = Order(
        course.title, unit, passages_of(course, unit), support, language, avoid, tuple(shown)
    )
    for maker in desk.team.makers:
        try:
            exercise = await maker.make(order, desk.chance)
        except ModelDownError:
            raise
        except (ModelError, CannotRunError):
            continue
        if exercise and _is_new(exercise, avoid):
            return exercise
    return None


def _times_taught(log: Log, unit: str) -> int:
    return sum(session.taught.title == unit for session in log.sessions)


def _is_new(exercise: Exercise, others: Sequence[Exercise]) -> bool:
    return all(exercise.identity != other.identity for other in others)


async def variation(course: Course, exercise: Exercise, unit: str) -> Exercise | None:
    """Another exercise on the same idea: if there is one, one that the learner has not had."""
    seen = had(course, unit)
    found = None
    for maker in course.desk.team.makers:
        for _ in range(VARIATIONS_TRIED):
            varied = None
            with suppress(CannotRunError):
                varied = await maker.vary(exercise, course.desk.chance)
            if varied is None:
                break
            if _is_new(varied, [exercise, *seen]):
                return varied
            if _is_new(varied, [exercise]):
                found = varied
    return found


async def fresh(course: Course, unit: str, step: Step) -> Exercise | None:
    """One that the learner has not had. A review takes a variation, which needs no model."""
    is_review = step in (Step.WARM_UP, Step.QUIZ)
    if not is_review and (exercise := await made(course, unit)):
        return exercise
    seen = had(course, unit)
    for earlier in reversed(seen[-VARIATIONS_TRIED:]):
        varied = await variation(course, earlier, unit)
        if varied and _is_new(varied, seen):
            return varied
    return await made(course, unit) if is_review else None


def with_exercises(course: Course, log: Log, picks: Sequence[Pick]) -> list[Pick]:
    """The picks of a review, with an exercise for each unit that has had one.

    It takes the place of a new question in words, and takes turns with a passed unit's own.
    """
    turns = [record.turn for record in course.topic.records()]
    has_had_one = {turn.unit for turn in turns if turn.asked.is_computed}
    last_asked = {turn.unit: turn.asked for turn in turns if turn.counts}
    passed = {unit.title for unit in log.units if unit.mark is Mark.PASSED}
    changed: list[Pick] = []
    for pick in picks:
        last = last_asked.get(pick.unit)
        has_had_its_turn = pick.unit in passed and last is not None and not last.is_computed
        gives_way = pick.source is Origin.FRESH or (pick.source is Origin.PASS and has_had_its_turn)
        exercise = Pick(Origin.EXERCISE, pick.unit)
        if gives_way and exercise not in changed and pick.unit in has_had_one:
            changed.append(exercise)
        else:
            changed.append(pick)
    return changed


# A unit's check


def is_placeholder(turn: Turn) -> bool:
    """A check is planned with one turn that stands for however many exercises can be made."""
    return turn.step is Step.CHECK and turn.source is Origin.EXERCISE and turn.question is None


def check_job(course: Course, placeholder: Turn) -> Job[list[Exercise]]:
    """Help fades: after the lesson's worked example comes one to complete, then one alone."""
    supports = [Support.TO_COMPLETE, Support.ALONE]
    session = course.log.session(placeholder.sitting)
    if session and session.has(Happened.PROVED):  # there was no lesson, and no need for help
        supports = [Support.ALONE]

    async def run() -> list[Exercise]:
        exercises: list[Exercise] = []
        for support in supports:
            if exercise := await made(course, placeholder.unit, support, exercises):
                exercises.append(exercise)
        return exercises

    return Job(("exercises", placeholder.id), run)


async def fill_check(course: Course) -> None:
    """Put the check's exercises in the place of their placeholder and of one question in words."""
    placeholder = next(filter(is_placeholder, course.log.turns), None)
    if placeholder is None:
        return
    _name_missing_toolchain(course, placeholder.unit)
    exercises = await course.desk.wait("Preparing the check", check_job(course, placeholder))

    def filled(log: Log) -> Log:
        if log.turn(placeholder.id) is None:
            return log  # another window got there first
        gone = [placeholder]
        if exercises:
            gone += picking.spare_question(log, placeholder.sitting)
        picks = [Pick(Origin.EXERCISE, placeholder.unit, question=each) for each in exercises]
        return course.planned(log.without_turns(gone), picks, placeholder.sitting, Step.CHECK)

    course.save(filled)


# Toolchains


def can_be_judged(course: Course, exercise: Exercise) -> bool:
    """An exercise may have been made on another machine, which had its compiler."""
    if exercise.kind not in (PREDICT, PROGRAM):
        return True
    reason = running.why_not(exercise.language)
    if reason:
        _name_once(course, reason)
    return not reason


def _name_missing_toolchain(course: Course, unit: str) -> None:
    passages = passages_of(course, unit)
    toolchain = toolchains.of_course(course.title, passages)
    has_listings = any(passage.code for passage in passages)  # as a course on vitamin C has not
    if toolchain and has_listings and (reason := running.why_not(toolchain.name)):
        _name_once(course, reason)


def _name_once(course: Course, reason: str) -> None:
    named = course.topic.scratch(NAMED)
    if reason not in named:
        course.desk.say(f"{reason} Until then, the course goes on without exercises in code.")
        course.topic.keep_scratch(NAMED, named | {reason: str(course.desk.today)})
