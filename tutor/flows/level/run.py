"""Putting an exam's questions, up a staircase or all in order. Every answer is kept as it comes."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from tutor.core import options, staircase
from tutor.core.attempts import Answer
from tutor.core.course import Source, Step, Turn
from tutor.core.events import Graded
from tutor.core.exams import CHOICE, Exam, Item
from tutor.core.grading import Confidence, Grade, Submission
from tutor.core.pending import Pending
from tutor.core.replies import gives_up, split_tag
from tutor.flows import answering
from tutor.flows.ahead import Job
from tutor.flows.answering import Then
from tutor.flows.desk import Desk, command
from tutor.flows.pending import PendingSheet
from tutor.store.exams import LevelTopic

UNKNOWN = "I don't know"


class Run(PendingSheet):
    """Its state is `run` in `pending.json`, where answers go by their question's text."""

    def __init__(self, desk: Desk, topic: LevelTopic, exam: Exam) -> None:
        super().__init__(desk, topic)
        self._topic, self.exam = topic, exam

    @property
    def answers(self) -> list[Answer]:
        found = []
        for row in self.pending.run.get("answers", []):
            same = [item.index for item in self.exam.items if item.q == row.get("q")]
            with suppress(ValueError, IndexError):  # its question was edited away meanwhile
                index = row["i"] if row["i"] in same else same[0]
                found.append(Answer.from_json(row | {"i": index}, self.exam))
        return found

    async def ask_all(self, *, adaptive: bool) -> bool:
        """Say whether the run is complete; it isn't while an answer awaits its grade."""
        await answering.grade_leftovers(self, list(self.pending.turns))
        asked = self._topic.asked()
        while (run := self.pending.run.get("id")) and (item := self._next(adaptive, asked)):
            number = len(self.answers) + sum(turn.awaits_grade for turn in self.pending.turns) + 1
            about = f" · {item.thread}" if adaptive else f" of {len(self.exam.items)}"
            self.desk.say(f"**Question {number}{about}**")
            await (self._choose if item.type == CHOICE else self._write)(
                item, f"{run}q{item.index}"
            )
        return not any(turn.awaits_grade for turn in self.pending.turns)

    def _next(self, adaptive: bool, asked: list[int]) -> Item | None:
        hits = {answer.item.index: answer.hit for answer in self.answers}
        ungraded = {turn.asked.text for turn in self.pending.turns if turn.awaits_grade}
        coming = (
            (staircase.next_item(self.exam, thread, hits, asked) for thread in self.exam.threads)
            if adaptive
            else (item for item in self.exam.items if item.index not in hits)
        )
        return next((item for item in coming if item and item.q not in ungraded), None)

    async def _choose(self, item: Item, ask_id: str) -> None:
        while True:
            whole = await self.desk.ask("answer", item.q, item.options, ask_id)
            reply, tag = (
                split_tag(whole) if options.named(whole, item.options) is None else (whole, None)
            )
            chosen = options.named(reply, item.options)
            if (
                chosen is not None
                or command(reply)[0] == "skip"
                or (reply.strip() and gives_up(reply))
            ):
                break
            self.desk.say(f"Reply with a number from 1 to {len(item.options)}, or `{UNKNOWN}`.")
        answer = Answer(item, chosen, sure=tag is Confidence.SURE)
        if self._keep(answer):
            self.desk.learner.tell(Graded(ask_id, answer.grade.verdict, ()))

    async def _write(self, item: Item, ask_id: str) -> None:
        turn = Turn(ask_id, 0, Step.QUIZ, Source.ITEM, item.thread, str(item.index), item.question)
        self.save(lambda pending: pending if pending.turn(ask_id) else pending.with_turn(turn))
        await answering.take_answer(self, turn)
        await answering.tag_and_grade(self, ask_id)

    async def aside(self, reply: str, turn: Turn) -> Then | None:
        if (name := command(reply)[0]) == "skip":
            given = replace(turn, answer=UNKNOWN, answered=self.desk.today)
            self.keep_answer(replace(given, confidence=Confidence.UNTAGGED))
            return Then.MOVE_ON
        if name in ("hint", "dispute", "overrule", "withdraw"):
            self.desk.say("A level is measured unaided, and its grades aren't changed.")
            return Then.ASK_AGAIN
        return None

    def grading(self, turn: Turn) -> Job[Grade]:
        work = Submission(turn.asked, turn.full_answer)
        return Job(work, lambda: self.desk.team.grader.grade(work))

    async def record(self, turn: Turn, grade: Grade) -> bool:
        items = (item for item in self.exam.items if item.q == turn.asked.text)
        if (item := next(items, None)) is None:
            answering.remember(self, turn, "its question is gone")
            self.drop(turn)
            return True
        sure = turn.confidence is Confidence.SURE
        if kept := self._keep(Answer(item, None, turn.full_answer, met(grade), sure), turn):
            self.desk.learner.tell(Graded(turn.id, grade.verdict, ()))  # criteria wait for the end
            answering.remember(self, turn, grade.verdict)
        return kept

    def _keep(self, answer: Answer, turn: Turn | None = None) -> bool:
        row: dict[str, Any] = answer.as_json() | {"q": answer.item.q}
        row |= {"met": list(answer.met), "sure": answer.sure}
        kept = False

        def add(pending: Pending) -> Pending:
            nonlocal kept
            rows = pending.run.get("answers", [])
            kept = bool(pending.run) and all((r["i"], r["q"]) != (row["i"], row["q"]) for r in rows)
            pending = pending.without([turn] if turn else [])
            return pending.with_run(answers=[*rows, row]) if kept else pending

        self.save(add)
        return kept


def met(grade: Grade) -> tuple[bool, ...]:
    return tuple(criterion.met and not grade.false_claim for criterion in grade.criteria)
