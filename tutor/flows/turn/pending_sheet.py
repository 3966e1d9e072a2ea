"""The part of a sheet that is the same for every mode that keeps a `pending.json`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tutor.agents.ahead import Job
from tutor.core.course.units import Turn
from tutor.core.events import Saved
from tutor.core.formats.pending import Pending
from tutor.core.grading import Grade, Submission
from tutor.flows.session.desk import Desk
from tutor.flows.turn.ask import Then
from tutor.store.pending import PendingFolder
from tutor.store.records import Records


class PendingSheet:
    asks_confidence = False

    def __init__(self, desk: Desk, folder: PendingFolder) -> None:
        self.desk, self._folder = desk, folder
        self.records: Records = folder

    @property
    def pending(self) -> Pending:
        return self._folder.pending()

    def save(self, change: Callable[[Pending], Pending]) -> bool:
        written = self._folder.update_pending(change)
        if written and self._folder.pending_path.exists():
            self.desk.learner.tell(Saved(str(self._folder.pending_path)))
        return written

    def stored(self, turn_id: str) -> Turn | None:
        return self.pending.turn(turn_id)

    def change(self, turn: Turn, wanted: Callable[[Turn], object], **fields: Any) -> bool:
        """Set fields of the stored turn, if it is still there and as `wanted`."""

        def changed(pending: Pending) -> Pending:
            stored = pending.turn(turn.id)
            return (
                pending.with_turn(replace(stored, **fields))
                if stored and wanted(stored)
                else pending
            )

        return self.save(changed)

    def keep_answer(self, turn: Turn) -> bool:
        given = {"answer": turn.answer, "answered": turn.answered, "confidence": turn.confidence}
        return self.change(turn, lambda stored: stored.answer is None, **given)

    def keep_tag(self, turn: Turn) -> None:
        self.change(turn, lambda stored: not stored.confidence, confidence=turn.confidence)

    def keep_follow_up(self, turn: Turn) -> None:
        self.change(turn, lambda stored: stored.awaits_grade, follow_up=turn.follow_up)

    def drop(self, turn: Turn) -> None:
        self.save(
            lambda pending: pending.without(
                t for t in pending.turns if (t.id, t.answer) == (turn.id, turn.answer)
            )
        )

    async def aside(self, reply: str, turn: Turn) -> Then | None:
        return None

    async def explain(self, message: str, turn: Turn) -> None:
        self.desk.say("Nothing is shown while a question is open. Answer it first, or `/skip`.")

    def grading(self, turn: Turn) -> Job[Grade]:
        work = Submission(turn.asked, turn.full_answer)

        async def run() -> Grade:
            return (await self.desk.team.grader.grade(work)).by_degrees()

        return Job(work, run)
