"""Days as people write them: `2026-05-14`, `14 May`, `Friday`, `in 3 weeks`."""

import re
from datetime import date, timedelta

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_IN = {"day": 1, "week": 7, "month": 30}
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_ISO = r"\d{4}-\d{1,2}-\d{1,2}"
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_NAMED = rf"(?:(?:{_MONTH})\.? {_NTH}|(?:the )?{_NTH} (?:of )?(?:{_MONTH}))(?:,? \d{{4}})?"
_NEAR = rf"tomorrow|{'|'.join(_WEEKDAYS)}"
_GAP = rf"in \d{{1,3}} (?:{'|'.join(_DAYS_IN)})s?"
DAY = rf"(?:{_ISO}|{_NAMED}|{_NEAR})"

# "What happened on 6 June" and "forecast the weather in 3 days" set no deadline.
_OCCASION = r"(?:exam|test|finals?|midterm|interview|deadline)s?"
_DEADLINE = re.compile(
    rf"\b(?:by|before|until) (?P<after_by>{DAY})\b"
    rf"|\b{_OCCASION}\b[^.;]{{0,30}}?\b(?P<after_occasion>{DAY}|{_GAP})\b"
    rf"|\b(?P<alone>{_ISO})\b",
    re.IGNORECASE,
)


def read_day(text: str, today: date) -> date | None:
    """The day that the whole text names. Without a year, it is the next of that name."""
    said = " ".join(text.casefold().split())
    if not re.fullmatch(f"{DAY}|{_GAP}", said):
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", said)]
    try:
        if re.fullmatch(_ISO, said):
            return date(*numbers)
        if said == "tomorrow":
            return today + timedelta(1)
        if said in _WEEKDAYS:
            return today + timedelta((_WEEKDAYS.index(said) - today.weekday()) % 7 or 7)
        if re.fullmatch(_GAP, said):
            return today + timedelta(numbers[0] * _DAYS_IN[said.split()[-1].removesuffix("s")])
        return _named_day(said, numbers, today)
    except (ValueError, OverflowError):  # such as 30 February
        return None


def _named_day(said: str, numbers: list[int], today: date) -> date:
    month = next(number for number, name in enumerate(_MONTHS, 1) if name[:3] in said)
    if len(numbers) > 1:
        return date(numbers[1], month, numbers[0])
    is_over = (month, numbers[0]) < (today.month, today.day)
    return date(today.year + is_over, month, numbers[0])


def deadline_in(goal: str, today: date) -> date | None:
    """The day still to come by which a goal is to be reached, if it names one."""
    for found in _DEADLINE.finditer(goal):
        day = read_day(found[found.lastgroup or 0], today)
        if day and day > today:
            return day
    return None
