"""A card's two sides as plain text."""

from tutor.core.formats.decks import Flashcard


def front(card: Flashcard) -> str:
    lines = [f"── {card.heading} ──", card.prompt]
    if card.choices:
        lines.append(card.choices_text)
    if card.hint:
        lines.append(f"Hint: {card.hint}")
    return "\n".join(lines)


def back(card: Flashcard) -> str:
    answer = card.answer
    if card.choices:
        answer = f"{card.choices.index(card.answer) + 1}) {answer}"
    return f"Answer: {answer}\n{card.explanation}"
