"""When a source's card comes back: the higher its box, the longer it waits."""

from dataclasses import replace
from datetime import date, timedelta

from tutor.core.formats.boxes import TOP_BOX, BoxedCard
from tutor.core.grading import Verdict
from tutor.core.schedule.amnesty import Timing

DAYS = (1, 3, 7, 14, 30)  # by box


def after(card: BoxedCard, verdict: Verdict, day: date, *, hinted: bool = False) -> BoxedCard:
    """The card once answered: a box up if right, in box 1 if wrong, else where it was."""
    card = replace(card, seen=card.seen + 1, due=day + timedelta(1))
    if verdict is Verdict.WRONG:
        return replace(card, box=1)
    if verdict is not Verdict.RIGHT or hinted:
        return card
    box = min(card.box + 1, TOP_BOX)
    return replace(card, box=box, due=day + timedelta(DAYS[box - 1]), correct=card.correct + 1)


def timing(card: BoxedCard, today: date) -> Timing:
    return Timing(card.due or today, DAYS[card.box - 1])
