"""Decks and their cards. A card is an exercise with a place in a deck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tutor.core.exercise import Exercise

ALL, DUE = "all", "due"  # courses that no deck may claim
QUIZ, CONCEPT = "quiz", "concept"
TYPES = {"vocab": "Vocabulary", QUIZ: "Quiz", CONCEPT: "Concept", "tip": "Tip"}


@dataclass(frozen=True)
class Flashcard:
    id: str
    course: str
    deck: str
    deck_name: str
    type: str
    exercise: Exercise  # its one criterion is the back of the card
    hint: str = ""
    tags: tuple[str, ...] = ()
    # The card as its file has it, with any fields that only other tools know.
    written: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def shown(
        cls, id: str, course: str, deck: str, deck_name: str, exercise: Exercise
    ) -> "Flashcard":
        """A card that only displays an exercise: its text in front, its model answer behind."""
        front, back = exercise.sides
        sides = Exercise(front, (back,), explanation=exercise.explanation)
        return cls(id, course, deck, deck_name, CONCEPT, sides)

    @property
    def back(self) -> str:
        """The answer exactly as the deck words it; of a quiz, the text of the right choice."""
        return self.exercise.rubric[0]

    def is_right(self, choice: int) -> bool:
        """Goes by the choice's text, because a deck may list the right one twice."""
        return self.exercise.options[choice] == self.back

    @property
    def rateable(self) -> bool:
        """A card made from what is due elsewhere only displays."""
        return self.course != DUE

    @property
    def heading(self) -> str:
        return f"{self.deck_name} · {TYPES[self.type]}"

    @property
    def choices_text(self) -> str:
        numbered = enumerate(self.exercise.options, 1)
        return "\n".join(f"{number}) {choice}" for number, choice in numbered)

    def as_json(self) -> dict[str, Any]:
        """The card as its deck has it, with its course and deck."""
        written = self.written or card_json(self.id, self.type, self.exercise)
        return {**written, "course": self.course, "deck": self.deck}


@dataclass(frozen=True)
class Deck:
    id: str
    course: str
    name: str
    cards: tuple[Flashcard, ...]
    description: str = ""

    @classmethod
    def from_json(cls, deck: Mapping[str, Any]) -> "Deck":
        """From an object in which `deck_faults.faults` finds nothing."""
        cards = tuple(_read_card(deck, card) for card in deck["cards"])
        return cls(deck["id"], cards[0].course, deck["name"], cards, deck.get("description") or "")


def card_json(
    card_id: str, card_type: str, exercise: Exercise, tags: Sequence[str] = ()
) -> dict[str, Any]:
    """A new card as a deck's file holds it."""
    card: dict[str, Any] = {"id": card_id, "type": card_type, "prompt": exercise.text}
    if card_type == QUIZ:
        card["choices"] = list(exercise.options)
        card["answer"] = exercise.right_option
    else:
        card["answer"] = exercise.rubric[0]
    card["explanation"] = exercise.explanation
    if tags:
        card["tags"] = list(tags)
    return card


def _read_card(deck: Mapping[str, Any], card: Mapping[str, Any]) -> Flashcard:
    prompt, answer, explanation = card["prompt"], card["answer"], card["explanation"]
    if card["type"] == QUIZ:
        exercise = Exercise.choice(prompt, card["choices"], answer, explanation)
    else:
        exercise = Exercise(prompt, (answer,), explanation=explanation)
    return Flashcard(
        id=card["id"],
        course=deck["course"].strip(),
        deck=deck["id"],
        deck_name=deck["name"],
        type=card["type"],
        exercise=exercise,
        hint=card.get("hint") or "",
        tags=tuple(card.get("tags") or ()),
        written=card,
    )
