"""Which card comes next."""

from collections.abc import Sequence
from datetime import date

from tutor.core.formats.card_progress import CardProgress
from tutor.core.formats.decks import Flashcard

NEVER = (-1, 0.0)


def next_card(cards: Sequence[Flashcard], progress: CardProgress, today: date) -> Flashcard:
    """Rated cards that are due, then those never seen, then the least recently seen."""
    recency = {key: seen.recency for key, seen in progress.cards.items() if seen.count}
    last = max(recency, key=recency.__getitem__, default=None)
    others = [card for card in cards if card.id != last] or cards
    # A due card that is only displayed stays due, and would crowd out the rest all day.
    due = {
        key: seen.due
        for key, seen in progress.cards.items()
        if seen.due and seen.due <= today and not seen.shown_on(today)
    }
    waiting = sorted((card for card in others if card.id in due), key=lambda card: due[card.id])
    if not (waiting := waiting or [card for card in others if card.id not in recency]):
        return min(others, key=lambda card: recency[card.id])
    courses: dict[str, tuple[int, float]] = {}
    decks: dict[str, tuple[int, float]] = {}
    for card in cards:
        shown = recency.get(card.id, NEVER)
        courses[card.course] = max(courses.get(card.course, NEVER), shown)
        decks[card.deck] = max(decks.get(card.deck, NEVER), shown)
    return min(waiting, key=lambda card: (courses[card.course], decks[card.deck]))
