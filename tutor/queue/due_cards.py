"""The course `due`: what is due in the learner's own topics, as cards that only display."""

import hashlib
from collections.abc import Callable, Iterable, Iterator

from tutor.core.course import picking
from tutor.core.formats.decks import DUE, Deck, Flashcard
from tutor.core.formats.slugs import plain_slug
from tutor.store.files import StoreError
from tutor.store.settings import Settings
from tutor.store.study import studied

# Gives a deck for each place that has something due, and passes on what it could not read.
Source = Callable[[Settings, Callable[[str], None]], Iterable[Deck]]


def deck_of(slug: str, title: str, asked: Iterable[tuple[str, str]], command: str) -> Deck:
    """A deck from pairs of question and answer. `command` is the one that grades them."""
    deck_id = f"{DUE}-{slug}"
    note = f"Seeing this earns no pass: `{command}` does."
    cards = (
        Flashcard(f"{deck_id}-{_digest(text)}", DUE, deck_id, title, "concept", text, answer, note)
        for text, answer in asked
    )
    return Deck(deck_id, DUE, title, tuple(cards))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def from_logs(settings: Settings, warn: Callable[[str], None]) -> Iterator[Deck]:
    """A question that is open in a log is left out, since its card would give the answer away."""
    for topic in settings.workspace.topics():
        try:
            log = topic.read()
        except StoreError as error:
            warn(str(error))
            continue
        if log.profile.paused:
            continue
        open_items = {turn.item for turn in log.turns}
        asked = [
            (pick.question.text, pick.question.model_answer)
            if pick.question
            else (f"What do you recall of this: {pick.item}?", "Your log has no answer to it yet.")
            for pick in picking.due(log, settings.today, len(log.items))
            if pick.item not in open_items
        ]
        yield deck_of(topic.slug, log.title or topic.slug, asked, f"tutor quiz {topic.slug}")


def from_sources(settings: Settings, warn: Callable[[str], None]) -> Iterator[Deck]:
    """As in a log, a card that is an open question is left out."""
    try:
        for study in studied(settings.workspace):
            open_cards = {turn.item for turn in study.pending().turns if not turn.verdict}
            asked = [
                (c.q, c.a) for c in study.boxes().due(settings.today) if c.id not in open_cards
            ]
            yield deck_of(f"source-{plain_slug(study.name)}", study.name, asked, "tutor review")
    except StoreError as error:
        warn(str(error))


SOURCES: tuple[Source, ...] = (from_logs, from_sources)
