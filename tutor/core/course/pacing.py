"""A course with a deadline: when each unit is to be passed, and what comes before the day.

The units are spread evenly from the day on which the deadline was set. The eve of the deadline is
kept for a mock exam, and no review is left until after it.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

from tutor.core.course.units import Deadline, Mark, Unit
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.sessions import MOCK_EXAM
from tutor.core.language.dates import deadline_in
from tutor.core.language.text import counted

REVIEWS_A_DAY = 6  # that are pulled in, while there are days to spare
A_DAY = timedelta(1)


@dataclass(frozen=True)
class Pace:
    deadline: date
    today: date
    start: date
    targets: list[tuple[Unit, date]]  # each unit still to pass, and the day to pass it by

    @property
    def eve(self) -> date:
        return self.deadline - A_DAY

    @property
    def is_over(self) -> bool:
        return self.today > self.deadline

    @property
    def units_behind(self) -> int:
        return sum(day < self.today for _, day in self.targets)

    @property
    def on_track(self) -> bool | None:
        """None once the day has passed."""
        return None if self.is_over else not self.units_behind

    def __str__(self) -> str:
        if self.is_over:
            return f"the deadline, {self.deadline}, has passed"
        if not self.targets:
            return f"on track for {self.deadline}: every unit is passed"
        days_left = max((self.eve - self.today).days, 1)
        work = f"{counted(len(self.targets), 'unit')} to pass in {counted(days_left, 'day')}"
        if self.units_behind:
            return f"behind for {self.deadline} by {counted(self.units_behind, 'unit')}: {work}"
        return f"on track for {self.deadline}: {work}, the next by {self.targets[0][1]}"


def pace(log: Log, today: date) -> Pace | None:
    """None if the course has no deadline."""
    first_sitting = min((row.day for row in log.sessions if row.day), default=today)
    deadline = log.profile.deadline or Deadline(deadline_in(log.profile.goal, first_sitting))
    if deadline.day is None:
        return None
    start = deadline.set_on or first_sitting
    left = [unit for unit in log.units if unit.mark is not Mark.PASSED]
    to_spread = max(len(log.units) - deadline.passed_then, len(left))
    days = max((deadline.day - start).days - 1, 1)

    targets = []
    for place, unit in enumerate(left, to_spread - len(left) + 1):
        targets.append((unit, start + timedelta(ceil(place * days / to_spread) - 1)))
    return Pace(deadline.day, today, start, targets)


def with_reviews_pulled_in(log: Log, today: date) -> Log:
    """What would come due on the day or after it comes due as late before it as there is room."""
    now = pace(log, today)
    if now is None or now.eve <= today:
        return log
    load = Counter(item.due for item in log.items)
    day = now.eve
    moves = []
    for item in log.items:
        if item.due is None or item.due <= now.eve:
            continue
        while load[day] >= REVIEWS_A_DAY and day > today + A_DAY:
            day -= A_DAY
        load[day] += 1
        moves.append((item, day))
    return log.rescheduled(moves)


def mock_exam_is_due(log: Log, today: date) -> bool:
    """Once when every unit is passed, and once on the eve of the deadline or on the day."""
    now = pace(log, today)
    if now is None or now.is_over or all(unit.mark is Mark.NEW for unit in log.units):
        return False
    if today < now.eve and now.targets:
        return False
    since = now.eve if today >= now.eve else now.start
    return not any(row.unit == MOCK_EXAM and row.day and row.day >= since for row in log.sessions)
