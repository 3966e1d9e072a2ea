"""A card's two sides as plain text."""

from tutor.core.formats.decks import Flashcard


def front(card: Flashcard) -> str:
    hint = f"Hint: {card.hint}" if card.hint else ""
    return "\n".join(filter(None, [f"── {card.heading} ──", card.prompt, card.choices_text, hint]))


def back(card: Flashcard) -> str:
    number = f"{card.choices.index(card.answer) + 1}) " if card.choices else ""
    return f"Answer: {number}{card.answer}\n{card.explanation}"
