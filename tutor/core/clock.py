"""The time of day on the study day."""

from datetime import date, datetime

from tutor.core.schedule import study_day


def moment(now: datetime, today: date) -> datetime:
    """Now, unless the user has set another date: then this time of day on that one."""
    return now if today in (now.date(), study_day(now)) else datetime.combine(today, now.time())
