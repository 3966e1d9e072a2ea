"""`.tutor/saved-topics.jsonl`, which is only ever appended to."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import orjson

from tutor.core.formats import bookmarks
from tutor.core.formats.bookmarks import Bookmark
from tutor.store import files
from tutor.store.files import MAX_FILE_BYTES, StoreError
from tutor.store.workspace import Workspace


class Bookmarks:
    def __init__(self, workspace: Workspace) -> None:
        self.path: Path = workspace.root / ".tutor" / "saved-topics.jsonl"

    def read(self) -> tuple[list[Bookmark], list[str]]:
        """The queue, and a message for each line that is skipped."""
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return [], []
        except OSError as error:
            raise StoreError(f"Can't read {self.path}: {error.strerror}.") from None
        if len(data) > MAX_FILE_BYTES or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise StoreError(
                f"{self.path} should be UTF-8, and under {MAX_FILE_BYTES // 10**6} MB."
            )
        waiting, damaged = bookmarks.queue(data)
        return waiting, [f"{self.path}:{line}: skipped, since {why}" for line, why in damaged]

    def save(self, mark: Bookmark, now: datetime) -> None:
        """Saving a title again keeps what was known about it, unless there is more."""
        old = next((other for other in self.read()[0] if other.key == mark.key), None)
        if old:
            link = old if not mark.layer else mark
            description = mark.description or old.description
            mark = replace(mark, description=description, layer=link.layer, topic=link.topic)
        self._append(mark, "saved", now)

    def studied(self, mark: Bookmark, now: datetime) -> None:
        self._append(mark, "studied", now)

    def _append(self, mark: Bookmark, kind: str, now: datetime) -> None:
        """One write in append mode, which no other process's can split."""
        stamped = replace(mark, ts=f"{now.astimezone(UTC):%Y-%m-%dT%H:%M}")
        files.append_line(self.path, orjson.dumps(stamped.as_json(kind)))
