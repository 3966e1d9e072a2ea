"""Everything that is scheduled, across learning logs, studied sources and decks. No model."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from itertools import groupby, zip_longest

from tutor.actions.cards import Cards
from tutor.core.course import standing
from tutor.core.course.units import Step
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.schedule import ladder, leitner
from tutor.core.schedule.ladder import Waiting
from tutor.core.schedule.leitner import Boxes
from tutor.store.files import StoreError
from tutor.store.study import Study, studied
from tutor.store.topic import Topic
from tutor.store.workspace import Workspace

Home = Topic | Study | Cards


class Kind(StrEnum):
    TOPIC = "topic"
    SOURCE = "source"
    DECK = "deck"


@dataclass(frozen=True, eq=False)
class Entry:
    kind: Kind
    home: Home  # the file that its result goes back to
    place: str  # the name of its topic, source or deck
    key: str  # a review item's label, or a card's id
    waiting: Waiting
    question: Exercise | None = None  # an item's, since two may share a label
    open: bool = False  # it was asked, and not answered


@dataclass
class Agenda:
    today: date
    entries: list[Entry] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def due(self) -> list[Entry]:
        """The places take turns. Within one, sure misses go first, then the longest overdue."""
        due = [entry for entry in self.entries if entry.waiting.due <= self.today]
        due.sort(key=lambda entry: (not entry.waiting.sure, entry.waiting.due))
        places: dict[tuple[Kind, str], list[Entry]] = {}
        for entry in due:
            places.setdefault((entry.kind, entry.place), []).append(entry)
        return [entry for turn in zip_longest(*places.values()) for entry in turn if entry]

    def grant_amnesty(self) -> bool:
        """The same as a sitting's, over all the places together."""
        moves = ladder.forgiven([entry.waiting for entry in self.entries], self.today)
        moved = ((self.entries[index], day) for index, day in sorted(moves.items()))
        for home, pairs in groupby(moved, lambda pair: pair[0].home):
            _reschedule(home, list(pairs))
        return bool(moves)


def agenda(workspace: Workspace, cards: Cards | None, today: date) -> Agenda:
    """A file that can't be read is reported, and holds up none of the others."""
    found = Agenda(today)
    homes: list[Home] = [*workspace.topics()]
    try:
        homes += studied(workspace)
    except StoreError as error:
        found.errors.append(str(error))
    for home in [*homes, *filter(None, [cards])]:
        try:
            found.entries += list(_entries(home, today))
        except StoreError as error:
            found.errors.append(str(error))
    return found


def _entries(home: Home, today: date) -> Iterator[Entry]:
    if isinstance(home, Topic):
        log = home.read()
        units = standing.item_units(log)
        asked = {turn.item for turn in log.turns if turn.step is Step.QUIZ and turn.answer is None}
        for item in [] if log.profile.paused else log.items:
            waiting = ladder.waiting(item, today, units[item].number if item in units else 0)
            title, label = log.title or home.slug, item.label
            yield Entry(Kind.TOPIC, home, title, label, waiting, item.question, label in asked)
    elif isinstance(home, Study):
        name, asked = home.name, {t.item for t in home.pending().turns if t.answer is None}
        for card in home.boxes().cards:
            waiting = Waiting(card.due or today, leitner.DAYS[card.box - 1])
            yield Entry(Kind.SOURCE, home, name, card.id, waiting, open=card.id in asked)
    else:
        for rated in home.scheduled():
            waiting = Waiting(rated.due, max(round(rated.memory.stability), 1), unit=-1)
            yield Entry(Kind.DECK, home, rated.card.deck_name, rated.card.id, waiting)


def _reschedule(home: Home, moves: list[tuple[Entry, date]]) -> None:
    days = {entry.key: day for entry, day in moves}

    def in_log(log: Log) -> Log:
        found = ((log.item(entry.key, entry.question), day) for entry, day in moves)
        return log.rescheduled((item, day) for item, day in found if item)

    def in_boxes(boxes: Boxes) -> Boxes:
        return boxes.put(*(replace(c, due=days[c.id]) for c in boxes.cards if c.id in days))

    if isinstance(home, Topic):
        home.update(in_log)
    elif isinstance(home, Study):
        home.update(in_boxes)
    else:
        home.reschedule(days)
