"""Looking after topics: notes, rename, pause, resume, archive. None of it needs a model."""

from tutor.core.course import standing
from tutor.core.errors import TutorError
from tutor.core.language.text import one_line
from tutor.store.topic import Topic
from tutor.store.workspace import Workspace


def existing(workspace: Workspace, name: str) -> Topic:
    if (topic := workspace.topic(name)).exists:
        return topic
    close = " or ".join(f"`{other.slug}`" for other in workspace.similar(name))
    advice = f"Did you mean {close}?" if close else "`tutor status` lists your topics."
    raise TutorError(f"There is no log for “{one_line(name)}” in {workspace.logs}. {advice}")


def notes(topic: Topic, unit: str = "") -> str:
    """The lessons of one unit, named by its number or words of its title, or of all units."""
    log = topic.read()
    units = standing.covered(log)
    if unit:
        numbered = [u for u in log.units if str(u.number) == unit]
        units = numbered or [u for u in log.units if unit.casefold() in u.title.casefold()]
        if not units:
            raise TutorError(
                f"No unit is called “{unit}”. The units: {'; '.join(map(str, log.units))}."
            )
    texts: list[str] = []
    for each in units:
        # A unit that was reworded since has its lessons under the title in its sittings' rows.
        rows = (row for row in log.sessions if standing.unit_of(log, row) == each)
        titles = [*(row.unit.partition(". ")[2] for row in rows), each.title]
        texts += dict.fromkeys(topic.note(title) for title in titles)
    if not any(texts):
        raise TutorError(
            f"No lesson is kept for that yet. `tutor learn {topic.slug}` teaches the next."
        )
    return "\n".join(filter(None, texts))


def rename(workspace: Workspace, name: str, title: str) -> str:
    topic, title = existing(workspace, name), one_line(title)
    topic.read()  # a log that can't be read is left where it is
    if (target := workspace.topic(title)) != topic:
        workspace.move(topic, target)
    target.update(lambda log: log.retitled(title))
    return f"Renamed to “{title}”: {target.path}"


def pause(workspace: Workspace, name: str) -> str:
    topic = existing(workspace, name)
    topic.update(lambda log: log.with_setting("Status", "paused"))
    return f"Paused. `tutor topic resume {topic.slug}` brings it back."


def resume(workspace: Workspace, name: str) -> str:
    archived, topic = workspace.archived(name), workspace.topic(name)
    if archived.exists and not topic.exists:
        workspace.move(archived, topic)
    topic = existing(workspace, name)
    topic.update(lambda log: log.with_setting("Status", "active") if log.profile.paused else log)
    return f"Active again. Go on with `tutor learn {topic.slug}`."


def archive(workspace: Workspace, name: str) -> str:
    topic = existing(workspace, name)
    target = workspace.archived(topic.slug)
    workspace.move(topic, target)
    return f"Moved to {target.path}. `tutor topic resume {topic.slug}` brings it back."
