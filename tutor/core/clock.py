"""The time of day on the study day."""

from datetime import date, datetime

from tutor.core.schedule.day import study_day


def moment(now: datetime, today: date, rollover_hour: int) -> datetime:
    """Now, unless the user has set another date: then this time of day on that one."""
    if today in (now.date(), study_day(now, rollover_hour)):
        return now
    return datetime.combine(today, now.time())
