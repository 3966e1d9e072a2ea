"""Decks and their cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tutor.core.exercise import Exercise

ALL, DUE = "all", "due"  # courses that no deck may claim
QUIZ, CONCEPT = "quiz", "concept"
TYPES = {"vocab": "Vocabulary", QUIZ: "Quiz", "concept": "Concept", "tip": "Tip"}


@dataclass(frozen=True)
class Flashcard:
    id: str
    course: str
    deck: str
    deck_name: str
    type: str
    prompt: str
    answer: str  # of a quiz, the text of the right choice
    explanation: str
    hint: str = ""
    tags: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    written: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def shown(
        cls, id: str, course: str, deck: str, deck_name: str, exercise: Exercise
    ) -> "Flashcard":
        """A card that only displays an exercise: its text in front, its model answer behind."""
        front, back = exercise.text, exercise.model_answer
        return cls(id, course, deck, deck_name, "concept", front, back, exercise.explanation)

    @property
    def exercise(self) -> Exercise:
        if self.choices:
            right = self.choices.index(self.answer)
            return Exercise.choice(self.prompt, self.choices, right, self.explanation)
        return Exercise(self.prompt, (self.answer,), explanation=self.explanation)

    def is_right(self, choice: int) -> bool:
        return self.choices[choice] == self.answer

    @property
    def rateable(self) -> bool:
        """A card made from what is due elsewhere only displays."""
        return self.course != DUE

    @property
    def heading(self) -> str:
        return f"{self.deck_name} · {TYPES[self.type]}"

    @property
    def choices_text(self) -> str:
        return "\n".join(f"{number}) {choice}" for number, choice in enumerate(self.choices, 1))

    def as_json(self) -> dict[str, Any]:
        """The card as its deck has it, with its course and deck."""
        keys = ("id", "type", "prompt", "answer", "explanation")
        written = self.written or {key: getattr(self, key) for key in keys}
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
        """From an object in which `validation.faults` finds nothing."""
        cards = tuple(_card(deck, card) for card in deck["cards"])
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


def _card(deck: Mapping[str, Any], card: Mapping[str, Any]) -> Flashcard:
    choices = tuple(card["choices"]) if card["type"] == QUIZ else ()
    return Flashcard(
        id=card["id"],
        course=deck["course"].strip(),
        deck=deck["id"],
        deck_name=deck["name"],
        type=card["type"],
        prompt=card["prompt"],
        answer=choices[card["answer"]] if choices else card["answer"],
        explanation=card["explanation"],
        hint=card.get("hint") or "",
        tags=tuple(card.get("tags") or ()),
        choices=choices,
        written=card,
    )
