"""The settings of one learner in a class: the server's, under the few that are theirs to choose."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tutor.store import documents
from tutor.store.settings import Settings

OWN = {"strict": bool, "no_web": bool, "enabled": bool, "daily_goal": int}


def _path(folder: Path) -> Path:
    return folder / ".tutor" / "preferences.json"


def imposed(server: Settings) -> set[str]:
    """A learner may be stricter than the server, and never laxer."""
    return {key for key in ("strict", "no_web") if getattr(server, key)}


def settings_of(server: Settings, folder: Path) -> Settings:
    saved = documents.read(_path(folder))
    free = OWN.keys() - imposed(server)
    own: dict[str, Any] = {key: saved[key] for key in free if type(saved.get(key)) is OWN[key]}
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
