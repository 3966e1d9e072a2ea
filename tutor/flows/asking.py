"""Ask, store, tag, grade, record: the one way that any question is handled."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tutor.core import picking, recording
from tutor.core.course import Step, Turn
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error
from tutor.core.grading import MAX_ANSWER_BYTES, Confidence, too_long
from tutor.core.log.log import Log
from tutor.core.phrases import Wish
from tutor.core.replies import TAGS, asks_back, gives_up, pick, split_tag
from tutor.core.text import likeness, quoted
from tutor.flows import chat, disputing, marking, questions, rewording
from tutor.flows.ahead import Job
from tutor.flows.course import Course
from tutor.flows.desk import command
from tutor.store.files import StoreError


async def ask_step(
    course: Course, sitting: int, step: Step, later: Sequence[Job[Any]] = ()
) -> None:
    """Go through a step's open questions; `later` is work to do ahead once they are written."""
    while not (course.skip_check and step is not Step.QUIZ):
        turns = [t for t in course.log.turns if (t.sitting, t.step) == (sitting, step)]
        if not (waiting := [turn for turn in turns if turn.answer is None]):
            return
        waiting.sort(key=lambda turn: not recording.proves(turn))
        if turn := await _ready(course, waiting[0]):
            coming = filter(None, (preparation(course, t) for t in waiting[1:]))
            await course.desk.meanwhile(marking.priming(course, turn), *coming, *later)
            heading = f"**{step.capitalize()} {len(turns) - len(waiting) + 1} of {len(turns)}**"
            course.desk.say(heading)
            if await _take_answer(course, turn):
                await _tag_and_grade(course, turn.id)


def preparation(course: Course, turn: Turn) -> Job[Any] | None:
    job = questions.turn_job(course, turn)
    if not job and turn.question and rewording.is_review(course.log, turn):
        return rewording.job(course, turn.question)
    return job


async def grade_leftovers(course: Course) -> None:
    """Grade the answers that an earlier run stored but could not grade."""
    for turn in course.log.turns:
        if not turn.awaits_grade:
            continue
        course.desk.say(
            f"Still to grade: {turn.asked.text}\n\nYou answered:\n\n{quoted(turn.answer or '')}"
        )
        if not await _tag_and_grade(course, turn.id) and await course.desk.choose(
            "Keep that answer, to grade next time?", ("Yes, keep it", "No, drop it ungraded")
        ):
            marking.remember(course, turn, "dropped")
            _drop(course, turn)
    course.save(recording.without_strays)


async def _ready(course: Course, turn: Turn) -> Turn | None:
    """The turn with its question, as the log now has it; None if it can't be asked."""
    try:
        if picking.refreshed(course.log, turn):
            await questions.write_turn_question(course, turn)
    except ModelDownError:
        raise  # the question stays open for the next run
    except ModelError as error:
        course.desk.learner.tell(
            Error(f"One question is skipped: it could not be written. {error}")
        )
        _drop(course, turn)
        return None

    turn = course.log.turn(turn.id) or turn
    known = picking.refreshed(course.log, turn)
    wording = ""
    if known and known.question and rewording.is_review(course.log, known):
        wording = await rewording.wording_for(course, known.question)

    def refresh(log: Log) -> Log:
        if (stored := log.turn(turn.id)) is None or stored.answer is not None:
            return log
        current = picking.refreshed(log, stored)
        if not current or not current.question:
            return log.without_turns([stored])
        if known and known.question == current.question:
            current = replace(current, wording=current.wording or wording)
        return log.with_turn(current)

    course.save(refresh)
    stored = course.log.turn(turn.id)
    return stored if stored and stored.answer is None else None


def _drop(course: Course, turn: Turn) -> None:
    course.save(lambda log: log.without_turns([turn]))


