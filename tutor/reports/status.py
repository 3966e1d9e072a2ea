"""STATUS: every topic at a glance. It loads no model and writes nothing."""

from dataclasses import dataclass
from datetime import date

from tutor.core.course import standing
from tutor.core.course.standing import Status
from tutor.core.staircase import listed
from tutor.store.files import StoreError
from tutor.store.workspace import Workspace

RETEST_DAYS = 30


@dataclass(frozen=True)
class Level:
    """The latest level quiz on a topic."""

    slug: str
    measured: date
    edges: dict[str, int]
    retest: bool

    def __str__(self) -> str:
        advice = f" · time to re-test: `tutor level {self.slug}`" if self.retest else ""
        return f"level on {self.measured}: {listed(self.edges)}{advice}"


@dataclass(frozen=True)
class Overview:
    topics: list[Status]
    errors: list[str]  # logs that could not be read, wholly or in part
    levels: list[Level]

    def lines(self) -> list[str]:
        levels = {level.slug: level for level in self.levels}
        logged = [
            f"{t.title} ({t.slug}): {t.units_done}/{t.units_total} units · "
            f"last sitting {t.last_session or 'never'} · {t.due} due\n  next: {t.next}"
            + (f"\n  {levels.pop(t.slug)}" if t.slug in levels else "")
            for t in self.topics
        ]
        return logged + [f"{slug}: {level}" for slug, level in levels.items()]


def overview(workspace: Workspace, today: date) -> Overview:
    """Topics in the order in which they want attention."""
    topics, errors = [], []
    for topic in workspace.topics():
        try:
            log = topic.read()
        except StoreError as error:
            errors.append(str(error))
            continue
        topics.append(standing.status(topic.slug, log, today))
        if log.problems:
            first = log.problems[0]
            more = " (`tutor check` lists more)" if log.problems[1:] else ""
            errors.append(f"{topic.path}:{first.line}: {first.cause}{more}")
    topics.sort(key=lambda t: (t.paused, not t.due, -(t.last_session or date.min).toordinal()))
    return Overview(topics, errors, _levels(workspace, today, topics))


def _levels(workspace: Workspace, today: date, topics: list[Status]) -> list[Level]:
    if not (workspace.root / "topics").is_dir():
        return []
    from tutor.store.exams import level_topics

    finished = {t.slug: t.last_session for t in topics if 0 < t.units_done == t.units_total}
    levels = []
    for topic in level_topics(workspace):
        if latest := topic.latest():
            day, edges = latest
            retest = (today - day).days >= RETEST_DAYS or (finished.get(topic.slug) or day) > day
            levels.append(Level(topic.slug, day, edges, retest))
    return levels
