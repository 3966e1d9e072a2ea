"""When a missed idea comes back: after 1, 3, 7 and 16 days, then never; or when FSRS says."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tutor.core.course.units import ReviewItem
from tutor.core.grading import Confidence
from tutor.core.schedule import fsrs as memory
from tutor.core.schedule.fsrs import Memory, Rating

INTERVALS = (1, 3, 7, 16)  # days, by passes
ROLLOVER_HOUR = 4
AMNESTY_OVER_ITEMS = 6
AMNESTY_OVER_DAYS = 3
AMNESTY_A_DAY = 3


def study_day(now: datetime, rollover_hour: int = ROLLOVER_HOUR) -> date:
    """Half past midnight still belongs to the evening before."""
    return (now - timedelta(hours=rollover_hour)).date()


def after_miss(
    item: ReviewItem, day: date, confidence: Confidence, *, fsrs: bool = False
) -> ReviewItem:
    state = memory.after(_memory(item, day), Rating.AGAIN, day) if fsrs else None
    due = day + timedelta(1)
    return replace(item, missed=day, confidence=confidence, due=due, passes=0, memory=state)


def after_right(
    item: ReviewItem, day: date, *, hinted: bool = False, fsrs: bool = False
) -> ReviewItem | None:
    """The item's next state, or None once it retires, which under FSRS it never does."""
    if not item.is_due(day):
        return item
    if hinted:
        return replace(item, due=day + timedelta(1))
    passes = item.passes + 1
    if fsrs:
        state = memory.after(_memory(item, day), Rating.GOOD, day)
        return replace(item, passes=min(passes, len(INTERVALS) - 1), due=state.fades, memory=state)
    if passes == len(INTERVALS):
        return None
    return replace(item, passes=passes, due=day + timedelta(INTERVALS[passes]), memory=None)


def _memory(item: ReviewItem, day: date) -> Memory | None:
    """An item that comes from the ladder is taken to have climbed it on time."""
    if item.memory or item.missed is None or item.missed >= day:
        return item.memory
    state = memory.after(None, Rating.AGAIN, item.missed)
    for gap in INTERVALS[: item.passes]:
        state = memory.after(state, Rating.GOOD, min(state.reviewed + timedelta(gap), day))
    return state


def due_items(items: Sequence[ReviewItem], today: date) -> list[ReviewItem]:
    """Sure misses first, then the longest overdue."""
    due = (item for item in items if item.is_due(today))
    return sorted(due, key=lambda i: (i.confidence is not Confidence.SURE, i.due or today))


class Waiting(NamedTuple):
    """Anything that is scheduled, as far as an amnesty cares."""

    due: date
    interval: int  # days
    sure: bool = False  # the learner was, when they missed it
    unit: int = 0
    missed: date = date.min


def waiting(item: ReviewItem, today: date, unit: int) -> Waiting:
    sure = item.confidence is Confidence.SURE
    return Waiting(item.due or today, INTERVALS[item.passes], sure, unit, item.missed or date.min)


def forgiven(scheduled: Sequence[Waiting], today: date) -> dict[int, date]:
    """After a long absence, new dates by index for all but the three due that matter most."""
    due = sorted(
        (n for n, one in enumerate(scheduled) if one.due <= today), key=lambda n: scheduled[n].due
    )
    if len(due) <= AMNESTY_OVER_ITEMS or (today - scheduled[due[0]].due).days <= AMNESTY_OVER_DAYS:
        return {}
    due.sort(
        key=lambda n: (scheduled[n].sure, scheduled[n].unit, scheduled[n].missed), reverse=True
    )
    load = Counter(one.due for one in scheduled)
    first_free = {one.interval: today + timedelta(one.interval) for one in scheduled}
    moves = {}
    for n in due[AMNESTY_A_DAY:]:
        interval = scheduled[n].interval
        while load[first_free[interval]] >= AMNESTY_A_DAY:
            first_free[interval] += timedelta(1)
        load[first_free[interval]] += 1
        moves[n] = first_free[interval]
    return moves


def amnesty(
    items: Sequence[ReviewItem], today: date, unit_number: Callable[[ReviewItem], int]
) -> list[tuple[ReviewItem, date]]:
    moves = forgiven([waiting(item, today, unit_number(item)) for item in items], today)
    return [(items[n], day) for n, day in moves.items()]
