"""Ask, store, tag, grade, record: the one way that an open question is handled, in every mode."""

from dataclasses import replace
from enum import Enum, auto
from typing import Protocol

from tutor.agents.ahead import Job
from tutor.core.commands import command
from tutor.core.course.units import ReviewItem, Turn
from tutor.core.events import Error, Graded
from tutor.core.formats.history import GRADES, Record
from tutor.core.grading import MAX_ANSWER_BYTES, Confidence, Grade, Verdict, too_long
from tutor.core.language.answers import TAGS, asks_back, gives_up, pick, split_tag
from tutor.core.language.text import likeness
from tutor.core.markup import quoted
from tutor.flows.session.desk import Desk
from tutor.store.files import StoreError
from tutor.store.records import Records

TWICE = "answered twice"


class Then(Enum):
    """What follows a reply that was no answer."""

    ASK_AGAIN = auto()
    MOVE_ON = auto()


class Sheet(Protocol):
    """The file that keeps a mode's open questions, and what a grade does there."""

    desk: Desk
    records: Records
    asks_confidence: bool

    def stored(self, turn_id: str) -> Turn | None: ...

    def keep_answer(self, turn: Turn) -> bool:
        """False if the question has an answer already."""

    def keep_tag(self, turn: Turn) -> None: ...

    def keep_follow_up(self, turn: Turn) -> None: ...

    def drop(self, turn: Turn) -> None:
        """Forget the turn, unless it has been answered elsewhere since it was read."""

    async def aside(self, reply: str, turn: Turn) -> Then | None:
        """Act on a command of the mode's own; None if the reply is none."""

    async def explain(self, message: str, turn: Turn) -> None:
        """Reply to a question of the learner's, giving nothing away."""

    def grading(self, turn: Turn) -> Job[Grade]: ...

    async def record(self, turn: Turn, grade: Grade) -> bool:
        """Apply the grade and tell the learner; False if another window got there first."""


async def put(sheet: Sheet, turn: Turn) -> None:
    """Put a stored question to the learner, and see it through to its grade."""
    if await take_answer(sheet, turn):
        await tag_and_grade(sheet, turn.id)


def priming(desk: Desk, turn: Turn) -> Job[None]:
    """The grader reads the question while the learner types."""
    return Job(("prime", turn.id), lambda: desk.team.grader.prober.prime(turn.asked))


async def grade_leftovers(sheet: Sheet, turns: list[Turn]) -> None:
    """Grade the answers that an earlier run stored but could not grade."""
    for turn in turns:
        # A kill may have kept it from the history.
        if turn.verdict and turn.question and turn.answer is not None:
            remember(sheet, turn, turn.verdict)
    for turn in (turn for turn in turns if turn.awaits_grade):
        sheet.desk.say(
            f"Still to grade: {turn.asked.text}\n\nYou answered:\n\n{quoted(turn.answer or '')}"
        )
        if not await tag_and_grade(sheet, turn.id) and await sheet.desk.choose(
            "Keep that answer, to grade next time?", ("Yes, keep it", "No, drop it ungraded")
        ):
            remember(sheet, turn, "dropped")
            sheet.drop(turn)


def remember(sheet: Sheet, turn: Turn, outcome: str, before: ReviewItem | None = None) -> None:
    dated = replace(turn, answered=turn.answered or sheet.desk.today)
    add = sheet.records.add_grade if outcome in GRADES else sheet.records.add_record
    add(Record(dated, outcome, before))


