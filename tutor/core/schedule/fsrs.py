"""How firmly something is remembered, by FSRS with its default weights, in whole days.

The library is imported where it is used, so that reading a due date doesn't wait for it to load.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import fsrs

LEAST_STABILITY = 0.01
MOST_DAYS = 36_500


class Rating(StrEnum):
    AGAIN = "again"
    HARD = "hard"
    GOOD = "good"
    EASY = "easy"


@dataclass(frozen=True)
class Memory:
    stability: float  # the days until the chance of recall has fallen to 90%
    difficulty: float
    reviewed: date

    def __post_init__(self) -> None:
        if not (0 < self.stability <= MOST_DAYS and 1 <= self.difficulty <= 10):
            raise ValueError(f"stability is above 0 and up to {MOST_DAYS}, and difficulty 1 to 10")

    @property
    def interval(self) -> int:
        """The whole days from one review to the next."""
        return max(round(self.stability), 1)

    @property
    def fades(self) -> date:
        return self.reviewed + timedelta(self.interval)


def memory_after(memory: Memory | None, rating: Rating, day: date) -> Memory:
    """The memory after a review, rounded as it is written, so that it reads back the same."""
    import fsrs

    if memory:
        day = max(day, memory.reviewed)  # an answer may be graded after a later one
    card, _ = _scheduler().review_card(_card(memory), fsrs.Rating[rating.title()], _moment(day))
    assert card.stability and card.difficulty
    stability = min(max(round(card.stability, 2), LEAST_STABILITY), MOST_DAYS)
    return Memory(stability, round(card.difficulty, 2), day)


def due(memory: Memory, rating: Rating) -> date:
    """The day of the next review. What was just forgotten comes back the next day."""
    if rating is Rating.AGAIN:
        return memory.reviewed + timedelta(1)
    return memory.fades


def recall(memory: Memory, day: date) -> float:
    """The chance of recalling it on that day."""
    return _scheduler().get_card_retrievability(_card(memory), _moment(day))


@cache
def _scheduler() -> "fsrs.Scheduler":
    import fsrs

    # Learning steps are minutes long, and fuzzing would make a date depend on chance.
    return fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def _card(memory: Memory | None) -> "fsrs.Card":
    import fsrs

    if memory is None:
        return fsrs.Card(card_id=0)
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review,
        stability=memory.stability,
        difficulty=memory.difficulty,
        last_review=_moment(memory.reviewed),
    )


def _moment(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
