"""The workspace last studied in, for a user who starts the tutor somewhere else."""

from contextlib import suppress
from pathlib import Path

import platformdirs

from tutor.store import files


def _last_used_path() -> Path:
    return platformdirs.user_state_path("tutor", appauthor=False) / "last-workspace"


def last_workspace() -> Path | None:
    with suppress(files.StoreError):
        if text := files.read(_last_used_path()):
            return Path(text)
    return None


def remember_workspace(root: Path) -> None:
    with suppress(files.StoreError, UnicodeError):  # only a convenience
        path = _last_used_path()
        files.update(path, path.with_suffix(".lock"), lambda _: str(root))
