"""A source's `.study/` as the sheet that its cards are answered, graded and disputed on.

A grade goes first into `pending.json`, beside the card as it was. `progress.json` is then set
from that, so doing it again after a crash, or after a dispute, counts nothing twice.
"""

from dataclasses import replace
from datetime import date

from tutor.core.course.units import Origin, Profile, Step, Turn
from tutor.core.events import Graded, Saved
from tutor.core.formats.history import Record
from tutor.core.formats.pending import Pending
from tutor.core.grading import Grade, Verdict
from tutor.core.markup import as_written, literal
from tutor.core.material.sections import is_stretch
from tutor.core.passage import Passage
from tutor.core.reply import Command, Reply
from tutor.core.schedule.leitner import BoxedCard, Boxes
from tutor.flows.learn import chat
from tutor.flows.material import lookup
from tutor.flows.material.opening import Material
from tutor.flows.session.desk import Desk
from tutor.flows.study.new_cards import located
from tutor.flows.turn import ask, dispute
from tutor.flows.turn.pending_sheet import PendingSheet
from tutor.flows.turn.sheet import Then
from tutor.store.study import register


class BoxSheet(PendingSheet):
    def __init__(self, desk: Desk, material: Material) -> None:
        super().__init__(desk, material.study)
        self._study, self._index = material.study, material.index

    @property
    def turns(self) -> list[Turn]:
        return [turn for turn in self.pending.turns if turn.step is Step.QUIZ]

    async def begin(self) -> None:
        """Finish what an earlier run left. A quiz of another day keeps only what is still open."""
        register(self.desk.workspace, self._study)
        self._write_progress()
        self._refresh()
        await ask.grade_leftovers(self, self.turns)
        if self.pending.run.get("day") != str(self.desk.today):
            self.end()

    def end(self) -> None:
        """Unless another window has a grade still to write: that one ends it then."""

        def ended(pending: Pending) -> Pending:
            graded = [turn for turn in pending.turns if turn.verdict]
            if any(t.step is Step.QUIZ and not pending.about[t.id].get("written") for t in graded):
                return pending
            return replace(pending.without(graded), run={})

        self.save(ended)

    def open(self, card: BoxedCard, *, new: bool) -> Turn:
        line = located(self._index, card)
        topic = (
            card.source if not line else line.place if is_stretch(line.heading) else line.heading
        )
        sitting = len(self._study.boxes().sessions) + 1
        turn = Turn(
            self.desk.new_id(),
            sitting,
            Step.QUIZ,
            Origin.ITEM,
            topic or card.source,
            card.id,
            card.question,
        )

        def add(pending: Pending) -> Pending:
            if any(other.item == card.id and not other.verdict for other in pending.turns):
                return pending
            return pending.with_turn(turn, card=card.as_json(), new=new)

        self.save(add)
        return next((t for t in self.turns if t.item == card.id and not t.verdict), turn)

    def _card(self, pending: Pending, turn: Turn) -> BoxedCard:
        return BoxedCard.from_json(pending.about[turn.id]["card"])

    def _refresh(self) -> None:
        """Edits to an ungraded card count: its state always, and its text until it is answered."""
        boxes = self._study.boxes()

        def refreshed(pending: Pending) -> Pending:
            for turn in pending.turns:
                if turn.step is Step.QUIZ and not turn.verdict and (card := boxes.card(turn.item)):
                    same = turn.answer is None or card.q == turn.asked.text
                    current = replace(turn, question=card.question) if same else turn
                    pending = pending.with_turn(current, card=card.as_json())
            return pending

        self._folder.update_pending(refreshed)

    def keep_answer(self, turn: Turn) -> bool:
        kept = super().keep_answer(turn)
        self._refresh()
        return kept

    async def aside(self, reply: Reply, turn: Turn) -> Then | None:
        if await dispute.heard(self, reply, turn):
            return Then.MOVE_ON
        if reply.command is not Command.HINT:
            return None
        if hint := await chat.hint(self.desk, turn, Profile(goal=turn.asked.text)):
            self.change_turn(turn.id, lambda stored: replace(stored, hinted=True))
            self.desk.say(hint)
        return Then.ASK_AGAIN

    async def record(self, turn: Turn, grade: Grade) -> bool:
        pending = self.pending  # once the grade is in, another window may end the quiz
        if not pending.turn(turn.id) or not self._set(turn, grade.verdict, was=None):
            return False
        card = self._card(pending, turn)
        line = located(self._index, card)
        self.desk.learner.tell(Graded.citing(turn.id, grade, [line] if line else []))
        self._write_progress()
        ask.remember(self, turn, grade.verdict)
        self.desk.say(self._feedback(turn, grade, card, line))
        return True

    def _set(self, turn: Turn, verdict: Verdict, was: str | None) -> bool:
        row = len(self._study.boxes().sessions)

        def graded(pending: Pending) -> Pending:
            stored = pending.turn(turn.id)
            if stored is None or stored.answer is None or stored.verdict != was:
                return pending
            pending = pending.with_turn(replace(stored, verdict=verdict), written=False)
            return replace(pending, run={"row": row, "day": str(self.desk.today)} | pending.run)

        return self._folder.update_pending(graded)

    def _write_progress(self) -> None:
        pending = self.pending
        graded = [turn for turn in pending.turns if turn.verdict and turn.step is Step.QUIZ]
        unwritten = [turn for turn in graded if not pending.about[turn.id].get("written")]

        def write(boxes: Boxes) -> Boxes:
            for turn in unwritten:
                assert turn.verdict
                day = turn.answered or self.desk.today
                after = self._card(pending, turn).after(turn.verdict, day, hinted=turn.hinted)
                boxes = boxes.put(after, new=bool(pending.about[turn.id].get("new")))
            right = sum(turn.verdict is Verdict.RIGHT for turn in graded)
            return boxes.scored(pending.run["row"], pending.run["day"], len(graded), right)

        def mark(latest: Pending) -> Pending:
            for turn in (turn for turn in unwritten if turn in latest.turns):
                latest = latest.with_turn(turn, written=True)
            return latest

        if "row" in pending.run and self._study.update(write):
            self.desk.learner.tell(Saved(str(self._study.progress_path)))
        self._folder.update_pending(mark)

    def _feedback(self, turn: Turn, grade: Grade, card: BoxedCard, line: Passage | None) -> str:
        parts = [grade.remark] if grade.remark else []
        if grade.verdict is Verdict.PARTIAL and grade.failed != turn.asked.rubric:
            parts.append(f"**Missing:** {' '.join(grade.failed)}")
        elif grade.verdict is Verdict.PARTIAL:
            parts.append("You are part of the way there. What was missing is in the full answer.")
        parts.append(f"**The answer:** {as_written(card.a)}")
        parts.append(f"> {line.quoted}" if line else _unfound(card))
        if now := self._study.boxes().card(card.id):
            objection = "" if grade.verdict is Verdict.RIGHT else " If you disagree: `/dispute`."
            hinted = " A hinted answer moves no card up." if turn.hinted else ""
            parts.append(f"*Box {now.box}: back on {now.due}.{hinted}{objection}*")
        return "\n\n".join(filter(None, parts))

    # Disputes

    def grades(self) -> list[Record]:
        return [Record(turn, turn.verdict) for turn in reversed(self.turns) if turn.verdict]

    async def support(self, turn: Turn, argument: str) -> Passage | None:
        return await lookup.support(self.desk, self._index, turn, argument)

    def amend(self, record: Record, verdict: Verdict, why: str) -> bool:
        changed = self._set(record.turn, verdict, was=record.outcome)
        self._write_progress()
        return changed

    def withdraw(self, turn: Turn, outcome: str) -> None:
        """The card's text stays in the history, and no other is drawn from its sentence."""
        if (pending := self.pending).turn(turn.id):
            card = self._card(pending, turn)
            self._study.keep_scratch(
                "spent", self._study.scratch("spent") | {card.quote: "withdrawn"}
            )
            self._study.update(lambda boxes: boxes.without(card.id))
            self.save(lambda latest: latest.without([turn]))
            self._write_progress()


def _unfound(card: BoxedCard) -> str:
    if card.quote:
        return (
            "*The passage behind this card has changed. If its answer is out of date: `/withdraw`.*"
        )
    named = literal(" ".join(filter(None, [card.source, card.link])))
    return named and f"*The card names {named}, where I could not find its words.*"


def next_due(boxes: Boxes, today: date) -> date | None:
    return min((max(card.due or today, today) for card in boxes.cards), default=None)
