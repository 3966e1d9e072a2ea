"""Looking after topics: notes, rename, pause, resume, archive. None of it needs a model."""

from tutor.core.course import standing
from tutor.core.course.units import Unit
from tutor.core.errors import TutorError
from tutor.core.formats.log.log import Log
from tutor.core.language.text import one_line
from tutor.store.topic import Topic
from tutor.store.workspace import Workspace


def existing(workspace: Workspace, name: str) -> Topic:
    """The topic of that name. If there is none, the error suggests what was meant."""
    topic = workspace.topic(name)
    if topic.exists:
        return topic
    close = " or ".join(f"`{other.slug}`" for other in workspace.similar(name))
    advice = f"Did you mean {close}?" if close else "`tutor status` lists your topics."
    raise TutorError(f"There is no log for “{one_line(name)}” in {workspace.logs}. {advice}")


def notes(topic: Topic, unit: str = "") -> str:
    """The lessons of one unit, named by its number or words of its title, or of all units."""
    log = topic.read()
    units = _units_called(log, unit) if unit else standing.covered(log)
    lessons = []
    for each in units:
        # Titles that differ only in punctuation share a file.
        texts = dict.fromkeys(topic.note(title) for title in _titles_of(log, each))
        lessons += [text for text in texts if text]
    if not lessons:
        raise TutorError(
            f"No lesson is kept for that yet. `tutor learn {topic.slug}` teaches the next."
        )
    return "\n".join(lessons)


def _units_called(log: Log, name: str) -> list[Unit]:
    numbered = [unit for unit in log.units if str(unit.number) == name]
    units = numbered or [unit for unit in log.units if name.casefold() in unit.title.casefold()]
    if not units:
        listed = "; ".join(map(str, log.units))
        raise TutorError(f"No unit is called “{name}”. The units: {listed}.")
    return units


def _titles_of(log: Log, unit: Unit) -> list[str]:
    """A unit that was reworded since has its lessons under the title in its sittings' rows."""
    titles = []
    for row in log.sessions:
        if standing.unit_of(log, row) == unit:
            titles.append(row.taught.title)
    return [*titles, unit.title]


def rename(workspace: Workspace, name: str, title: str) -> str:
    topic, title = existing(workspace, name), one_line(title)
    topic.read()  # a log that can't be read is left where it is
    target = workspace.topic(title)
    if target != topic:
        workspace.move(topic, target)
    target.update(lambda log: log.retitled(title))
    return f"Renamed to “{title}”: {target.path}"


def pause(workspace: Workspace, name: str) -> str:
    topic = existing(workspace, name)
    topic.update(lambda log: log.with_setting("Status", "paused"))
    return f"Paused. `tutor topic resume {topic.slug}` brings it back."


def resume(workspace: Workspace, name: str) -> str:
    """Bring back a topic that is paused, archived or both."""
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
