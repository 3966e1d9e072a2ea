"""The life of a question. Every mode asks every kind of exercise in this one way.

A `Turn` is one exercise on its way to a grade. Two collaborators supply all that varies. The mode's
`Sheet` knows where the turn is kept and what a grade changes there: a log, a source's boxes, a
level run, a flash card. The `Judge` of the exercise's kind knows how to read an answer and how to
grade it. This file owns the order of the steps:

    asked -> stored -> tagged -> graded -> (disputed)

Asked. The mode puts the turn on its sheet and calls `put`. The ask carries the turn's id, so a run
that resumes asks the same question under the same id. Not every reply is an answer. The sheet is
first to see it, for commands of its own such as `/hint`. `/skip` drops the turn and records
nothing. A question for the tutor gets a reply that gives nothing away. What the judge can't read as
its kind is refused with the reason. `/run` tries a program, and grades nothing. After each of these
but a skip, the question is asked again.

Stored. An answer is on disk before any model sees it, so no crash or outage loses it. If two
windows answer one question, the first answer counts and the second goes into the history. Multiple
choice is marked at once by code, so its sheets write the answer together with its grade.

Tagged. If both the sheet and the judge want to know how sure the learner is, and no tag came with
the answer, they are asked. Grading may begin meanwhile, but nothing of it shows until the tag is
stored: a tag given after the verdict would be worthless.

Graded. The judge says which criteria are met, and code derives the verdict from them. When a grade
is too close to call, the learner is asked once to say more, and both replies are graded together.
A miss then gets its feedback, which can't change the verdict, and the sheet applies the grade and
tells the learner. If the grader's model fails, the turn is `ungraded` and stays on the sheet, where
`grade_leftovers` finds it in the next run.

Disputed. A grade can be challenged afterwards, at another question or in chat. `dispute.py` has the
stored answer graded again, lets the learner overrule the grade, or withdraws the question, and the
sheet repairs what the old grade did.

The sheet is the state, never a variable here. The turn is read back from it after it is stored and
after it is tagged, because another window may have moved it on, and because a later run must be
able to pick it up at either point.
"""

from collections.abc import Sequence
from dataclasses import replace

from tutor.agents.ahead import Job, certain
from tutor.core.course.units import RETRY_SUFFIX, Origin, ReviewItem, Turn
from tutor.core.events import Ask, Error, Graded
from tutor.core.exercise import PREDICT, PROGRAM, Exercise
from tutor.core.formats.history import TWICE, Record, is_a_verdict
from tutor.core.grading import MAX_ANSWER_BYTES, Confidence, Grade, Submission, Verdict, too_long
from tutor.core.language.answers import TAGS
from tutor.core.markup import as_written, fenced, quoted
from tutor.core.reply import Command, Reply
from tutor.flows.session.desk import Desk
from tutor.flows.turn.sheet import Sheet, Then
from tutor.judges import judge_of
from tutor.judges.code.program import program_in
from tutor.judges.code.trial import try_out
from tutor.judges.judge import Given, QuestionBack, Unreadable
from tutor.judges.rubric.judge import RubricJudge
from tutor.store.files import StoreError

# Why an answer in the history has no grade.
TOO_LONG = "too long"
DROPPED = "dropped"
UNJUDGED = "could not be judged"


async def put(sheet: Sheet, turn: Turn) -> bool:
    """Ask a question that is on the sheet, and see it through to its grade.

    False if no answer was taken: it was skipped, or another window answered first.
    """
    answered = await _take_answer(sheet, turn)
    if answered is None or not _store_answer(sheet, answered):
        return False
    await tag_and_grade(sheet, turn.id)
    return True


async def tag_and_grade(sheet: Sheet, turn_id: str) -> bool:
    """Take a stored answer through the steps that it lacks. False if it still awaits its grade."""
    turn = sheet.stored(turn_id)
    if turn and turn.awaits_grade and isinstance(judge_of(turn.asked), RubricJudge):
        await sheet.desk.team.grader.offer_download(Submission(turn.asked, turn.full_answer))
    if turn and turn.confidence is None:
        sheet.desk.meanwhile(certain(sheet.grading(turn)))
        confidence = await _ask_confidence(sheet.desk, turn)
        sheet.keep_tag(replace(turn, confidence=confidence))
        turn = sheet.stored(turn_id)
    if turn is None or not turn.awaits_grade:
        return True
    return await _grade(sheet, turn)


