"""`tutor stats`: figures over everything that the learner has studied. It writes nothing."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tutor.actions.cards import Cards
from tutor.core.course.standing import Status
from tutor.core.formats import history
from tutor.core.formats.card_progress import CardProgress
from tutor.core.formats.history import Record
from tutor.core.formats.log.fields import read_date
from tutor.core.grading import Confidence, Verdict
from tutor.core.language.answers import TAGS
from tutor.core.language.text import counted, shorten
from tutor.queue.agenda import agenda
from tutor.reports.status import overview
from tutor.store.exams import LevelTopic, level_topics
from tutor.store.files import MAX_FILE_BYTES, StoreError
from tutor.store.study import Study, studied
from tutor.store.topic import Topic
from tutor.store.workspace import Workspace

DAYS_AHEAD = 14
WEAKEST = 5


@dataclass(frozen=True)
class Day:
    date: date
    count: int


@dataclass(frozen=True)
class Weak:
    idea: str
    place: str
    misses: int
    asked: int


@dataclass(frozen=True)
class Calibration:
    tag: str
    right: int
    asked: int


@dataclass(frozen=True)
class Measured:
    slug: str
    date: date
    edges: dict[str, int]


@dataclass(frozen=True)
class Stats:
    topics: list[Status]
    streak: int  # days running with an answer or a card, up to today or yesterday
    today: int
    goal: int
    ahead: list[Day]  # today's count has what is overdue too
    activity: list[Day]
    weakest: list[Weak]
    confidence: list[Calibration]
    levels: list[Measured]
    errors: list[str]

    def lines(self) -> list[str]:
        ahead = " · ".join(f"{day.date:%b %d}: {day.count}" for day in self.ahead if day.count)
        tags = (c for c in self.confidence if c.asked)
        sections = {
            "Progress": [f"{t.title}: {t.units_done}/{t.units_total} units" for t in self.topics],
            f"Reviews in the next {DAYS_AHEAD} days": [ahead or "none"],
            "Weakest ideas": [
                f"{w.idea} ({w.place}): missed {w.misses} of {w.asked}" for w in self.weakest
            ],
            "Right, by how sure you were": [
                f"{c.tag}: {c.right} of {c.asked} ({c.right / c.asked:.0%})" for c in tags
            ],
        }
        lines = [f"Streak: {counted(self.streak, 'day')} · today {self.today}/{self.goal}"]
        for title, rows in sections.items():
            lines += ["", title, *(f"  {row}" for row in rows or ["nothing yet"])]
        return lines


def stats(workspace: Workspace, cards: Cards, today: date) -> Stats:
    scheduled, levels = agenda(workspace, cards, today), level_topics(workspace)
    homes: list[Topic | Study | LevelTopic] = [*workspace.topics(), *levels]
    activity: Counter[date] = Counter()
    on_cards = CardProgress()
    with suppress(StoreError):  # the agenda has reported it
        homes += studied(workspace)
        activity.update((on_cards := cards.progress()).daily)
    graded, weak = [], []
    for home in homes:
        with suppress(StoreError):
            graded += (own := history.standing(home.records(MAX_FILE_BYTES)))
            activity += Counter(r.turn.answered for r in own if r.turn.answered) | _days(home)
            weak += _weak(home, own)
    due = Counter(max(entry.waiting.due, today) for entry in scheduled.entries)
    right = Counter(r.turn.confidence for r in graded if r.outcome == Verdict.RIGHT)
    asked = Counter(record.turn.confidence for record in graded)
    runs = ((t.slug, read_date(name), edges) for t in levels for name, edges in t.runs())
    return Stats(
        topics=overview(workspace, today).topics,
        streak=replace(on_cards, daily=activity).streak(today),
        today=activity[today],
        goal=cards.settings.daily_goal,
        ahead=[Day(day, due[day]) for day in (today + timedelta(n) for n in range(DAYS_AHEAD))],
        activity=[Day(day, count) for day, count in sorted(activity.items()) if count],
        weakest=sorted(weak, key=lambda w: (-w.misses / (w.asked + 1), -w.misses))[:WEAKEST],
        confidence=[
            Calibration(tag, right[Confidence(tag)], asked[Confidence(tag)]) for tag in TAGS
        ],
        levels=[Measured(slug, day, edges) for slug, day, edges in runs if day],
        errors=scheduled.errors,
    )


def _days(home: Topic | Study | LevelTopic) -> Counter[date]:
    """From the main file, which also has what other tools did, and outlasts the history."""
    if isinstance(home, Topic):
        return Counter({row.day: 1 for row in home.read().sessions if row.day})
    if isinstance(home, LevelTopic):
        names = (name for exam in home.exam_names() for name in home.attempt_names(exam))
        return Counter(filter(None, map(read_date, names)))
    rows = (row for row in home.boxes().sessions if isinstance(row, dict) and row.get("asked"))
    return Counter(filter(None, (read_date(str(row.get("date"))) for row in rows)))


def _weak(home: Topic | Study | LevelTopic, graded: list[Record]) -> list[Weak]:
    """Ideas that were missed, and are not yet secure."""
    if isinstance(home, LevelTopic):
        return []
    if isinstance(home, Study):
        missed = (card for card in home.boxes().cards if card.correct < card.seen and card.box < 4)
        return [Weak(shorten(c.q, 80), home.name, c.seen - c.correct, c.seen) for c in missed]
    log, found = home.read(), []
    outcomes: dict[str, list[bool]] = {}
    for record in graded:
        question = record.turn.question
        outcomes.setdefault(question.text if question else "", []).append(record.outcome == "right")
    for item in (item for item in log.items if item.missed and item.passes < 3):
        own = outcomes.get(item.question.text, []) if item.question else []
        own = own if False in own else [False, *[True] * item.passes]  # all that its row tells
        found.append(Weak(item.label, log.title or home.slug, own.count(False), len(own)))
    return found
