"""One card as a step of a conversation: ask, reveal, mark or take a self-rating, record."""

import re

from tutor.core.course.units import Origin, Step, Turn
from tutor.core.events import Graded, Saved
from tutor.core.exercise import CHOICE
from tutor.core.formats.decks import Flashcard
from tutor.core.grading import Grade, Verdict
from tutor.core.language.text import printable
from tutor.core.reply import Command, Reply
from tutor.core.schedule.fsrs import Rating
from tutor.flows.session.desk import Desk
from tutor.flows.turn import ask
from tutor.flows.turn.choice_sheet import ChoiceSheet
from tutor.flows.turn.sheet import Then
from tutor.queue.schedule import Ratings

RATINGS = tuple(rating.value for rating in Rating)
_MARKUP = re.compile(
    r"""(?P<code>`[^`\n]+`)
      | \\(?=[^\w\s]|_)                       # a backslash that would escape something
      | (?:\*+|(?<!\w)_+(?=[^\W_])|~~)(?=\S)  # the start of emphasis or a strike
      | \](?=[(:])                            # the middle of a link
      | ^[\#>]                                # a heading or a quotation
      | ^[-=_*`~]{3,}(?=\w*$)                 # a rule or a fence
    """,
    re.M | re.X,
)


async def ask_card(desk: Desk, ratings: Ratings, card: Flashcard) -> Rating | None:
    """Ask a card and record how it went. None if it was skipped or left unrated."""
    desk.heading(_literal(card.heading.strip()))
    front = _literal(card.exercise.text)
    if card.hint:
        front += f"\n\nHint: {_literal(card.hint)}"
    ask_id = f"card-{card.id}"
    if card.exercise.kind == CHOICE:
        rating = await _marked(desk, card, front, ask_id)
    else:
        rating = await _self_rated(desk, card, front, ask_id)
    if rating is None:
        return None

    due = ratings.rate(card.id, rating)
    desk.learner.tell(Saved(ratings.path))
    desk.aside(f"This comes back on {due}.")
    return rating


class _QuizCardSheet(ChoiceSheet):
    rating: Rating | None = None  # what its grade amounts to, once it has one

    async def aside(self, reply: Reply, turn: Turn) -> Then | None:
        if reply.command is Command.SKIP:
            return Then.MOVE_ON
        return None

    async def record(self, turn: Turn, grade: Grade) -> bool:
        self.desk.learner.tell(Graded(turn.id, grade.verdict, grade.criteria))
        self.rating = Rating.GOOD if grade.verdict is Verdict.RIGHT else Rating.AGAIN
        return True


async def _marked(desk: Desk, card: Flashcard, front: str, ask_id: str) -> Rating | None:
    turn = Turn(ask_id, 0, Step.QUIZ, Origin.ITEM, question=card.exercise, wording=front)
    sheet = _QuizCardSheet(desk, turn)
    if await ask.put(sheet, turn):
        _reveal(desk, card)
    return sheet.rating


async def _self_rated(desk: Desk, card: Flashcard, front: str, ask_id: str) -> Rating | None:
    reply = await desk.ask("choice", front, ("Show the answer",), ask_id)
    if reply.command is Command.SKIP:
        return None
    _reveal(desk, card)
    while True:
        reply = await desk.ask("choice", "How well did you recall it?", RATINGS, f"{ask_id}-rating")
        if reply.is_empty or reply.command is Command.SKIP:
            return None
        index = reply.pick(RATINGS)
        if index is not None:
            return Rating(RATINGS[index])
        desk.say(f"Reply with a number from 1 to {len(RATINGS)}, or nothing to leave it unrated.")


def _reveal(desk: Desk, card: Flashcard) -> None:
    desk.say(f"**The answer:** {_literal(card.back)}\n\n{_literal(card.exercise.explanation)}")


def _literal(text: str) -> str:
    """Markdown that shows a card's text as written: `__init__` and 2*3*4 keep their marks."""
    return _MARKUP.sub(_escaped, printable(text)).replace("\n", "  \n")


def _escaped(found: re.Match[str]) -> str:
    if found["code"]:  # Markdown shows a code span as it is
        return found["code"]
    return "".join(f"\\{mark}" for mark in found[0])
