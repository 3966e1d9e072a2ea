from collections import Counter
from datetime import date, datetime, timedelta

from tests.conftest import TODAY
from tutor.core.course.units import ReviewItem
from tutor.core.grading import Confidence
from tutor.core.schedule import amnesty, ladder
from tutor.core.schedule.day import study_day


def late(days, count):
    return [ReviewItem(f"item {n}", None, due=TODAY - timedelta(days)) for n in range(count)]


def forgiven(items):
    moves = amnesty.new_dates([ladder.timing(item, TODAY) for item in items], TODAY)
    return [(items[index], day) for index, day in moves.items()]


def test_the_gaps_are_1_3_7_and_16_days():
    item, day, gaps = ladder.after_miss(late(0, 1)[0], TODAY, Confidence.HALF), TODAY, []
    while item:
        gaps.append((item.due - day).days)
        day = item.due
        item = ladder.after_right(item, day)
    assert gaps == [1, 3, 7, 16]


def test_a_right_answer_before_the_item_is_due_changes_nothing():
    (item,) = late(-1, 1)
    assert ladder.after_right(item, TODAY) == item


def test_the_day_rolls_over_at_four():
    assert study_day(datetime(2026, 3, 10, 3, 59)) == date(2026, 3, 9)
    assert study_day(datetime(2026, 3, 10, 4, 0)) == date(2026, 3, 10)


def test_the_amnesty_needs_over_six_items_and_over_three_days():
    moved = [len(forgiven(late(days, count))) for days, count in ((4, 6), (3, 7), (4, 7))]
    assert moved == [0, 0, 4]


def test_the_amnesty_keeps_sure_misses_and_gives_no_day_over_three():
    sure = ReviewItem("sure", None, Confidence.SURE, TODAY)
    moves = forgiven([*late(30, 19), sure])
    assert sure not in dict(moves)
    assert len(moves) == 17
    assert max(Counter(day for _, day in moves).values()) == 3
    assert min(day for _, day in moves) == TODAY + timedelta(1)
