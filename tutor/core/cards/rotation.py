"""Which card comes next."""

from collections.abc import Mapping, Sequence
from datetime import date

from tutor.core.formats.card_progress import CardProgress
from tutor.core.formats.decks import Flashcard

Recency = tuple[int, float]  # as `Seen.recency` gives it: the greater, the later
NEVER: Recency = (-1, 0.0)


def next_card(cards: Sequence[Flashcard], progress: CardProgress, today: date) -> Flashcard:
    """Rated cards that are due, then those never seen, then the least recently seen."""
    recency = {card_id: seen.recency for card_id, seen in progress.cards.items() if seen.count}
    last_shown = max(recency, key=lambda card_id: recency[card_id], default=None)
    candidates = [card for card in cards if card.id != last_shown] or cards

    if due := _due(candidates, progress, today):
        return _in_rotation(due, cards, recency)
    if unseen := [card for card in candidates if card.id not in recency]:
        return _in_rotation(unseen, cards, recency)
    return min(candidates, key=lambda card: recency[card.id])


def _due(cards: Sequence[Flashcard], progress: CardProgress, today: date) -> list[Flashcard]:
    """The cards that are due, the longest overdue first."""
    dates = {}
    for card_id, seen in progress.cards.items():
        # A due card that is only displayed stays due, and would crowd out the rest all day.
        if seen.due and seen.due <= today and not seen.shown_on(today):
            dates[card_id] = seen.due
    due = [card for card in cards if card.id in dates]
    return sorted(due, key=lambda card: dates[card.id])


def _in_rotation(
    waiting: Sequence[Flashcard], cards: Sequence[Flashcard], recency: Mapping[str, Recency]
) -> Flashcard:
    """The first waiting card of the course, and then of the deck, that was shown longest ago."""
    courses: dict[str, Recency] = {}
    decks: dict[str, Recency] = {}
    for card in cards:
        shown = recency.get(card.id, NEVER)
        courses[card.course] = max(courses.get(card.course, NEVER), shown)
        decks[card.deck] = max(decks.get(card.deck, NEVER), shown)
    return min(waiting, key=lambda card: (courses[card.course], decks[card.deck]))
