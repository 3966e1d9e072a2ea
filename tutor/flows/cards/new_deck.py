"""`card new`: the model drafts a deck, and each card is saved as soon as it is written."""

import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tutor.actions.cards import Cards
from tutor.agents.examiner.deck import Drafter
from tutor.core.errors import ModelDownError, ModelError, UsageError
from tutor.core.events import Saved
from tutor.core.formats.decks import ALL, DUE, QUIZ
from tutor.core.formats.slugs import slug
from tutor.core.language.question_faults import NEAR_DUPLICATE
from tutor.core.language.text import counted, likeness, one_line
from tutor.flows.session.desk import Desk
from tutor.store import decks

TRIES_A_CARD = 3
KINDS = ("concept", QUIZ, "vocab", "tip")
MARK = "draftedBy"


@dataclass(frozen=True)
class Draft:
    """A deck that is to be drafted, or added to."""

    subject: str
    course: str
    id: str
    path: Path

    @classmethod
    def of(cls, cards: Cards, subject: str, course: str = "") -> "Draft":
        """Refuses a deck that would replace, or add to, one that was not drafted here."""
        subject = one_line(subject)
        name, course = slug(subject) if course else "draft", slug(course or subject)
        if course in (ALL, DUE):
            raise UsageError(f"`{course}` can't be a course's name. Give another with --course.")
        deck_id = f"{course}-{name}"
        path = cards.settings.courses_dir / course / f"{name}.json"
        path = cards.catalogue.paths.get(deck_id, path)
        if (deck := decks.read(path)) and (MARK not in deck or deck["id"] != deck_id):
            raise UsageError(f"{path} is a deck of that name already. Word the subject otherwise.")
        return cls(subject, course, deck_id, path)

    @property
    def cards(self) -> list[dict[str, Any]]:
        return list((decks.read(self.path) or {}).get("cards", []))

    def add(self, card: dict[str, Any], desk: Desk) -> None:
        model = Path(desk.team.model.name).name
        new = {
            "id": self.id,
            "course": self.course,
            "name": f"{self.subject} (model-written)",
            "description": "This deck is model-written, and no person has checked it.",
            "author": "model-written",
            "date": desk.today,
            MARK: model,
            "cards": [],
        }
        decks.update(self.path, lambda old: (old or new) | {"cards": _with(old, card)})
        desk.learner.tell(Saved(str(self.path)))


def _with(deck: dict[str, Any] | None, card: dict[str, Any]) -> list[dict[str, Any]]:
    return [*(deck["cards"] if deck else []), card]


async def draft_deck(desk: Desk, draft: Draft, wanted: int, language: str = "") -> str:
    """Add `wanted` cards to the deck, and return a summary."""
    own = "" if draft.subject.isascii() else f'the language of the words "{draft.subject}"'
    drafter = Drafter(desk.team.model, draft.subject, one_line(language) or own, random.Random())
    known = [tag for card in draft.cards for tag in (card.get("tags") or [])[:1]]
    ideas: list[str] = []
    kept = dropped = 0
    while kept < wanted and kept + dropped < TRIES_A_CARD * wanted:
        ideas = ideas or await desk.wait("Choosing ideas", partial(drafter.ideas, known))
        if not ideas:
            break
        known.append(idea := ideas.pop(0))
        kind = KINDS[(kept + dropped) % len(KINDS)]
        doing = f"Writing card {kept + 1} of {wanted}"
        fields = await desk.wait(doing, partial(_written, drafter, draft, idea, kind))
        if fields is None:
            dropped += 1
            continue
        draft.add({"id": f"{draft.id}-{desk.new_id()}", "type": kind, **fields}, desk)
        kept += 1
        desk.say(f"Card {kept} of {wanted} is saved ({kind}): {idea}")
    if not kept:
        raise ModelError("The model wrote no usable card. Run again, or try another --model.")
    return (
        f"{counted(kept, 'card')} written to {draft.path}"
        + (f"; {dropped} dropped as doubtful or repeated" if dropped else "")
        + ("; the model had no more to give" if kept < wanted else "")
        + f". Models make mistakes, so read them over. Draw one: `tutor card --deck {draft.id}`"
    )


async def _written(drafter: Drafter, draft: Draft, idea: str, kind: str) -> dict[str, Any] | None:
    try:
        fields = await drafter.card(idea, kind)
    except ModelDownError:
        raise
    except ModelError:
        return None
    if fields is None or any(_repeats(fields, card) for card in draft.cards):
        return None
    return fields | {"tags": [idea]}


def _repeats(card: dict[str, Any], other: dict[str, Any]) -> bool:
    return likeness(card["prompt"], other["prompt"]) >= NEAR_DUPLICATE
