"""Putting an exam's questions, up a staircase or all in order. Every answer is kept as it comes."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from tutor.agents.ahead import Job
from tutor.core import staircase
from tutor.core.course.units import Origin, Step, Turn
from tutor.core.events import Graded
from tutor.core.formats.attempts import Answer, marks
from tutor.core.formats.exams import MULTIPLE_CHOICE, BankEntry, Exam
from tutor.core.formats.history import TWICE
from tutor.core.formats.pending import LevelRun, Pending
from tutor.core.grading import Confidence, Grade
from tutor.core.reply import Command, Reply
from tutor.flows.session.desk import Desk
from tutor.flows.turn import ask, dispute
from tutor.flows.turn.choice_sheet import ChoiceSheet
from tutor.flows.turn.pending_sheet import PendingSheet
from tutor.flows.turn.sheet import Sheet, Then
from tutor.judges.choice import NO_OPTION, option_index
from tutor.store.exams import LevelTopic

UNKNOWN = "I don't know"


class RunSheet(PendingSheet):
    """The `LevelRun` in `pending.json`. A graded turn leaves the file, and joins its answers.

    While a question waits, another window may end this run and begin the next in the same file.
    The sheet then reads as empty and writes nothing, so that no answer joins the wrong run.
    """

    def __init__(self, desk: Desk, topic: LevelTopic, exam: Exam, run_id: str) -> None:
        super().__init__(desk, topic)
        self.exam = exam
        self._topic = topic
        self._run_id = run_id

    def _is_own(self, pending: Pending) -> bool:
        return pending.level_run is not None and pending.level_run.id == self._run_id

    @property
    def pending(self) -> Pending:
        pending = super().pending
        return pending if self._is_own(pending) else Pending()

    def save(self, change: Callable[[Pending], Pending]) -> bool:
        return super().save(lambda pending: change(pending) if self._is_own(pending) else pending)

    @property
    def answers(self) -> list[Answer]:
        run = self.pending.level_run
        return self._answers_in(run) if run else []

    def _answers_in(self, run: LevelRun) -> list[Answer]:
        """Without those whose question has been edited since, which is therefore asked again."""
        answers = []
        for kept in run.answers:
            item = self._item(str(kept.index), kept.question)
            if item and (answer := Answer.from_run(kept, item)):
                answers.append(answer)
        return answers

    def _item(self, index: str, text: str) -> BankEntry | None:
        """The question with that text: at that place in the bank, unless it has been moved."""
        with_text = [item for item in self.exam.items if item.exercise.text == text]
        for item in with_text:
            if str(item.index) == index:
                return item
        return with_text[0] if with_text else None

    @property
    def _ungraded(self) -> list[Turn]:
        return [turn for turn in self.pending.turns if turn.awaits_grade]

    # Asking

    async def ask_all(self, *, adaptive: bool) -> bool:
        """Ask what is left of the run. False if an answer still awaits its grade at the end."""
        await ask.grade_leftovers(self, self.pending.turns)
        self._clear([turn for turn in self.pending.turns if turn.verdict])
        asked_before = self._topic.asked()
        while run := self.pending.level_run:  # another window may end it
            item = self._next_item(adaptive, asked_before)
            if item is None:
                break
            number = len(self.answers) + len(self._ungraded) + 1
            if adaptive:
                self.desk.heading(f"Question {number} · {item.thread}")
            else:
                self.desk.heading(f"Question {number} of {len(self.exam.items)}")
            await self._ask(item, f"{run.id}q{item.index}")
        return not self._ungraded

    def _next_item(self, adaptive: bool, asked_before: list[int]) -> BankEntry | None:
        exam = self.exam
        hits = {answer.item.index: answer.hit for answer in self.answers}
        if adaptive:
            coming = [staircase.next_item(exam, name, hits, asked_before) for name in exam.threads]
        else:
            coming = [item for item in exam.items if item.index not in hits]
        # An ungraded answer is no miss, so its thread waits for the grade.
        waiting = [self._item(turn.item, turn.asked.text) for turn in self._ungraded]
        return next((item for item in coming if item and item not in waiting), None)

    async def _ask(self, item: BankEntry, turn_id: str) -> None:
        turn = Turn(turn_id, 0, Step.QUIZ, Origin.ITEM, item.thread, str(item.index), item.exercise)
        sheet: Sheet = self
        if item.type == MULTIPLE_CHOICE:
            sheet = _RunChoiceSheet(self, item, turn)
        else:
            self.save(lambda pending: pending if pending.turn(turn_id) else pending.with_turn(turn))
        if not await ask.put(sheet, turn):
            # A skip or another window has stored an answer, and the staircase needs its grade.
            await ask.tag_and_grade(sheet, turn_id)

    async def aside(self, reply: Reply, turn: Turn) -> Then | None:
        if reply.command is Command.SKIP:
            self.keep_answer(_given_up(turn, UNKNOWN, self.desk))
            return Then.MOVE_ON
        if reply.slashed and reply.command in (Command.HINT, *dispute.OBJECTIONS):
            self.desk.say("A level is measured unaided, and its grades aren't changed.")
            return Then.ASK_AGAIN
        return None

    # Grading

    def grading(self, turn: Turn) -> Job[Grade]:
        """Not by degrees: an attempt stores one mark for each line of the rubric, and no more."""
        return ask.judging(self.desk, turn)

    async def record(self, turn: Turn, grade: Grade) -> bool:
        item = self._item(turn.item, turn.asked.text)
        if item is None:
            ask.remember(self, turn, "its question is gone")
            self.drop(turn)
            return True

        sure = turn.confidence is Confidence.SURE
        answer = Answer(item, text=turn.full_answer, met=marks(grade), sure=sure)
        if self.add(answer, turn, grade):
            return True
        history = self.records.records(naming=turn.id)
        if not any(record.turn.answer == turn.answer for record in history):
            ask.remember(self, turn, TWICE)
        self.drop(turn)
        return False

    def add(self, answer: Answer, turn: Turn, grade: Grade) -> bool:
        """Put an answer in its turn's place. False if it has one already, or the run has ended."""
        added = False
        graded = replace(turn, verdict=grade.verdict)

        def with_answer(pending: Pending) -> Pending:
            nonlocal added
            run = pending.level_run
            if run is None or any(other.item == answer.item for other in self._answers_in(run)):
                added = False
                return pending
            added = True
            answers = [*run.answers, answer.for_run()]
            # Only the turn has the answer's day, so it stays until the history has it too.
            return replace(pending.with_turn(graded), run=structs.replace(run, answers=answers))

        self.save(with_answer)
        if added:
            self.desk.learner.tell(Graded(turn.id, grade.verdict, ()))  # criteria wait for the end
            self._clear([graded])
        return added

    def _clear(self, graded: list[Turn]) -> None:
        """Take graded turns out of the file, which puts them in the history."""
        self._topic.update_pending(lambda pending: pending.without(graded))

    # Ending

    def name_attempt(self, free_name: str) -> str:
        """The name of the run's attempt: the one that it has, or else this. Empty if it is over."""

        def named(pending: Pending) -> Pending:
            run = pending.level_run
            if run is None or run.name or not self._is_own(pending):
                return pending
            return replace(pending, run=structs.replace(run, name=free_name))

        self._topic.update_pending(named)
        run = self.pending.level_run
        return run.name if run else ""

    def end(self) -> None:
        """Clear the run. What another window has answered meanwhile goes into the history."""
        self._topic.clear_pending(TWICE, only_if=self._is_own)


class _RunChoiceSheet(ChoiceSheet):
    """One multiple-choice question of a run."""

    def __init__(self, run: RunSheet, item: BankEntry, turn: Turn) -> None:
        super().__init__(run.desk, turn)
        self._run = run
        self._item = item

    async def aside(self, reply: Reply, turn: Turn) -> Then | None:
        if reply.command is Command.SKIP:
            self.keep_answer(_given_up(turn, NO_OPTION, self.desk))
            return Then.MOVE_ON
        return None

    async def record(self, turn: Turn, grade: Grade) -> bool:
        chosen = option_index(self._item.exercise, turn.full_answer)
        answer = Answer(self._item, chosen, sure=turn.confidence is Confidence.SURE)
        self._run.add(answer, turn, grade)
        return True  # if another window was first, no words of the learner's are lost


def _given_up(turn: Turn, answer: str, desk: Desk) -> Turn:
    """A skipped question is a miss here, so it is stored as if the learner hadn't known."""
    return replace(turn, answer=answer, answered=desk.today, confidence=Confidence.UNTAGGED)