async def grade_leftovers(sheet: Sheet, turns: Sequence[Turn]) -> None:
    """Grade the answers that an earlier run stored but could not grade."""
    for turn in turns:
        # A kill may have come between a grade's write to the sheet and its write to the history.
        if turn.verdict and turn.counts and turn.question and turn.answer is not None:
            remember(sheet, turn, turn.verdict)

    for turn in turns:
        if not turn.awaits_grade:
            continue
        sheet.desk.say(
            f"Still to grade: {shown(turn.asked)}\n\nYou answered:\n\n{quoted(turn.answer or '')}"
        )
        if await tag_and_grade(sheet, turn.id):
            continue
        keep = await sheet.desk.confirm(
            "Keep that answer, to grade next time?", yes="Yes, keep it", no="No, drop it ungraded"
        )
        if not keep:
            remember(sheet, turn, DROPPED)
            sheet.drop(turn)


def shown(exercise: Exercise) -> str:
    """What the learner is asked, in Markdown."""
    text = as_written(exercise.text)
    if not exercise.code:
        return text
    code = fenced(exercise.code.strip("\n"), exercise.language)
    return f"{text}\n\n{code}"


def priming(desk: Desk, turn: Turn) -> Job[None]:
    """Work to do while the learner types: the grader reads the question."""

    async def run() -> None:
        if not turn.asked.is_computed:
            await desk.team.grader.prime(turn.asked)

    return Job(("prime", turn.id), run)


def judging(desk: Desk, turn: Turn, lesson: str = "") -> Job[Grade]:
    """The work of having an answer graded by the judge of its kind."""
    work = Submission(turn.asked, turn.full_answer)
    judge = judge_of(work.question)
    return Job((work, lesson), lambda: judge.grade(work, desk.team.grader, lesson))


def remember(sheet: Sheet, turn: Turn, outcome: str, before: ReviewItem | None = None) -> None:
    """Add an answer to the history, with its verdict or the reason why it has none."""
    if sheet.records is None:
        return
    dated = replace(turn, answered=turn.answered or sheet.desk.today)
    record = Record(dated, outcome, before)
    if is_a_verdict(outcome):
        sheet.records.add_grade(record)
    else:
        sheet.records.add_record(record)


# Asked


async def _take_answer(sheet: Sheet, turn: Turn) -> Turn | None:
    """The turn with the learner's answer, not yet stored; None if they move on without one."""
    desk, exercise = sheet.desk, turn.asked
    judge = judge_of(exercise)
    sent_before: set[str] = set()
    ask = _ask_for(sheet, turn)
    key = exercise.rubric[0] if exercise.is_computed else exercise.model_answer
    while True:
        reply = await desk.put(ask, key)
        then = await sheet.aside(reply, turn)
        if then is Then.MOVE_ON:
            return None
        if then is Then.ASK_AGAIN:
            continue
        if reply.command is Command.SKIP:
            sheet.drop(turn)
            desk.say("Skipped. Nothing is recorded for it.")
            return None
        if reply.command is Command.ASK and reply.argument:
            await sheet.explain(reply.argument, turn)
            continue
        if reply.command in (Command.RUN, Command.EDIT):
            desk.say(await _tried(desk, exercise, reply, ask.code or ""))
            continue
        if reply.slashed or reply.is_empty:
            desk.say(judge.how_to_answer(exercise))
            continue

        reading = judge.read(exercise, reply, repeated=reply.answer.strip() in sent_before)
        sent_before.add(reply.answer.strip())
        if isinstance(reading, Unreadable):
            desk.say(reading.reason)
        elif judge.needs_model and too_long(reply.text):
            _refuse_as_too_long(sheet, replace(turn, answer=reply.text))
        elif isinstance(reading, QuestionBack):
            await sheet.explain(reply.text, turn)
            desk.aside("If that was your answer and not a question, send it again.")
        else:
            wants_tag = sheet.asks_confidence and judge.wants_confidence and turn.counts
            asks_tag = wants_tag and not reply.gives_up
            return _with_answer(turn, reading, desk, asks_tag=asks_tag)


def _ask_for(sheet: Sheet, turn: Turn) -> Ask:
    exercise = turn.asked
    ask = Ask(turn.id, "answer", shown(exercise), exercise.options, exercise=exercise.kind)
    ask = replace(ask, language=exercise.language or None, refuses=sheet.refuses(turn))
    if exercise.kind != PROGRAM:
        return ask
    # A second try starts from the first.
    first = sheet.stored(turn.id.removesuffix(RETRY_SUFFIX))
    if turn.source is Origin.RETRY and first and first.answer:
        program = program_in(exercise, first.answer)
        if not isinstance(program, Unreadable):
            return replace(ask, code=program)
    return replace(ask, code=exercise.code)


async def _tried(desk: Desk, exercise: Exercise, reply: Reply, start: str) -> str:
    """What to say to `/run`, or to an `/edit` that no face has acted on."""
    if exercise.kind not in (PROGRAM, PREDICT):
        return f"This question takes no code. To answer `/{reply.command}`, put it in quotes."
    if reply.command is Command.EDIT and exercise.kind == PROGRAM:
        return "There is no editor here. Send your code as your reply."
    return await desk.wait("Running", lambda: try_out(exercise, reply.code.rstrip() or start))


