"""Setting a course's deadline, or taking it off."""

from datetime import date

from tutor.core.course import pacing
from tutor.core.course.units import Deadline, Mark
from tutor.core.errors import UsageError
from tutor.core.formats.log.log import Log
from tutor.core.language.dates import read_day
from tutor.core.language.text import shorten
from tutor.store.topic import Topic

NONE = "none"  # takes a deadline off


def checked(by: str, today: date) -> str:
    """`--by` as a full date, or as it is if it is empty or `none`. Raises `UsageError`."""
    if by.strip().casefold() in ("", NONE):
        return by.strip().casefold()
    day = read_day(by, today)
    if day is None:
        raise UsageError(
            f"“{shorten(by, 40)}” is not a day. Write the deadline as YYYY-MM-DD, `14 May`, "
            "`Friday` or `in 3 weeks`, or `none` to take it off."
        )
    if day < today:
        raise UsageError(f"The deadline, {day}, has passed: today is {today}.")
    return str(day)


def set_deadline(topic: Topic, day: date | None, today: date) -> bool:
    """False if that is its deadline already: the same day again doesn't start the plan afresh."""

    def dated(log: Log) -> Log:
        if log.profile.deadline and log.profile.deadline.day == day:
            return log
        passed = sum(unit.mark is Mark.PASSED for unit in log.units)
        log = log.with_setting("Deadline", str(Deadline(day, today, passed)))
        return pacing.with_reviews_pulled_in(log, today)

    return topic.update(dated)