async def take_answer(sheet: Sheet, turn: Turn) -> bool:
    """Ask until the learner answers or skips, and say whether an answer was stored."""
    desk, key, asked = sheet.desk, turn.asked.model_answer, ""
    while True:
        reply = await desk.ask_text("answer", turn.asked.text, ask_id=turn.id)
        name, argument = command(reply)
        if then := await sheet.aside(reply, turn):
            if then is Then.MOVE_ON:
                return False
        elif name == "skip":
            sheet.drop(turn)
            desk.say("Skipped. Nothing is recorded for it.")
            return False
        elif name == "ask" and argument:
            await sheet.explain(argument, turn)
        elif name or not reply.strip():
            desk.say("Type your answer, or `I don't know`, `/skip` or `/help`.")
        elif too_long(reply):
            remember(sheet, replace(turn, answer=reply), "too long")
            limit = f"An answer can have {MAX_ANSWER_BYTES:,} bytes. Yours is kept, ungraded, in"
            desk.learner.tell(Error(f"{limit} {sheet.records.history}. Give a shorter one."))
        elif asks_back(reply, key) and reply != asked and likeness(reply, turn.asked.text) < 0.9:
            await sheet.explain(asked := reply, turn)
            desk.say("*If that was your answer and not a question, send it again.*")
        else:
            return _store_answer(sheet, turn, reply)


def _store_answer(sheet: Sheet, turn: Turn, reply: str) -> bool:
    answer, tag = split_tag(reply)
    if not tag and (not sheet.asks_confidence or gives_up(answer, turn.asked.model_answer)):
        tag = Confidence.UNTAGGED
    answered = replace(turn, answer=answer, answered=sheet.desk.today, confidence=tag)
    try:
        if sheet.keep_answer(answered):
            return True
    except StoreError:
        sheet.desk.say(f"This answer is not saved, so copy it:\n\n{quoted(answer)}")
        raise
    remember(sheet, answered, TWICE)
    sheet.desk.say("That question was answered in another window, and the first answer counts.")
    return False


async def tag_and_grade(sheet: Sheet, turn_id: str) -> bool:
    """Say whether the answer now has a grade. Nothing of it shows before the tag is in."""
    turn = sheet.stored(turn_id)
    if turn and turn.confidence is None:
        sheet.desk.meanwhile(sheet.grading(turn))
        sheet.keep_tag(replace(turn, confidence=await _ask_confidence(sheet.desk, turn)))
        turn = sheet.stored(turn_id)
    return turn is None or not turn.awaits_grade or await _grade(sheet, turn)


async def _ask_confidence(desk: Desk, turn: Turn) -> Confidence:
    for text in ("How sure are you?", "Give one of these, or nothing to leave it untagged."):
        reply = await desk.ask_text("confidence", text, TAGS, f"{turn.id}-confidence")
        if (index := pick(reply, TAGS)) is not None:
            return Confidence(TAGS[index])
        if reply.strip() in ("", "/skip", Confidence.UNTAGGED):
            break
    return Confidence.UNTAGGED


async def _grade(sheet: Sheet, turn: Turn) -> bool:
    desk = sheet.desk
    grade = await desk.wait("Grading", sheet.grading(turn))
    if grade.unsure and not turn.follow_up and (added := await _probe(sheet, turn, grade)):
        sheet.keep_follow_up(turn := replace(turn, follow_up=added))
        grade = await desk.wait("Grading", sheet.grading(turn))
    if grade.verdict is Verdict.UNGRADED:
        desk.learner.tell(Graded(turn.id, grade.verdict, ()))
        desk.learner.tell(Error(f"{grade.remark} Your answer is kept, to be graded next time."))
        return False
    if not await sheet.record(turn, grade):
        desk.say("That answer was graded in another window.")
    return True


async def _probe(sheet: Sheet, turn: Turn, grade: Grade) -> str:
    """One follow-up in place of a guess. Made of the question's words, it leaks nothing."""
    parts = turn.asked.parts
    weakest = parts[grade.weakest :][:1] if parts[1:] else []
    aim = f"on this part: {weakest[0]}" if weakest else "about what exactly you mean."
    text = (
        f"I can't tell yet, and won't guess. Say a little more {aim} (`/skip` grades it as it is.)"
    )
    while True:
        reply = await sheet.desk.ask_text("answer", text, ask_id=f"{turn.id}-follow-up")
        name = command(reply)[0]
        if name == "skip" or gives_up(reply, turn.asked.model_answer):
            return ""
        if too_long(f"{turn.answer}\n{reply}"):
            remember(sheet, replace(turn, follow_up=reply), "too long")
            sheet.desk.say(f"With your answer that is over {MAX_ANSWER_BYTES:,} bytes. Be briefer.")
        elif not name:
            return split_tag(reply)[0]
