"""A maker of sums, a program to mend, and a learner who can do both."""

import re

from tutor.agents.makers.maker import Support
from tutor.core.exercise import NUMBER, PROGRAM, Exercise

DOUBLE = Exercise(
    "Mend `double`.",
    ("def double(n):\n    return n * 2",),
    PROGRAM,
    language="python",
    code="def double(n):\n    return n + 2",
    tests="assert double(5) == 10",
)


def sum_of(first, opening="Work out"):
    return Exercise(f"{opening} {first} + 100.", (str(first + 100),), NUMBER, pattern="sum")


class Sums:
    """Each sum starts with a number that the learner has not had."""

    def __init__(self):
        self.orders = []

    async def make(self, order, chance):
        self.orders.append(order)
        opening = "Complete" if order.support is Support.TO_COMPLETE else "Work out"
        return sum_of(len(order.avoid) + 1, opening)

    async def vary(self, exercise, chance):
        if exercise.pattern != "sum":
            return None
        return sum_of(chance.randrange(1000, 10**9), "Vary")


class Only:
    """A maker that has one exercise."""

    def __init__(self, exercise):
        self._exercise = exercise

    async def make(self, order, chance):
        return self._exercise

    async def vary(self, exercise, chance):
        return None


def solved(ask):
    first = re.search(r"(\d+) \+ 100", ask.text)[1]
    return f"{int(first) + 100} (sure)"
