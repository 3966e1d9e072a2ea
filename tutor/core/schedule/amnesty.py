"""After a long absence, most of the backlog is spread over the coming days.

A wall of overdue reviews is what makes a learner give up. Only dates move, so no progress is lost.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

# A backlog is forgiven if it has more items than this, and the oldest is more days late than this.
BACKLOG_ITEMS = 6
BACKLOG_DAYS = 3
AMNESTY_A_DAY = 3


class Timing(NamedTuple):
    """When something is due under any schedule, and what decides how much it matters."""

    due: date
    interval: int  # in days
    sure: bool = False  # the learner was, when they missed it
    unit: int = 0
    missed: date = date.min

    @property
    def importance(self) -> tuple[bool, int, date]:
        """Sure misses matter most, then the latest unit, then the latest miss."""
        return self.sure, self.unit, self.missed


def new_dates(timings: Sequence[Timing], today: date) -> dict[int, date]:
    """Later dates, by index, for all that is due but the few that matter most.

    It is empty unless the backlog is both large and old.
    """
    backlog = [index for index, timing in enumerate(timings) if timing.due <= today]
    if len(backlog) <= BACKLOG_ITEMS:
        return {}
    backlog.sort(key=lambda index: timings[index].due)
    oldest = timings[backlog[0]]
    if (today - oldest.due).days <= BACKLOG_DAYS:
        return {}

    backlog.sort(key=lambda index: timings[index].importance, reverse=True)
    load = Counter(timing.due for timing in timings)
    # Each waits its own interval, and then for a day with room. The search for that day goes on
    # from where the last one ended, or a large backlog would take quadratic time.
    first_free: dict[int, date] = {}
    moves = {}
    for index in backlog[AMNESTY_A_DAY:]:
        interval = timings[index].interval
        day = first_free.get(interval, today + timedelta(interval))
        while load[day] >= AMNESTY_A_DAY:
            day += timedelta(1)
        load[day] += 1
        first_free[interval] = day
        moves[index] = day
    return moves