def _with_answer(turn: Turn, given: Given, desk: Desk, *, asks_tag: bool) -> Turn:
    confidence = given.confidence
    if confidence is None and not asks_tag:
        confidence = Confidence.UNTAGGED  # None would mean that the tag is still to be asked for
    return replace(turn, answer=given.answer, answered=desk.today, confidence=confidence)


def _refuse_as_too_long(sheet: Sheet, turn: Turn) -> None:
    remember(sheet, turn, TOO_LONG)
    message = f"An answer can have {MAX_ANSWER_BYTES:,} bytes."
    if sheet.records is not None:
        place = sheet.desk.face.words(str(sheet.records.history), "your history")
        message += f" Yours is kept, ungraded, in {place}."
    sheet.desk.learner.tell(Error(f"{message} Give a shorter one."))


# Stored


def _store_answer(sheet: Sheet, turn: Turn) -> bool:
    """False if another window's answer was stored first."""
    try:
        if sheet.keep_answer(turn):
            return True
    except StoreError:
        sheet.desk.say(f"This answer is not saved, so copy it:\n\n{quoted(turn.answer or '')}")
        raise
    remember(sheet, turn, TWICE)
    sheet.desk.say("That question was answered in another window, and the first answer counts.")
    return False


# Tagged


async def _ask_confidence(desk: Desk, turn: Turn) -> Confidence:
    """The learner's tag. After two replies that name none, the answer goes untagged."""
    for text in ("How sure are you?", "Give one of these, or nothing to leave it untagged."):
        reply = await desk.ask("confidence", text, TAGS, f"{turn.id}-confidence")
        index = reply.pick(TAGS)
        if index is not None:
            return Confidence(TAGS[index])
        declines = reply.is_empty or reply.command is Command.SKIP
        if declines or reply.text.strip() == Confidence.UNTAGGED:
            break
    return Confidence.UNTAGGED


# Graded


async def _grade(sheet: Sheet, turn: Turn) -> bool:
    """Grade a stored answer and record the grade. False if it could not be graded."""
    desk = sheet.desk
    grade = await _judged(sheet, turn)
    if grade.unsure and not turn.follow_up and not turn.asked.is_computed:
        added = await _ask_follow_up(sheet, turn, grade)
        if added:
            turn = replace(turn, follow_up=added)
            sheet.keep_follow_up(turn)
            grade = await _judged(sheet, turn)

    if grade.verdict is Verdict.UNGRADED:
        desk.learner.tell(Graded(turn.id, grade.verdict, ()))
        outlook = "Your answer is kept, to be graded next time."
        if is_asked_again(turn):
            outlook = "That answer counts neither way."
        desk.learner.tell(Error(f"{grade.remark} {outlook}"))
        return False
    if grade.verdict is not Verdict.RIGHT:
        grade = await sheet.coached(turn, grade)
    if not await sheet.record(turn, grade):
        desk.say("That answer was graded in another window.")
    return True


def is_asked_again(turn: Turn) -> bool:
    """If it is left ungraded. A judge that needs no model would do no better another day."""
    return not judge_of(turn.asked).needs_model


async def _judged(sheet: Sheet, turn: Turn) -> Grade:
    job = sheet.grading(turn)
    if judge_of(turn.asked).needs_model or turn.asked.is_computed:
        return await sheet.desk.wait("Grading", job)
    return await job.run()


async def _ask_follow_up(sheet: Sheet, turn: Turn, grade: Grade) -> str:
    """What the learner adds to an answer that is too close to call; empty if they add nothing."""
    # The request is made of the question's own words, so it gives nothing away.
    parts = turn.asked.parts
    aim = "about what exactly you mean."
    if len(parts) > 1 and grade.weakest < len(parts):
        aim = f"on this part: {parts[grade.weakest]}"
    text = (
        f"I can't tell yet, and won't guess. Say a little more {aim} (`/skip` grades it as it is.)"
    )

    while True:
        ask = Ask(f"{turn.id}-follow-up", "answer", as_written(text), exercise=turn.asked.kind)
        reply = await sheet.desk.put(ask, turn.asked.model_answer)
        if reply.command is Command.SKIP or reply.gives_up:
            return ""
        if too_long(f"{turn.answer}\n{reply.text}"):
            remember(sheet, replace(turn, follow_up=reply.text), TOO_LONG)
            sheet.desk.say(f"With your answer that is over {MAX_ANSWER_BYTES:,} bytes. Be briefer.")
        elif not reply.slashed:
            return reply.answer
