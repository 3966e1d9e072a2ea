"""STATUS: every topic at a glance. It loads no model and writes nothing."""

from dataclasses import dataclass
from datetime import date

from tutor.core import standing
from tutor.core.standing import Status
from tutor.store.files import StoreError
from tutor.store.workspace import Workspace


@dataclass(frozen=True)
class Overview:
    topics: list[Status]
    errors: list[str]  # logs that could not be read, wholly or in part

    def lines(self) -> list[str]:
        return [
            f"{t.title} ({t.slug}): {t.units_done}/{t.units_total} units · "
            f"last sitting {t.last_session or 'never'} · {t.due} due\n  next: {t.next}"
            for t in self.topics
        ]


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
    return Overview(topics, errors)
