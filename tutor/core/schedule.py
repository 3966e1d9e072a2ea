"""When a missed idea comes back: after 1, 3, 7 and 16 days, then never."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from tutor.core.course import ReviewItem
from tutor.core.grading import Confidence

INTERVALS = (1, 3, 7, 16)  # days, by passes
ROLLOVER_HOUR = 4
AMNESTY_OVER_ITEMS = 6
AMNESTY_OVER_DAYS = 3
AMNESTY_A_DAY = 3


def study_day(now: datetime, rollover_hour: int = ROLLOVER_HOUR) -> date:
    """Half past midnight still belongs to the evening before."""
    return (now - timedelta(hours=rollover_hour)).date()


def after_miss(item: ReviewItem, day: date, confidence: Confidence) -> ReviewItem:
    return replace(item, missed=day, confidence=confidence, due=day + timedelta(1), passes=0)


def after_right(item: ReviewItem, day: date, *, hinted: bool = False) -> ReviewItem | None:
    """The item's next state, or None once it retires."""
    if not item.is_due(day):
        return item
    if hinted:
        return replace(item, due=day + timedelta(1))
    passes = item.passes + 1
    if passes == len(INTERVALS):
        return None
    return replace(item, passes=passes, due=day + timedelta(INTERVALS[passes]))


def due_items(items: Sequence[ReviewItem], today: date) -> list[ReviewItem]:
    """Sure misses first, then the longest overdue."""
    due = (item for item in items if item.is_due(today))
    return sorted(due, key=lambda i: (i.confidence is not Confidence.SURE, i.due or today))


def amnesty(
    items: Sequence[ReviewItem], today: date, unit_number: Callable[[ReviewItem], int]
) -> list[tuple[ReviewItem, date]]:
    """After a long absence, new dates for all but the three due items that matter most."""
    due = due_items(items, today)
    oldest = min((item.due or today for item in due), default=today)
    if len(due) <= AMNESTY_OVER_ITEMS or (today - oldest).days <= AMNESTY_OVER_DAYS:
        return []
    due.sort(
        key=lambda i: (i.confidence is Confidence.SURE, unit_number(i), i.missed or date.min),
        reverse=True,
    )
    load = Counter(item.due for item in items)
    first_free = {days: today + timedelta(days) for days in INTERVALS}
    moves = []
    for item in due[AMNESTY_A_DAY:]:
        interval = INTERVALS[item.passes]
        while load[first_free[interval]] >= AMNESTY_A_DAY:
            first_free[interval] += timedelta(1)
        load[first_free[interval]] += 1
        moves.append((item, first_free[interval]))
    return moves
