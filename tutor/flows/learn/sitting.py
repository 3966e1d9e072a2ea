"""CONTINUE: one sitting. Each step's end is saved with the next one's start, so any run resumes."""

from dataclasses import replace
from datetime import timedelta

from tutor.core.course import picking, recording, standing
from tutor.core.course.units import Mark, Sitting, Step
from tutor.core.errors import ModelError
from tutor.core.events import Checklist, Tick
from tutor.core.formats.log.log import Log
from tutor.core.language.text import counted
from tutor.core.schedule.ladder import AMNESTY_A_DAY
from tutor.flows.learn import lesson, open_floor, quiz, rewording, steps, syllabus, web_facts
from tutor.flows.learn.course import Course

STEPS = ("Warm-up", "Lesson", "Check", "Wrap-up")


async def sit(course: Course, *, chatting: bool = False) -> str:
    """Hold a sitting or the rest of one, if `chatting` from the chat after its lesson."""
    course.open()
    await steps.catch_up(course)
    await _finish_earlier_sitting(course)
    sitting = course.log.sitting or _begin(course)
    ticks = _Ticks(course, done=(Step.WARM_UP, Step.LESSON, Step.CHECK).index(sitting.step))

    if sitting.step is Step.WARM_UP:
        ticks.next(await _warm_up(course, sitting))
    if sitting.step is not Step.CHECK:
        if not await lesson.teach(course, sitting):
            ticks.next("every unit is passed", "nothing new was taught")
            return await _after_the_last_unit(course, sitting)
        ticks.next()
        sitting, chatting = course.log.sitting or sitting, True
    if chatting:
        await open_floor.follow_up(course, sitting)
    ticks.next(await _check(course, sitting))
    await _wrap_up(course, sitting)
    ticks.next()
    tomorrow = picking.warm_up(course.log, course.desk.today + timedelta(1))
    ahead = [rewording.job(course, pick.question) for pick in tomorrow if pick.question]
    await open_floor.converse(course, sitting.unit, open_floor.AFTER_SITTING, ahead)
    return _summary(course, sitting)


class _Ticks:
    """The checklist. A step that is skipped says why."""

    def __init__(self, course: Course, done: int) -> None:
        self._learner = course.desk.learner
        self._past = [Tick(name, "done") for name in STEPS[:done]]
        self._show()

    def next(self, *whys: str) -> None:
        for why in whys or [""]:
            self._past.append(Tick(STEPS[len(self._past)], "skipped" if why else "done", why))
        self._show()

    def _show(self) -> None:
        rest = STEPS[len(self._past) :]
        ahead = (Tick(name, "todo" if index else "now") for index, name in enumerate(rest))
        self._learner.tell(Checklist((*self._past, *ahead)))


def _begin(course: Course) -> Sitting:
    today = course.desk.today
    forgiven = quiz.grant_amnesty(course)

    def begin(log: Log) -> Log:
        if log.sitting:  # another window got there first
            return log
        for number in {turn.sitting for turn in log.turns if turn.step is Step.QUIZ}:
            log = recording.step_ended(log, number, Step.QUIZ)  # or it would hold its items back
        picks = picking.due(log, today, AMNESTY_A_DAY) if forgiven else picking.warm_up(log, today)
        sitting = Sitting(log.next_sitting, today, Step.WARM_UP)
        return course.planned(log.with_sitting(sitting), picks, sitting.number, Step.WARM_UP)

    course.save(begin)
    sitting = course.log.sitting
    assert sitting
    return sitting


async def _finish_earlier_sitting(course: Course) -> None:
    """Of a sitting left on another day, only an unanswered pass question is still worth asking."""
    log = course.log
    if log.sitting is None or log.sitting.day >= course.desk.today:
        return
    if any(recording.proves(turn) and turn.answer is None for turn in log.turns):
        course.desk.say(
            f"First, the check on **{log.sitting.unit}**, left open on {log.sitting.day}."
        )
        await _check(course, log.sitting)
        course.desk.say("Now for today's sitting.")
    else:
        _end(course, log.sitting, log.sitting.step)


def _end(course: Course, sitting: Sitting, step: Step, then: Sitting | None = None) -> None:
    def end(log: Log) -> Log:
        log = recording.step_ended(log, sitting.number, step)
        # Another window may have moved on already.
        current = log.sitting and (log.sitting.number, log.sitting.step) == (sitting.number, step)
        return log.with_sitting(then) if current else log

    course.save(end)


