"""One card as a step of a conversation: ask, reveal, mark or take a self-rating, record."""

import re

from tutor.actions.cards import Cards
from tutor.core.commands import command
from tutor.core.events import Graded, Saved
from tutor.core.formats.decks import Flashcard
from tutor.core.grading import Criterion, Verdict
from tutor.core.language.answers import pick
from tutor.core.language.text import printable
from tutor.core.schedule.fsrs import Rating
from tutor.flows.session.desk import Desk
from tutor.flows.turn.choosing import choice

RATINGS = tuple(rating.value for rating in Rating)
# A code span, which is left alone; or a mark that Markdown would act on.
_MARKUP = re.compile(
    r"(`[^`\n]+`)|\\(?=[^\w\s]|_)|(?:\*+|(?<!\w)_+(?=[^\W_])|~~)(?=\S)|\](?=[(:])"
    r"|^[#>]|^[-=_*`~]{3,}(?=\w*$)",
    re.M,
)


async def ask_card(desk: Desk, cards: Cards, card: Flashcard) -> Rating | None:
    """How it went; None if it was skipped or left unrated, and so nothing was recorded."""
    desk.say(f"**{_literal(card.heading.strip())}**")
    front = _literal(card.prompt) + (f"\n\nHint: {_literal(card.hint)}" if card.hint else "")
    ask_id = f"card-{card.id}"
    rating = await (_quiz if card.choices else _recall)(desk, card, front, ask_id)
    if rating is None:
        return None
    due = cards.rate(card.id, rating)
    desk.learner.tell(Saved(cards.path))
    desk.say(f"*This comes back on {due}.*")
    return rating


async def _quiz(desk: Desk, card: Flashcard, front: str, ask_id: str) -> Rating | None:
    if (chosen := await choice(desk, front, card.choices, ask_id)) is None:
        return None
    right = chosen.option is not None and card.is_right(chosen.option)
    verdict = Verdict.RIGHT if right else Verdict.WRONG
    desk.learner.tell(Graded(ask_id, verdict, (Criterion(card.answer, right),)))
    _reveal(desk, card)
    return Rating.GOOD if right else Rating.AGAIN


async def _recall(desk: Desk, card: Flashcard, front: str, ask_id: str) -> Rating | None:
    reply = await desk.ask_text("choice", front, ("Show the answer",), ask_id)
    if command(reply)[0] == "skip":
        return None
    _reveal(desk, card)
    while True:
        reply = await desk.ask_text(
            "choice", "How well did you recall it?", RATINGS, f"{ask_id}-rating"
        )
        if not reply.strip() or command(reply)[0] == "skip":
            return None
        if (index := pick(reply, RATINGS)) is not None:
            return Rating(RATINGS[index])
        desk.say(f"Reply with a number from 1 to {len(RATINGS)}, or nothing to leave it unrated.")


def _reveal(desk: Desk, card: Flashcard) -> None:
    desk.say(f"**The answer:** {_literal(card.answer)}\n\n{_literal(card.explanation)}")


def _literal(text: str) -> str:
    """Markdown that shows a card's text as written: `__init__` and 2*3*4 keep their marks."""
    escaped = _MARKUP.sub(lambda m: m[1] or "".join(f"\\{c}" for c in m[0]), printable(text))
    return escaped.replace("\n", "  \n")
