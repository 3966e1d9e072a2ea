"""Small decks, and a shelf that holds them in place of the bundled ones."""

import json
from datetime import datetime, timedelta

from tests.conftest import TODAY
from tutor.actions.cards import Cards
from tutor.store import settings


def card(card_id, **fields):
    sides = {"prompt": f"What is {card_id}?", "answer": f"It is {card_id}.", "explanation": "So."}
    return {"id": card_id, "type": "concept", **sides, **fields}


def quiz(card_id, **fields):
    return card(card_id, **{"type": "quiz", "choices": ["have been", "have"], "answer": 1} | fields)


def deck(deck_id, *cards):
    listed = [card(one) if isinstance(one, str) else one for one in cards]
    return {"id": deck_id, "course": deck_id.split("-")[0], "name": deck_id, "cards": listed}


def shelve(folder, *decks):
    paths = [folder / f"{one['id']}.json" for one in decks]
    folder.mkdir(parents=True, exist_ok=True)
    for path, one in zip(paths, decks, strict=True):
        path.write_text(json.dumps(one, indent=1), encoding="utf-8")
    return paths


def cards_on(day=0, environment=None, **flags):
    """A new process's view of the cards, so many days from today."""
    flags = {"today": TODAY + timedelta(day), **flags}
    return Cards(settings.load(flags, environment or {"DSH_HOME": "dsh"}, datetime.now()))
