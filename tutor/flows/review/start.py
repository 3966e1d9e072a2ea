"""One queue for all that is due. Each result goes back to the file that its question came from."""

from collections.abc import Sequence

from tutor.actions.cards import Cards
from tutor.core.course import picking, recording
from tutor.core.course.units import Step, Turn
from tutor.core.errors import ModelDownError, TutorError
from tutor.core.events import Error
from tutor.core.formats.log.log import Log
from tutor.core.grading import Verdict
from tutor.core.language.text import counted
from tutor.core.markup import literal
from tutor.core.schedule.fsrs import Rating
from tutor.flows.cards.flashcard import ask_card
from tutor.flows.learn import steps
from tutor.flows.learn.course import Course
from tutor.flows.learn.log_sheet import LogSheet
from tutor.flows.learn.quiz import WELCOME_BACK
from tutor.flows.material import opening
from tutor.flows.session.desk import Desk
from tutor.flows.study.box_sheet import BoxSheet
from tutor.flows.turn import ask as answering
from tutor.flows.turn import dispute
from tutor.queue.agenda import Entry, agenda
from tutor.store.study import Study
from tutor.store.topic import Topic

MOST = 20


async def review(desk: Desk, most: int | None = None) -> str:
    queue = _Queue(desk)
    await queue.grade_leftovers(agenda(desk.workspace, desk.cards, desk.today).entries)
    found = agenda(desk.workspace, desk.cards, desk.today)
    for problem in [*found.errors, *(desk.cards.warnings if desk.cards else [])]:
        desk.learner.tell(Error(problem))
    if found.grant_amnesty():
        desk.say(WELCOME_BACK)
        found = agenda(desk.workspace, desk.cards, desk.today)
    due, outcomes = sorted(found.due(), key=lambda entry: not entry.open), list[bool | None]()
    while due and len(outcomes) < (most or MOST):
        total, entry = min(len(outcomes) + len(due), most or MOST), due.pop(0)
        desk.subject = entry.place
        try:
            heading = f"**Review {len(outcomes) + 1} of {total} · {literal(entry.place)}**"
            outcomes.append(await queue.ask(entry, heading))
        except ModelDownError:
            raise
        except TutorError as error:  # one damaged file or lost source holds up no other
            desk.learner.tell(Error(str(error)))
            due = [other for other in due if other.home != entry.home]
    queue.end()
    return _summary(desk, [outcome for outcome in outcomes if outcome is not None])


def _summary(desk: Desk, outcomes: list[bool]) -> str:
    after = agenda(desk.workspace, desk.cards, desk.today)
    score = f"Review: {sum(outcomes)}/{len(outcomes)}. " if outcomes else ""
    if left := len(after.due()):
        return f"{score}{counted(left, 'item')} still due: `tutor review` goes on."
    coming = min((entry.waiting.due for entry in after.entries), default=None)
    return f"{score}Nothing is due today." + (f" Next due: {coming}." if coming else "")


class _Queue:
    """Each topic and source is opened when it is first needed."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._courses: dict[Topic, tuple[Course, int]] = {}  # each with this sitting's number
        self._sheets: dict[Study, BoxSheet] = {}

    async def grade_leftovers(self, entries: Sequence[Entry]) -> None:
        """First, since their grades change what is due."""
        for home in dict.fromkeys(entry.home for entry in entries):
            try:
                if isinstance(home, Topic) and any(t.awaits_grade for t in home.read().turns):
                    await self._course(home)
                elif isinstance(home, Study) and home.pending().turns:
                    await self._sheet(home)
            except TutorError as error:
                self._desk.learner.tell(Error(str(error)))

    async def ask(self, entry: Entry, heading: str) -> bool | None:
        """Whether it was recalled; None if it got no grade."""
        if isinstance(entry.home, Cards):
            self._desk.say(heading)
            rating = await ask_card(self._desk, entry.home, entry.home.card(entry.key))
            return None if rating is None else rating is not Rating.AGAIN
        sheet: LogSheet | BoxSheet
        if isinstance(entry.home, Topic):
            course, number = await self._course(entry.home)
            sheet, turn = LogSheet(course), _planned(course, number, entry)
            if turn:
                await steps.ask(course, turn, heading)
        else:
            sheet = await self._sheet(entry.home)
            card = entry.home.boxes().card(entry.key)
            turn = sheet.open(card, new=False) if card and card.is_due(self._desk.today) else None
            if turn and turn.answer is None:
                self._desk.say(heading)
                await answering.put(sheet, turn)
        if turn and (turn := sheet.stored(turn.id)) and turn.verdict:
            # The next question may be another file's, so a miss is disputed now.
            await dispute.last_call(sheet, "Enter goes on.")
            turn = sheet.stored(turn.id)
        return turn.verdict is Verdict.RIGHT if turn and turn.verdict else None

    async def _course(self, topic: Topic) -> tuple[Course, int]:
        if topic not in self._courses:
            course = Course(self._desk, topic)
            course.open()
            await course.open_material()
            await steps.catch_up(course)
            log = course.log
            left = (
                turn.sitting for turn in log.turns if turn.step is Step.QUIZ and not turn.answer
            )
            self._courses[topic] = course, next(left, log.next_sitting)
        return self._courses[topic]

    async def _sheet(self, study: Study) -> BoxSheet:
        if study not in self._sheets:
            sheet = BoxSheet(
                self._desk, await opening.opened(self._desk, study.source, quietly=True)
            )
            await sheet.begin()
            self._sheets[study] = sheet
        return self._sheets[study]

    def end(self) -> None:
        for course, _ in self._courses.values():
            course.save(recording.without_strays)
        for sheet in self._sheets.values():
            if all(turn.answer is not None for turn in sheet.turns):  # else its own quiz is open
                sheet.end()


def _planned(course: Course, sitting: int, entry: Entry) -> Turn | None:
    """The item's turn: the one that is open already, or a new one. None if it is no longer due."""

    def own(log: Log) -> Turn | None:
        item = log.item(entry.key, entry.question)
        turns = (t for t in log.turns if t.answer is None and item and item.is_due(today))
        return next(
            (t for t in turns if recording.item_of(log, t) == item and not recording.proves(t)),
            None,
        )

    def plan(log: Log) -> Log:
        due = picking.due(log, today, len(log.items))
        picks = [p for p in due if p.item == entry.key and entry.question in (None, p.question)]
        return log if own(log) else course.planned(log, picks[:1], sitting, Step.QUIZ)

    today = course.desk.today
    course.save(plan)
    return own(course.log)
