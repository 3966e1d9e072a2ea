"""Which day a moment counts for."""

from datetime import date, datetime, timedelta

ROLLOVER_HOUR = 4


def study_day(now: datetime, rollover_hour: int = ROLLOVER_HOUR) -> date:
    """The day of study that `now` falls in. Half past midnight belongs to the evening before."""
    return (now - timedelta(hours=rollover_hour)).date()
