"""Moving a file out of the way, so that what takes its place destroys nothing."""

from itertools import count
from pathlib import Path

from tutor.store import files


def set_aside(path: Path, why: str) -> Path:
    """Rename a file to a free name beside it, such as `cards.json.damaged-1`."""
    names = (path.with_name(f"{path.name}.{why}-{number}") for number in count(1))
    with files.writing(path):
        return path.rename(next(name for name in names if not name.exists()))