async def _warm_up(course: Course, sitting: Sitting) -> str:
    """Returns why it was skipped, if it was."""
    desk, planned = course.desk, bool(standing.covered(course.log) or course.log.items)
    await steps.ask_step(course, sitting.number, Step.WARM_UP, lesson.preparation(course, sitting))
    offered = {turn.item for turn in course.log.turns}
    while not course.skip_check and _answered(course, sitting, Step.WARM_UP):
        more = [p for p in picking.due(course.log, desk.today, 99) if p.item not in offered]
        if not more or not await desk.choose(
            f"{counted(len(more), 'more item')} due. Go on reviewing?",
            ("No, on to the lesson", "Yes, review"),
        ):
            break
        batch = more[: picking.WARM_UP_MOST]
        offered |= {pick.item for pick in batch}
        course.save(lambda log: course.planned(log, batch, sitting.number, Step.WARM_UP))  # noqa: B023
        await steps.ask_step(course, sitting.number, Step.WARM_UP)
    why = "no question was answered" if planned else "nothing to recall yet"
    why = "" if _answered(course, sitting, Step.WARM_UP) else why
    _end(course, sitting, Step.WARM_UP, then=replace(sitting, step=Step.LESSON))
    return why


def _answered(course: Course, sitting: Sitting, step: Step) -> bool:
    return any((t.sitting, t.step) == (sitting.number, step) and t.answer for t in course.log.turns)


async def _check(course: Course, sitting: Sitting) -> str:
    """Returns why it was skipped, if it was."""
    desk = course.desk
    task = [] if course.index else [lesson.task_job(course, sitting.unit)]
    await steps.ask_step(course, sitting.number, Step.CHECK, task)
    answered = _answered(course, sitting, Step.CHECK)
    proof = next(
        (t for t in course.log.turns if t.sitting == sitting.number and recording.proves(t)), None
    )
    unit = course.log.unit(sitting.unit, proof.question if proof else None)
    if not answered:
        course.save(lambda log: recording.noted(log, sitting.number, sitting.day, "check skipped"))
    _end(course, sitting, Step.CHECK)
    if unit is None:
        return "" if answered else "the unit is no longer in the syllabus"
    if unit.mark is Mark.PASSED:
        desk.say(f"✓ Unit {unit}: passed.")
        return "" if answered else "you marked the unit done"
    if proof is None or proof.answer is None:
        why = (
            "a unit is passed by answering its question, since hearing an idea is not recalling it"
        )
    elif proof.awaits_grade:
        why = "your answer is graded next time"
    else:
        why = "a pass needs every criterion, unaided. Next time we take another angle"
    desk.say(f"◐ Unit {unit} stays open: {why}.")
    return "" if answered else "at your request"


async def _wrap_up(course: Course, sitting: Sitting) -> None:
    desk = course.desk
    desk.say(f"**Next time:** {standing.preview(course.log, desk.today)}")
    if (unit := course.log.unit(sitting.unit)) and (source := web_facts.to_read(course, unit)):
        desk.say(f"**To read:** {source.citation}")
    if lines := course.key_lines(sitting.unit):
        desk.say(
            f"**To try, in 15 minutes or less:** write down this unit's main points from memory, "
            f"then compare them with {lines[0].citation}."
        )
        return
    try:
        if task := await desk.wait(
            "Setting a hands-on task", lesson.task_job(course, sitting.unit)
        ):
            desk.say(f"**To try, in 15 minutes or less:** {task}")
    except ModelError:
        desk.say("There is no hands-on task today: the model could not write one.")


async def _after_the_last_unit(course: Course, sitting: Sitting) -> str:
    _end(course, sitting, Step.LESSON)
    choice = await course.desk.choose(
        "You have passed every unit. What now?",
        ("Stop here", "Review with a quiz", "Extend the syllabus"),
    )
    if choice == 1:
        return await quiz.quiz(course)
    if choice == 2:
        await syllabus.extend(course)
        course.desk.say(f"**Next time:** {standing.preview(course.log, course.desk.today)}")
    return _summary(course, sitting)


def _summary(course: Course, sitting: Sitting) -> str:
    status = standing.status(course.topic.slug, course.log, course.desk.today)
    row = recording.row(course.log, sitting.number, sitting.day)
    return (
        f"Sitting {sitting.number}: warm-up {row.warm_up}, check {row.check}; "
        f"{status.units_done} of {status.units_total} units passed. Your log: {course.topic.path}"
    )
