"""`.tutor/saved-topics.jsonl`, which is only ever appended to."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import orjson

from tutor.core.formats import bookmarks
from tutor.core.formats.bookmarks import Bookmark
from tutor.store import files
from tutor.store.workspace import Workspace


class Bookmarks:
    def __init__(self, workspace: Workspace) -> None:
        self.path: Path = workspace.root / ".tutor" / "saved-topics.jsonl"

    def read(self) -> tuple[list[Bookmark], list[str]]:
        """The queue, and a message for each line that is skipped."""
        if not self.path.parent.is_dir():  # `.tutor` may be a file of some other tool's
            return [], []
        waiting, damaged = bookmarks.queue(files.read_bytes(self.path) or b"")
        return waiting, [f"{self.path}:{line}: {why}; the line is skipped" for line, why in damaged]

    def save(self, mark: Bookmark, now: datetime) -> None:
        """Saving a title again keeps what was known about it, unless there is more."""
        waiting, _ = self.read()
        for old in waiting:
            if old.key != mark.key:
                continue
            if not mark.description:
                mark = replace(mark, description=old.description)
            if not mark.layer:
                mark = replace(mark, layer=old.layer, topic=old.topic)
        self._append(mark, "saved", now)

    def studied(self, mark: Bookmark, now: datetime) -> None:
        self._append(mark, "studied", now)

    def _append(self, mark: Bookmark, kind: str, now: datetime) -> None:
        stamped = replace(mark, ts=f"{now.astimezone(UTC):%Y-%m-%dT%H:%M}")
        files.append_line(self.path, orjson.dumps(stamped.as_json(kind)))