async def _take_answer(course: Course, turn: Turn) -> bool:
    """Ask until the learner answers or skips, and say whether an answer was stored."""
    desk, key, asked = course.desk, turn.asked.model_answer, ""
    while True:
        reply = await desk.ask("answer", turn.asked.text, ask_id=turn.id)
        name, argument = command(reply)
        if name == "skip":
            course.save(lambda log: recording.skipped(log, turn))
            desk.say("Skipped. Nothing is recorded for it.")
            return False
        if Wish.SKIP_CHECK.said(reply) and turn.step is not Step.QUIZ:
            course.skip_check = True
            return False
        if await disputing.heard(course, reply, turn):
            return False  # it may have changed what there is to ask
        if name == "hint":
            await _hint(course, turn)
        elif name == "strict" or Wish.STRICT.said(reply):
            course.set_strict(argument.casefold() != "off")
        elif name == "ask" and argument:
            await chat.answer(course, argument, turn.unit, turn)
        elif name or not reply.strip():
            desk.say("Type your answer, or `I don't know`, `/hint`, `/skip` or `/help`.")
        elif too_long(reply):
            marking.remember(course, replace(turn, answer=reply), "too long")
            limit = f"An answer can have {MAX_ANSWER_BYTES:,} bytes. Yours is kept, ungraded, in"
            desk.learner.tell(Error(f"{limit} {course.topic.history}. Give a shorter one."))
        elif asks_back(reply, key) and reply != asked and likeness(reply, turn.asked.text) < 0.9:
            await chat.answer(course, asked := reply, turn.unit, turn)
            desk.say("*If that was your answer and not a question, send it again.*")
        else:
            return _store_answer(course, turn, reply)


async def _hint(course: Course, turn: Turn) -> None:
    try:
        hint = await chat.hint(course, turn)
    except ModelError as error:
        course.desk.learner.tell(Error(str(error)))
        return
    course.save(lambda log: log.with_turn(replace(log.turn(turn.id) or turn, hinted=True)))
    course.desk.say(f"Hint: {hint}\n\n*A hinted answer earns no pass.*")


def _store_answer(course: Course, turn: Turn, reply: str) -> bool:
    answer, tag = split_tag(reply)
    if not tag and gives_up(answer, turn.asked.model_answer):
        tag = Confidence.UNTAGGED
    answered = replace(turn, answer=answer, answered=course.desk.today, confidence=tag)

    def store(log: Log) -> Log:
        if marking.has_answer(course, log, turn):
            return log
        stored = log.turn(turn.id)
        return log.with_turn(replace(answered, hinted=bool(stored and stored.hinted)))

    try:
        if course.save(store):
            return True
    except StoreError:
        course.desk.say(f"This answer is not saved, so copy it:\n\n{quoted(answer)}")
        raise
    marking.remember(course, answered, "answered twice")
    course.desk.say("That question was answered in another window, and the first answer counts.")
    return False


async def _tag_and_grade(course: Course, turn_id: str) -> bool:
    """Say whether the answer now has a grade. Nothing of it shows before the tag is in."""
    turn = course.log.turn(turn_id)
    if turn and turn.confidence is None:
        await course.desk.meanwhile(marking.grading(course, turn))
        tagged = replace(turn, confidence=await _ask_confidence(course, turn))

        def store(log: Log) -> Log:
            log = marking.restored(course, log, tagged)
            if (stored := log.turn(turn_id)) is None or stored.confidence:
                return log
            return log.with_turn(replace(stored, confidence=tagged.confidence))

        course.save(store)
        turn = course.log.turn(turn_id)
    return turn is None or not turn.awaits_grade or await marking.mark(course, turn)


async def _ask_confidence(course: Course, turn: Turn) -> Confidence:
    for text in ("How sure are you?", "Give one of these, or nothing to leave it untagged."):
        reply = await course.desk.ask("confidence", text, TAGS, f"{turn.id}-confidence")
        if (index := pick(reply, TAGS)) is not None:
            return Confidence(TAGS[index])
        if reply.strip() in ("", "/skip", Confidence.UNTAGGED):
            break
    return Confidence.UNTAGGED
