"""Drawing, rating and counting flash cards, for every face. It needs no model."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property

from tutor.core.cards import rotation
from tutor.core.cards.results import Coverage, Drawn, Marked, Scheduled, Standing, Switched, Tally
from tutor.core.errors import TutorError, UsageError
from tutor.core.formats.card_progress import CardProgress
from tutor.core.formats.decks import ALL, DUE, TYPES, Deck, Flashcard
from tutor.core.schedule.fsrs import Rating
from tutor.store import decks
from tutor.store.card_state import CardState
from tutor.store.settings import Settings

STOPPED = "No more cards will come unasked, until you next ask for one."


class NoCardError(TutorError):
    """The request is sound, but no card fits it."""


class Cards:
    """Decks are read once and the date is the settings', so a server builds one per request."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self._today = settings, settings.today
        self.warnings: list[str] = []  # for the face to show: skipped decks, damaged state
        self._state = CardState(settings.state_file, settings.other_state_file, self._warn)

    @property
    def path(self) -> str:
        return str(self._state.path)

    def draw(self, course: str = "", deck: str = "", type: str = "") -> Drawn:
        """The next card. Asking for one ends an opt-out. `deck` beats `course`."""
        fitting = self._fitting(course, deck, type)

        def draw(progress: CardProgress) -> Drawn:
            progress.opted_out = False
            return self._drawn(fitting, progress)

        return self._state.update(draw)

    def draw_unasked(self, course: str = "", deck: str = "", type: str = "") -> Drawn | None:
        """A card for an idle moment; None if cards are off, opted out of, or none fits."""
        if not self.unasked:
            return None
        try:
            fitting = self._fitting(course, deck, type)
        except NoCardError:
            return None
        return self._state.update(lambda progress: self._drawn(fitting, progress))

    @property
    def unasked(self) -> bool:
        """Whether cards may come unasked."""
        return self.settings.enabled and not self._state.read().opted_out

    def opt_out(self) -> str:
        """Stop the unasked cards, and give the sentence that says so."""
        self._state.update(lambda progress: setattr(progress, "opted_out", True))
        return STOPPED

    def card(self, card_id: str) -> Flashcard:
        if card_id not in self._cards:
            raise UsageError(f"No deck has a card “{card_id}”, and only decks' cards are rated.")
        return self._cards[card_id]

    def rate(self, card_id: str, rating: Rating) -> date:
        """When the card is next due. One that was not drawn today counts as a draw."""
        card = self.card(card_id)
        return self._state.update(lambda progress: progress.rate(card.id, rating, self._today))

    def mark(self, card_id: str, choice: int) -> Marked:
        """Mark a quiz card's choice, counted from 0, and rate the card by it."""
        card = self.card(card_id)
        if choice not in range(len(card.choices)):
            raise UsageError(f"The card “{card_id}” has no choice {choice + 1}.")
        right = card.is_right(choice)
        return Marked(right, self.rate(card_id, Rating.GOOD if right else Rating.AGAIN))

    def scheduled(self) -> list[Scheduled]:
        """Every rated card, due or upcoming, the earliest first."""
        rated = (
            Scheduled(self._cards[key], seen.due, seen.memory)
            for key, seen in self._state.read().cards.items()
            if seen.due and seen.memory and key in self._cards
        )
        return sorted(rated, key=lambda scheduled: scheduled.due)

    def reschedule(self, dates: Mapping[str, date]) -> None:
        """Move rated cards, by id, to other days. What FSRS knows of them stays."""

        def move(progress: CardProgress) -> None:
            for key, seen in progress.cards.items():
                seen.due = seen.due and dates.get(key, seen.due)

        if dates:
            self._state.update(move)

    def progress(self) -> CardProgress:
        return self._state.read()

    def status(self) -> Standing:
        progress = self._state.read()
        return Standing(
            course=self._current(progress),
            tally=self._tally(progress),
            total_draws=progress.total_draws,
            decks=[Coverage.of(deck, progress, self._today) for deck in self.decks],
            problems=self.catalogue.skipped,
            unasked=self.settings.enabled and not progress.opted_out,
        )

    def switch(self, course: str) -> Switched:
        course = self._course(course)
        found = self._decks_of(course)
        self._state.update(lambda progress: setattr(progress, "course", course))
        return Switched(course, len(found), sum(len(deck.cards) for deck in found))

    @cached_property
    def catalogue(self) -> decks.Catalogue:
        catalogue = decks.load(decks.shelves(self.settings))
        self.warnings += catalogue.skipped
        return catalogue

    @cached_property
    def decks(self) -> list[Deck]:
        return sorted(self.catalogue.decks.values(), key=lambda deck: (deck.course, deck.id))

    @cached_property
    def _cards(self) -> dict[str, Flashcard]:
        return {card.id: card for deck in self.decks for card in deck.cards}

    @cached_property
    def _courses(self) -> list[str]:
        return [*dict.fromkeys(deck.course for deck in self.decks), ALL, DUE]

    def _warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def _tally(self, progress: CardProgress) -> Tally:
        today = self._today
        return Tally(progress.daily[today], self.settings.daily_goal, progress.streak(today))

    def _drawn(self, fitting: list[Flashcard], progress: CardProgress) -> Drawn:
        card = rotation.next_card(fitting, progress, self._today)
        return Drawn(card, progress.show(card.id, self._today).count, self._tally(progress))

    def _current(self, progress: CardProgress) -> str:
        default = self.settings.default_course
        if progress.course and progress.course not in self._courses:
            self._warn(f"The course “{progress.course}” has no deck now, so {default} stands in.")
            return default
        return progress.course or default

    def _course(self, name: str) -> str:
        alike = (course for course in self._courses if course.casefold() == name.strip().casefold())
        if found := name if name in self._courses else next(alike, ""):
            return found
        raise UsageError(
            f"There is no course “{name}”. Choose from {', '.join(self._courses)}, "
            f"or add a deck under {self.settings.courses_dir}."
        )

    def _decks_of(self, course: str) -> list[Deck]:
        if course != DUE:
            return [deck for deck in self.decks if course in (ALL, deck.course)]
        from tutor.queue.due_cards import SOURCES

        found = (deck for source in SOURCES for deck in source(self.settings, self._warn))
        return [deck for deck in found if deck.cards]

    def _deck(self, name: str, course: str) -> Deck:
        """By its id, or else by its name or its id without the course, as in `vocab`."""
        known = self.decks + (self._decks_of(DUE) if name.startswith(DUE) or course == DUE else [])
        wanted = name.strip().casefold()
        found = [deck for deck in known if deck.id == name] or [
            deck
            for deck in known
            if wanted == deck.name.casefold()
            or deck.id.casefold() in (wanted, f"{deck.course.casefold()}-{wanted}")
        ]
        if found[1:]:
            course = course or self._current(self._state.read())
            found = [deck for deck in found if deck.course == course] or found
        if len(found) != 1:
            options = ", ".join(deck.id for deck in found or known)
            problem = f"Several decks are called “{name}”" if found else f"No deck is “{name}”"
            raise UsageError(f"{problem}. Choose from {options}.")
        return found[0]

    def _fitting(self, course: str, deck: str, type: str) -> list[Flashcard]:
        if (type := type.casefold()) and type not in TYPES:
            raise UsageError(f"There is no card type “{type}”. Choose from {', '.join(TYPES)}.")
        if not deck:
            course = self._course(course or self._current(self._state.read()))
        found = [self._deck(deck, course)] if deck else self._decks_of(course)
        if fitting := [card for d in found for card in d.cards if type in ("", card.type)]:
            return fitting
        if course == DUE and not found:
            raise NoCardError(f"Nothing is due today in {self.settings.dir}.")
        raise NoCardError(f"“{deck or course}” has no {f'{type} ' if type else ''}card.")
