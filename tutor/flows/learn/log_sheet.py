"""The log as the sheet that a topic's questions are answered, graded and disputed on."""

from dataclasses import replace

from tutor.agents.ahead import Job
from tutor.core.commands import command
from tutor.core.course import amending, picking, recording
from tutor.core.course.units import Freshness, Origin, Step, Turn
from tutor.core.events import Graded
from tutor.core.formats import history
from tutor.core.formats.history import Record
from tutor.core.formats.log.log import Log
from tutor.core.grading import Confidence, Grade, Submission, Verdict
from tutor.core.language.caveats import caveated
from tutor.core.language.wishes import Wish
from tutor.core.passage import Passage
from tutor.flows.learn import chat
from tutor.flows.learn.course import Course
from tutor.flows.material import lookup
from tutor.flows.turn import ask, dispute
from tutor.flows.turn.ask import Then
from tutor.store.records import Records


class LogSheet:
    asks_confidence = True

    def __init__(self, course: Course) -> None:
        self._course, self.desk = course, course.desk
        self.records: Records = course.topic

    # Answering

    def stored(self, turn_id: str) -> Turn | None:
        return self._course.log.turn(turn_id)

    def _has_answer(self, log: Log, turn: Turn) -> bool:
        """By the log or, if the turn is no longer there, by the history."""
        stored = log.turn(turn.id)
        return stored.answer is not None if stored else self.records.was_graded(turn.id)

    def _restored(self, log: Log, turn: Turn) -> Log:
        """With this answer put back, if an editor has saved an older copy of the log over it."""
        return log if self._has_answer(log, turn) else log.with_turn(turn)

    def keep_answer(self, turn: Turn) -> bool:
        def store(log: Log) -> Log:
            stored = log.turn(turn.id)
            return self._restored(log, replace(turn, hinted=bool(stored and stored.hinted)))

        return self._course.save(store)

    def keep_tag(self, turn: Turn) -> None:
        def store(log: Log) -> Log:
            log = self._restored(log, turn)
            if (stored := log.turn(turn.id)) is None or stored.confidence:
                return log
            return log.with_turn(replace(stored, confidence=turn.confidence))

        self._course.save(store)

    def keep_follow_up(self, turn: Turn) -> None:
        self._course.save(lambda log: recording.followed_up(log, turn))

    def drop(self, turn: Turn) -> None:
        answered = turn.answer is not None
        self._course.save(
            lambda log: log.without_turns([turn]) if answered else recording.skipped(log, turn)
        )

    async def aside(self, reply: str, turn: Turn) -> Then | None:
        course, (name, argument) = self._course, command(reply)
        if Wish.SKIP_CHECK.said(reply) and turn.step is not Step.QUIZ:
            course.skip_check = True
            return Then.MOVE_ON
        if await dispute.heard(self, reply, turn):
            return Then.MOVE_ON  # it may have changed what there is to ask
        if name == "hint":
            log = course.log
            if hint := await chat.hint(self.desk, turn, log.profile, log.turns):
                course.save(lambda g: g.with_turn(replace(g.turn(turn.id) or turn, hinted=True)))
                self.desk.say(hint)
        elif name == "strict" or Wish.STRICT.said(reply):
            course.set_strict(argument.casefold() != "off")
        else:
            return None
        return Then.ASK_AGAIN

    async def explain(self, message: str, turn: Turn) -> None:
        await chat.answer(self._course, message, turn.unit, turn)

    # Grading

    def _current(self, turn: Turn) -> Turn:
        """A rubric that the learner has corrected counts, if it is for the question asked."""
        return amending.corrected(self._course.log, Record(turn, "")).turn

    def _lesson(self, turn: Turn) -> str:
        """Strict mode shows the grader no lesson. Nor does a local one see it: it reads slowly."""
        profile = self._course.log.profile
        quotes = profile.freshness is Freshness.FAST_MOVING or profile.source  # none may grade
        blind = profile.strict or quotes or self.desk.team.grading_model.local
        in_view = turn.step is Step.CHECK and not blind
        return chat.lesson_excerpt(self._course, turn.unit) if in_view else ""

    def grading(self, turn: Turn) -> Job[Grade]:
        submission, lesson = (
            Submission(self._current(turn).asked, turn.full_answer),
            self._lesson(turn),
        )
        return Job((submission, lesson), lambda: self.desk.team.grader.grade(submission, lesson))

    async def record(self, turn: Turn, grade: Grade) -> bool:
        course, turn = self._course, self._current(turn)
        before = recording.item_of(course.log, turn)
        if not course.topic.update(
            lambda log: recording.record(self._restored(log, turn), turn, grade, self.desk.today)
        ):
            return False
        grounds = course.grounds(turn.unit, turn.question) if turn.question else []
        self.desk.learner.tell(Graded.citing(turn.id, grade, grounds))
        course.announce()
        ask.remember(self, turn, grade.verdict, before)
        if feedback := self._feedback(turn, grade, grounds):
            self.desk.say(feedback)
        return True

    def _feedback(self, turn: Turn, grade: Grade, grounds: list[Passage]) -> str:
        lines = [grade.remark] if grade.remark else []
        if grade.verdict is not Verdict.RIGHT:
            if turn.confidence is Confidence.SURE:
                lines.append(
                    "You were sure, so take a moment with this: "
                    "what you gave is not the full answer."
                )
            key = turn.asked.model_answer
            lines.append(f"**The answer:** {key if grounds else caveated(key)}")
        elif turn.hinted:
            lines.append("That came with a hint, so it earns no pass.")
        lines += [f"> {line.quoted}" for line in grounds]
        if item := recording.item_of(self._course.log, turn):
            objection = "" if grade.verdict is Verdict.RIGHT else " If you disagree: `/dispute`."
            lines.append(f"*This comes back on {item.due}.{objection}*")
        elif turn.source is Origin.ITEM and grade.verdict is Verdict.RIGHT:
            lines.append("*That idea has stuck, and is retired from your reviews.*")
        return "\n\n".join(lines)

    # Disputes

    def grades(self) -> list[Record]:
        log = self._course.log
        return [amending.corrected(log, r) for r in history.last_sitting(self.records.records())]

    async def support(self, turn: Turn, argument: str) -> Passage | None:
        index = self._course.index
        return await lookup.support(self.desk, index, turn, argument) if index else None

    def amend(self, record: Record, verdict: Verdict, why: str) -> bool:
        return self._course.save(lambda log: amending.regraded(log, record, verdict, why))

    def withdraw(self, turn: Turn, outcome: str) -> None:
        course = self._course
        course.save(lambda log: amending.withdrawn(log, turn, outcome))
        sitting = course.log.sitting
        checking = sitting and (sitting.number, sitting.step) == (turn.sitting, Step.CHECK)
        if checking and recording.proves(turn):  # the unit still needs a question that can pass it
            another = [picking.Pick(Origin.PASS, turn.unit)]
            course.save(lambda log: course.planned(log, another, turn.sitting, Step.CHECK))
