"""One topic's files: its log, and the folder of things that can be deleted without loss."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from tutor.core.history import GRADES, Record
from tutor.core.log.log import Log
from tutor.core.slugs import plain_slug
from tutor.core.text import printable
from tutor.store import files
from tutor.store.files import StoreError

RECENT_BYTES = 200_000


@dataclass(frozen=True)
class Topic:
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
        log = Log(text)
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
        return files.update(self.path, self.lock, lambda text: change(self._parse(text)).text)

    def _note_path(self, unit: str) -> Path:
        return self.folder / "notes" / f"{plain_slug(unit)[:60] or 'unit'}.md"

    def note(self, unit: str) -> str:
        """Every lesson given on a unit, oldest first."""
        return (files.read(self._note_path(unit)) or "").removeprefix("\ufeff")

    def add_note(self, unit: str, text: str) -> Path:
        path = self._note_path(unit)
        files.update(
            path, self.lock, lambda old: (f"{old}\n" if old else "") + printable(text) + "\n"
        )
        return path

    @property
    def history(self) -> Path:
        return self.folder / "answers.jsonl"

    def add_record(self, record: Record) -> None:
        files.append_line(self.history, orjson.dumps(record.as_json()))

    def records(self) -> list[Record]:
        """The recent history, oldest first, without any damaged line."""
        found = []
        with suppress(OSError), self.history.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - RECENT_BYTES, 0))
            for line in file:
                with suppress(orjson.JSONDecodeError):
                    found.append(Record.from_json(orjson.loads(line)))
        return [record for record in found if record]

    def was_graded(self, turn_id: str) -> bool:
        return any(r.turn.id == turn_id and r.outcome in GRADES for r in self.records())

    def scratch(self, name: str) -> dict[str, Any]:
        """A JSON object of things that can be made again, so a damaged one reads as empty."""
        with suppress(StoreError, orjson.JSONDecodeError):
            value = orjson.loads(files.read(self.folder / f"{name}.json") or "{}")
            if isinstance(value, dict):
                return value
        return {}

    def keep_scratch(self, name: str, value: dict[str, Any]) -> None:
        path = self.folder / f"{name}.json"
        if value:
            text = orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
            files.update(path, self.lock, lambda _: text + "\n")
        else:
            with files.writing(path):
                path.unlink(missing_ok=True)
