"""When a missed idea comes back: after 1, 3, 7 and 16 days, then never; or when FSRS says."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from tutor.core.course.units import ReviewItem
from tutor.core.grading import Confidence
from tutor.core.schedule.amnesty import Timing
from tutor.core.schedule.fsrs import Memory, Rating, memory_after

INTERVALS = (1, 3, 7, 16)  # days, by passes
MOST_PASSES = len(INTERVALS) - 1


def after_miss(
    item: ReviewItem, day: date, confidence: Confidence, *, fsrs: bool = False
) -> ReviewItem:
    """The item back on the lowest rung, and due the next day."""
    memory = None
    if fsrs:
        memory = memory_after(_memory_of(item, day), Rating.AGAIN, day)
    due = day + timedelta(1)
    return replace(item, missed=day, confidence=confidence, due=due, passes=0, memory=memory)


def after_right(
    item: ReviewItem, day: date, *, hinted: bool = False, fsrs: bool = False
) -> ReviewItem | None:
    """The item's next state, or None once it retires, which under FSRS it never does."""
    if not item.is_due(day):
        return item  # an early answer says little about what will last
    if hinted:
        return replace(item, due=day + timedelta(1))
    passes = item.passes + 1
    if fsrs:
        memory = memory_after(_memory_of(item, day), Rating.GOOD, day)
        return replace(item, passes=min(passes, MOST_PASSES), due=memory.fades, memory=memory)
    if passes > MOST_PASSES:
        return None
    return replace(item, passes=passes, due=day + timedelta(INTERVALS[passes]), memory=None)


def _memory_of(item: ReviewItem, day: date) -> Memory | None:
    """What FSRS knows of an item. One from the ladder is taken to have climbed it on time."""
    if item.memory or item.missed is None or item.missed >= day:
        return item.memory
    memory = memory_after(None, Rating.AGAIN, item.missed)
    for gap in INTERVALS[: item.passes]:
        reviewed = min(memory.reviewed + timedelta(gap), day)
        memory = memory_after(memory, Rating.GOOD, reviewed)
    return memory


def due_items(items: Sequence[ReviewItem], today: date) -> list[ReviewItem]:
    """The items that are due: sure misses first, then the longest overdue."""
    due = [item for item in items if item.is_due(today)]
    return sorted(due, key=lambda item: (item.confidence is not Confidence.SURE, item.due or today))


def timing(item: ReviewItem, today: date, unit_number: int = 0) -> Timing:
    return Timing(
        due=item.due or today,
        interval=INTERVALS[item.passes],
        sure=item.confidence is Confidence.SURE,
        unit=unit_number,
        missed=item.missed or date.min,
    )
