"""The settings of one learner in a class: the server's, under the few that are theirs to choose."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tutor.core.formats import schema
from tutor.store import documents
from tutor.store.settings import DECLARED, Settings

OWN = frozenset({"strict", "no_web", "enabled", "daily_goal"})


def imposed(server: Settings) -> set[str]:
    """A learner may be stricter than the server, and never laxer."""
    return {key for key in ("strict", "no_web") if getattr(server, key)}


def settings_of(server: Settings, folder: Path) -> Settings:
    saved = documents.read(_path(folder))
    own: dict[str, Any] = {}
    for key in OWN - imposed(server):
        # A learner can't mend a file on the server, so a bad value leaves the server's in force.
        with suppress(ValueError):
            own[key] = schema.checked(saved.get(key), DECLARED[key])
    return replace(
        server,
        dir=folder,
        courses_dir=folder / "courses",
        state_file=folder / ".tutor" / "cards.json",
        other_state_file=None,
        confined=True,
        **own,
    )


def save(folder: Path, values: dict[str, Any]) -> None:
    documents.update(_path(folder), folder / ".tutor/locks/.preferences", lambda old: old | values)


def _path(folder: Path) -> Path:
    return folder / ".tutor" / "preferences.json"
