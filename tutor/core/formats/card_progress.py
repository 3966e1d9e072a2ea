"""What a learner has seen and rated. Its JSON extends idle-scholar's, so one reader serves both."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, TypeVar

from tutor.core.schedule import fsrs as memory
from tutor.core.schedule.fsrs import Memory, Rating

VERSION = 1
T = TypeVar("T")


@dataclass
class Seen:
    count: int = 0
    last_seen: str | float = ""  # our study day, or the other tool's moment
    draw: int = 0  # the number of the draw that last showed it; 0 if only the other tool has
    memory: Memory | None = None
    due: date | None = None
    written: Mapping[str, Any] = field(default_factory=dict)

    @property
    def recency(self) -> tuple[int, float]:
        if not isinstance(self.last_seen, str):
            return self.draw, self.last_seen / 1000  # JavaScript counts in milliseconds
        with suppress(ValueError):
            moment = datetime.fromisoformat(self.last_seen)
            return self.draw, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return self.draw, 0

    def shown_on(self, day: date) -> bool:
        return self.last_seen == day.isoformat()


@dataclass
class CardProgress:
    course: str = ""
    cards: dict[str, Seen] = field(default_factory=dict)
    daily: Counter[date] = field(default_factory=Counter)
    run: tuple[int, date | None] = (0, None)  # a streak and its last day; it may predate `daily`
    total_draws: int = 0
    opted_out: bool = False
    imported: bool = False
    written: Mapping[str, Any] = field(default_factory=dict)

    def streak(self, today: date) -> int:
        """Days in a row with a card. Today still may have one, so it breaks no streak yet."""
        length, last = self.run
        end = last.toordinal() if last else 0
        days = {day.toordinal() for day, count in self.daily.items() if count}
        days.update(range(end, max(end - length, 0), -1))
        start = day = today.toordinal() - (today.toordinal() not in days)
        while day in days:
            day -= 1
        return start - day

    def show(self, card_id: str, today: date) -> Seen:
        self.total_draws += 1
        self.daily[today] += 1
        if today >= (self.run[1] or today):
            self.run = self.streak(today), today
        seen = self.cards.setdefault(card_id, Seen())
        seen.count, seen.last_seen, seen.draw = seen.count + 1, today.isoformat(), self.total_draws
        return seen

    def rate(self, card_id: str, rating: Rating, today: date) -> date:
        """When the card is next due. A day's first rating stands, so a repeat counts once."""
        seen = self.cards.get(card_id)
        if seen is None or not seen.shown_on(today):
            seen = self.show(card_id, today)
        if seen.memory is None or seen.due is None or seen.memory.reviewed < today:
            seen.memory = memory.after(seen.memory, rating, today)
            seen.due = memory.due(seen.memory, rating)
        return seen.due

    def absorb(self, other: "CardProgress") -> None:
        """Add the other tool's counts to these."""
        for card_id, theirs in other.cards.items():
            self.cards.setdefault(card_id, Seen(last_seen=theirs.last_seen)).count += theirs.count
        self.daily += other.daily
        self.total_draws += other.total_draws
        self.course, self.run, self.imported = self.course or other.course, other.run, True

    def as_json(self) -> dict[str, Any]:
        return {
            **self.written,
            "version": VERSION,
            "course": self.course,
            "cards": {card_id: _seen_json(seen) for card_id, seen in self.cards.items()},
            "daily": {day.isoformat(): count for day, count in sorted(self.daily.items())},
            "streak": {"count": self.run[0], "lastDay": self.run[1]},
            "totalDraws": self.total_draws,
            "optedOut": self.opted_out,
            "imported": self.imported,
        }

    @classmethod
    def from_json(cls, row: Any) -> "CardProgress":
        """Raises `ValueError` with the cause, if the state is damaged."""
        if _get(row, "version", VERSION) != VERSION:
            raise ValueError(f"`version` is not {VERSION}")
        daily, streak = _get(row, "daily", dict[str, Any]()), _get(row, "streak", dict[str, Any]())
        return cls(
            course=_get(row, "course", ""),
            cards={key: _seen(seen) for key, seen in _get(row, "cards", dict[str, Any]()).items()},
            daily=Counter({date.fromisoformat(day): _get(daily, day, 0) for day in daily}),
            run=(_get(streak, "count", 0), _day(streak, "lastDay")),
            total_draws=_get(row, "totalDraws", 0),
            opted_out=_get(row, "optedOut", False),
            imported=_get(row, "imported", True),  # a copy of the other tool's file is its import
            written=row,
        )


def _get(row: Any, key: str, default: T) -> T:
    """A field, which must be of its default's kind."""
    if not isinstance(row, dict):
        raise ValueError(f"no object holds `{key}`")
    value: T | None = row.get(key)
    if value is None:
        return default
    if type(value) is not type(default) or (isinstance(value, int) and not 0 <= value < 10**12):
        raise ValueError(f"`{key}` has a value of the wrong kind")
    return value


def _day(row: Any, key: str) -> date | None:
    return date.fromisoformat(text) if (text := _get(row, key, "")) else None


def _seen(row: Any) -> Seen:
    seen = Seen(_get(row, "count", 0), draw=_get(row, "draw", 0), written=row)
    if isinstance(row.get("lastSeen"), str | int | float):
        seen.last_seen = row["lastSeen"]
    if state := _get(row, "fsrs", dict[str, Any]()):
        try:
            reviewed = date.fromisoformat(state["reviewed"])
            seen.memory = Memory(state["stability"], state["difficulty"], reviewed)
        except (KeyError, TypeError):
            raise ValueError("`fsrs` lacks a stability, a difficulty or a date") from None
        seen.due = _day(row, "due")
    return seen


def _seen_json(seen: Seen) -> dict[str, Any]:
    rated = {"fsrs": seen.memory, "due": seen.due} if seen.memory else {}
    shown = {"count": seen.count, "lastSeen": seen.last_seen, "draw": seen.draw}
    return {**seen.written, **shown, **rated}
