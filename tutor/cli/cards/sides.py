"""A card's two sides as plain text."""

from tutor.core.formats.decks import Flashcard


def front(card: Flashcard) -> str:
    lines = [f"── {card.heading} ──", card.exercise.text]
    if card.exercise.options:
        lines.append(card.choices_text)
    if card.hint:
        lines.append(f"Hint: {card.hint}")
    return "\n".join(lines)


def back(card: Flashcard) -> str:
    answer = card.back
    if card.exercise.options:
        answer = f"{card.exercise.options.index(card.back) + 1}) {answer}"
    return f"Answer: {answer}\n{card.exercise.explanation}"
