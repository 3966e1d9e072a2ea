"""Where a learner stands in a topic, read off the log."""

import re
from dataclasses import dataclass
from datetime import date

from tutor.core.course.units import Mark, ReviewItem, Session, Step, Unit
from tutor.core.formats.log.log import Log
from tutor.core.language.text import counted
from tutor.core.schedule.ladder import due_items


def next_unit(log: Log) -> Unit | None:
    return next((unit for unit in log.units if unit.mark is not Mark.PASSED), None)


def covered(log: Log) -> list[Unit]:
    return [unit for unit in log.units if unit.mark is not Mark.NEW]


def unit_of(log: Log, session: Session) -> Unit | None:
    """The unit that a sitting taught: by its title or, if that was reworded, its number."""
    found = re.fullmatch(r"(?:(\d{1,6})[.)]?\s*)?(.*)", session.unit, re.S)
    assert found
    numbered = (unit for unit in log.units if found[1] and unit.number == int(found[1]))
    return log.unit(found[2]) or next(numbered, None)


def previous_unit(log: Log) -> Unit | None:
    taught = (unit_of(log, session) for session in reversed(log.sessions))
    candidates = (unit for unit in taught if unit and unit.mark is not Mark.NEW)
    return next(candidates, None) or next(reversed(covered(log)), None)


def item_units(log: Log) -> dict[ReviewItem, Unit]:
    """Each item's unit. Other tools name none, so there it is the one taught that day."""
    by_day = {row.day: unit for row in log.sessions if (unit := unit_of(log, row))}
    by_title = {unit.title: unit for unit in log.units}
    found = ((item, by_title.get(item.unit) or by_day.get(item.missed)) for item in log.items)
    return {item: unit for item, unit in found if unit}


def longest_unseen(log: Log) -> list[Unit]:
    """The units covered so far, the one that has gone longest without a question first."""
    seen: dict[int, int] = {}
    for position, session in enumerate(log.sessions, 1):
        if unit := unit_of(log, session):
            seen[unit.number] = position
        for number in re.findall(r"revisited unit (\d{1,6})", session.notes):
            seen[int(number)] = position
    return sorted(covered(log), key=lambda unit: seen.get(unit.number, 0))


def what_failed(log: Log, unit: Unit, before: int) -> str:
    """The notes of the last sitting on this unit, before the one of that number."""
    earlier = (row for row in reversed(log.sessions) if row.number < before)
    notes = next((row.notes for row in earlier if unit_of(log, row) == unit), "")
    return re.sub(r"revisited unit \d+;? ?|check skipped;? ?|hinted;? ?", "", notes).strip("; ")


@dataclass(frozen=True)
class Status:
    slug: str
    title: str
    units_done: int
    units_total: int
    last_session: date | None
    due: int
    next: str
    paused: bool


def status(slug: str, log: Log, today: date) -> Status:
    due = len(due_items(log.items, today))
    return Status(
        slug=slug,
        title=log.title or slug,
        units_done=sum(unit.mark is Mark.PASSED for unit in log.units),
        units_total=len(log.units),
        last_session=max((row.day for row in log.sessions if row.day), default=None),
        due=due,
        next=_suggestion(log, due),
        paused=log.profile.paused,
    )


def _suggestion(log: Log, due: int) -> str:
    if log.profile.paused:
        return "paused"
    if waiting := sum(turn.awaits_grade for turn in log.turns):
        return f"have {counted(waiting, 'answer')} graded"
    if log.sitting and log.sitting.step is Step.CHECK:
        return f"finish the check on {log.sitting.unit}"
    steps = [f"review {counted(due, 'item')}"] if due else []
    if unit := next_unit(log):
        steps.append(f"unit {unit}" + (" (another angle)" if unit.mark is Mark.TAUGHT else ""))
    return ", then ".join(steps) or "finished: quiz yourself, or extend the syllabus"


def preview(log: Log, today: date) -> str:
    """The next sitting, in a line."""
    unit = next_unit(log)
    lesson = "the syllabus is finished, so a review or an extension"
    if unit:
        lesson = f"unit {unit}" + (", from another angle" if unit.mark is Mark.TAUGHT else "")
    dates = [max(item.due or today, today) for item in log.items]
    if not dates:
        return f"{lesson}."
    return f"{lesson}; {counted(dates.count(min(dates)), 'review')} due on {min(dates)}."
