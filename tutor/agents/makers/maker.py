"""What a maker of exercises is asked for, and what it does."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Protocol

from tutor.core.exercise import Exercise
from tutor.core.passage import Passage


class Support(StrEnum):
    """Help fades: the lesson has a worked example, then comes one to complete, then one alone."""

    TO_COMPLETE = "to complete"
    ALONE = "alone"


@dataclass(frozen=True)
class Order:
    """What an exercise is to be made from."""

    topic: str
    unit: str
    passages: tuple[Passage, ...]  # all of the unit's, in order; none if it is taught from memory
    support: Support = Support.ALONE
    language: str = "English"  # that the learner is taught in
    avoid: tuple[Exercise, ...] = ()  # those that the learner has had
    shown: tuple[Passage, ...] = ()  # the lesson's worked example, whose answer they have seen


class Maker(Protocol):
    async def make(self, order: Order, chance: Random) -> Exercise | None:
        """A new exercise, or None if the unit gives none. None comes at once in another subject."""

    async def vary(self, exercise: Exercise, chance: Random) -> Exercise | None:
        """A fresh exercise on the same idea, with no model; None if this one isn't the maker's."""
