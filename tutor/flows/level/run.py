"""Putting an exam's questions, up a staircase or all in order. Every answer is kept as it comes."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from tutor.agents.ahead import Job
from tutor.core import staircase
from tutor.core.course.units import Origin, Step, Turn
from tutor.core.events import Graded
from tutor.core.formats.attempts import Answer
from tutor.core.formats.exams import CHOICE, BankEntry, Exam
from tutor.core.formats.pending import Pending
from tutor.core.grading import Confidence, Grade, Submission
from tutor.core.reply import Command, Reply
from tutor.flows.session.desk import Desk
from tutor.flows.turn import ask, dispute
from tutor.flows.turn.choosing import Choice, choice
from tutor.flows.turn.pending_sheet import PendingSheet
from tutor.flows.turn.sheet import Then
from tutor.store.exams import LevelTopic

UNKNOWN = "I don't know"


class Run(PendingSheet):
    """Its state is `run` in `pending.json`, where answers go by their question's text."""

    def __init__(self, desk: Desk, topic: LevelTopic, exam: Exam) -> None:
        super().__init__(desk, topic)
        self._topic, self.exam = topic, exam

    @property
    def answers(self) -> list[Answer]:
        return self._answers(self.pending)

    def _answers(self, pending: Pending) -> list[Answer]:
        found = []
        for row in pending.run.get("answers", []):
            if item := self._item(row.get("i"), row.get("q")):
                with suppress(ValueError):  # edited meanwhile, it is asked again
                    picked = row.get("picked")
                    chosen = None if picked is None else item.options.index(picked)
                    found.append(
                        Answer.from_json(row | {"i": item.index, "chosen": chosen}, self.exam)
                    )
        return found

    def _item(self, index: object, text: object) -> BankEntry | None:
        """The question with that text: at that place in the bank, unless it has been moved."""
        same = (item for item in self.exam.items if item.q == text)
        return min(same, key=lambda item: str(item.index) != str(index), default=None)

    async def ask_all(self, *, adaptive: bool) -> bool:
        """Say whether the run is complete; it isn't while an answer awaits its grade."""
        await ask.grade_leftovers(self, list(self.pending.turns))
        asked = self._topic.asked()
        while (run := self.pending.run.get("id")) and (item := self._next(adaptive, asked)):
            number = len(self.answers) + sum(turn.awaits_grade for turn in self.pending.turns) + 1
            about = f" · {item.thread}" if adaptive else f" of {len(self.exam.items)}"
            self.desk.say(f"**Question {number}{about}**")
            await (self._choose if item.type == CHOICE else self._write)(
                item, f"{run}q{item.index}"
            )
        return not any(turn.awaits_grade for turn in self.pending.turns)

    def _next(self, adaptive: bool, asked: list[int]) -> BankEntry | None:
        hits = {answer.item.index: answer.hit for answer in self.answers}
        ungraded = {self._item(t.item, t.asked.text) for t in self.pending.turns if t.awaits_grade}
        coming = (
            (staircase.next_item(self.exam, thread, hits, asked) for thread in self.exam.threads)
            if adaptive
            else (item for item in self.exam.items if item.index not in hits)
        )
        return next((item for item in coming if item and item not in ungraded), None)

    async def _choose(self, item: BankEntry, ask_id: str) -> None:
        chosen = await choice(self.desk, item.q, item.options, ask_id) or Choice(None)
        answer = Answer(item, chosen.option, sure=chosen.tag is Confidence.SURE)
        if self._keep(answer):
            self.desk.learner.tell(Graded(ask_id, answer.grade.verdict, ()))

    async def _write(self, item: BankEntry, ask_id: str) -> None:
        turn = Turn(ask_id, 0, Step.QUIZ, Origin.ITEM, item.thread, str(item.index), item.question)
        self.save(lambda pending: pending if pending.turn(ask_id) else pending.with_turn(turn))
        if not await ask.put(self, turn):
            await ask.tag_and_grade(self, ask_id)

    async def aside(self, reply: Reply, turn: Turn) -> Then | None:
        if reply.command is Command.SKIP:
            given = replace(turn, answer=UNKNOWN, answered=self.desk.today)
            self.keep_answer(replace(given, confidence=Confidence.UNTAGGED))
            return Then.MOVE_ON
        if reply.slashed and reply.command in (Command.HINT, *dispute.OBJECTIONS):
            self.desk.say("A level is measured unaided, and its grades aren't changed.")
            return Then.ASK_AGAIN
        return None

    def grading(self, turn: Turn) -> Job[Grade]:
        """An attempt stores one mark for each line of the rubric, so none is added."""
        work = Submission(turn.asked, turn.full_answer)
        return Job(work, lambda: self.desk.team.grader.grade(work))

    async def record(self, turn: Turn, grade: Grade) -> bool:
        if (item := self._item(turn.item, turn.asked.text)) is None:
            ask.remember(self, turn, "its question is gone")
            self.drop(turn)
            return True
        sure = turn.confidence is Confidence.SURE
        if kept := self._keep(Answer(item, None, turn.full_answer, met(grade), sure), turn):
            self.desk.learner.tell(Graded(turn.id, grade.verdict, ()))  # criteria wait for the end
            ask.remember(self, turn, grade.verdict)
        elif all(r.turn.answer != turn.answer for r in self.records.records(naming=turn.id)):
            ask.remember(self, turn, ask.TWICE)
        return kept

    def end(self) -> None:
        """What another window has answered since the last question goes into the history."""
        late: list[Turn] = []

        def cleared(pending: Pending) -> Pending:
            late[:] = [turn for turn in pending.turns if turn.awaits_grade]
            return Pending()

        self._topic.update_pending(cleared)
        for turn in late:
            ask.remember(self, turn, ask.TWICE)

    def _keep(self, answer: Answer, turn: Turn | None = None) -> bool:
        row: dict[str, Any] = answer.as_json() | {"q": answer.item.q}
        row |= {"met": list(answer.met), "sure": answer.sure}
        row |= {} if answer.chosen is None else {"picked": answer.item.options[answer.chosen]}
        kept = False

        def add(pending: Pending) -> Pending:
            nonlocal kept
            kept = bool(pending.run) and all(a.item != answer.item for a in self._answers(pending))
            rows, pending = pending.run.get("answers", []), pending.without([turn] if turn else [])
            return pending.with_run(answers=[*rows, row]) if kept else pending

        self.save(add)
        return kept


def met(grade: Grade) -> tuple[bool, ...]:
    return tuple(criterion.met and not grade.false_claim for criterion in grade.criteria)
