"""One topic's files: its log, and the folder of things that can be deleted without loss."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tutor.core.formats.log.log import Log
from tutor.core.formats.slugs import plain_slug
from tutor.core.language.text import printable
from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.records import Records


@lru_cache(maxsize=256)
def _slot(path: Path) -> list[Log]:
    """The log as it was last parsed, since a flow reads it many times between two changes."""
    return [Log("")]


@dataclass(frozen=True)
class Topic(Records):
    path: Path
    locks: Path

    @property
    def slug(self) -> str:
        return self.path.stem

    @property
    def folder(self) -> Path:
        return self.path.with_suffix("")

    @property
    def lock(self) -> Path:
        return self.locks / f"{self.slug}.lock"

    @property
    def exists(self) -> bool:
        return self.path.exists() or self.path.is_symlink()

    def read(self) -> Log:
        return self._parse(files.read(self.path))

    def _parse(self, text: str | None) -> Log:
        if text is None:
            raise StoreError(f"{self.path} is gone. Put it back, or start the topic again.")
        slot = _slot(self.path)
        if (log := slot[0]).text != text:
            log = slot[0] = Log(text)
        if log.conflicts:
            raise StoreError(
                f"{self.path}:{log.conflicts[0]}: a git conflict marker. "
                "Resolve the conflict, then run again."
            )
        if not log.has_syllabus:
            raise StoreError(
                f"{self.path} has no `## Syllabus` section. Add one, or move the file."
            )
        return log

    def create(self, log: Log) -> None:
        def fresh(before: str | None) -> str:
            if before is not None:
                raise StoreError(f"{self.path} has appeared meanwhile. Run again to go on from it.")
            return log.text

        files.update(self.path, self.lock, fresh)

    def update(self, change: Callable[[Log], Log]) -> bool:
        """Change the log as it now stands on disk; say whether anything was written."""

        def changed(text: str | None) -> str:
            log = _slot(self.path)[0] = change(self._parse(text))
            return log.text

        return files.update(self.path, self.lock, changed)

    def _note_path(self, unit: str) -> Path:
        return self.folder / "notes" / f"{plain_slug(unit)[:60] or 'unit'}.md"

    def note(self, unit: str) -> str:
        """Every lesson given on a unit, oldest first."""
        return (files.read(self._note_path(unit)) or "").removeprefix("\ufeff")

    def add_note(self, unit: str, text: str) -> None:
        path = self._note_path(unit)
        files.update(
            path, self.lock, lambda old: (f"{old}\n" if old else "") + printable(text) + "\n"
        )
