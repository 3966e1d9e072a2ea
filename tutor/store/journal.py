"""A served conversation's folder: its events, the replies to it, and the lock on running it.

The learner's progress is never here, so the folder can be deleted between sittings.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.study import studied
from tutor.store.workspace import Workspace

Row = dict[str, Any]
MOST_KEPT = 100


class Tail:
    """Follows a file of JSON lines that is appended to, and now and then begun afresh."""

    def __init__(self, path: Path) -> None:
        self._path = str(path)
        self._first, self._offset = b"", 0
        self._seen: tuple[int, int] | None = None

    def _mark(self) -> tuple[int, int] | None:
        try:
            facts = os.stat(self._path)  # noqa: PTH116 (it is polled, and this is twice as quick)
        except OSError:
            return None
        return facts.st_size, facts.st_mtime_ns

    def read(self) -> tuple[bool, list[Row]] | None:
        """Whether it was begun afresh, and its new whole lines; None if nothing has changed."""
        if (mark := self._mark()) == self._seen:
            return None
        self._seen, first, data = mark, b"", b""
        with suppress(OSError), open(self._path, "rb") as file:  # noqa: PTH123
            first = file.readline()
            file.seek(self._offset if first == self._first else 0)
            data = file.read()
        if afresh := first != self._first:
            self._first, self._offset = first, 0
        whole = data[: data.rfind(b"\n") + 1]
        self._offset += len(whole)
        return afresh, _rows(whole)


def _rows(data: bytes) -> list[Row]:
    """Without any line that a crash has torn."""
    rows = []
    for line in data.splitlines():
        with suppress(orjson.JSONDecodeError):
            rows.append(orjson.loads(line))
    return [row for row in rows if isinstance(row, dict) and isinstance(row.get("seq"), int)]


def _changed(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


class Journal:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.name = workspace, name
        self.folder = _shelf(workspace) / name
        self.events, self.replies = self.folder / "events.jsonl", self.folder / "replies.jsonl"
        self._running = FileLock(self.folder / "running.lock", thread_local=False)
        self._replying = self.folder / "replies.lock"

    def take(self) -> bool:
        """Become the one that runs it, if nobody does. The system frees a dead process's lock."""
        if self._running.is_locked:
            return False
        with files.writing(self.events):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                self._running.acquire(blocking=False)
            except Timeout:
                return False
        return True

    def release(self) -> None:
        self._running.release()

    def begin(self, first: Row) -> None:
        """Start over, with this event. Only for the one that runs it."""
        with files.locked(self._replying, self.replies):
            self.replies.unlink(missing_ok=True)
            files.replace_bytes(self.events, orjson.dumps(first) + b"\n")

    def append(self, event: Row) -> None:
        """Not synced, since a flow can say it again. Only for the one that runs it."""
        with files.writing(self.events), self.events.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + orjson.dumps(event) + b"\n")

    def add_reply(self, reply: Row, wanted: Callable[[list[Row]], bool] = lambda _: True) -> bool:
        """Put it on disk if it is `wanted`, given the replies that are there."""
        with files.locked(self._replying, self.replies):
            if not wanted(_rows(self.replies.read_bytes() if self.replies.exists() else b"")):
                return False
            files.append_line(self.replies, orjson.dumps(reply))
        return True

    def touch(self) -> None:
        with suppress(OSError):
            os.utime(self.events)

    @property
    def overtaken(self) -> bool:
        """Whether a file that keeps open questions has changed since the last event."""
        workspace = self._workspace
        paths = [*workspace.logs.glob("*.md"), *workspace.logs.glob("*/interview.json")]
        for folder in workspace.root.glob(".tutor/level/*"):
            paths.append(folder)  # whose date also shows that its `pending.json` is gone
        with suppress(StoreError):
            paths += [study.folder for study in studied(workspace)]
        return max(map(_changed, paths), default=0) > _changed(self.events)


def _shelf(workspace: Workspace) -> Path:
    return workspace.root / ".tutor" / "conversations"


def recent(workspace: Workspace) -> list[str]:
    """The conversations' names, the latest first."""
    paths = sorted(_shelf(workspace).glob("*/events.jsonl"), key=_changed, reverse=True)
    return [path.parent.name for path in paths]


def unheard(workspace: Workspace) -> list[str]:
    """Those in which nothing has been said since the last reply."""
    paths = _shelf(workspace).glob("*/replies.jsonl")
    return [p.parent.name for p in paths if _changed(p) >= _changed(p.with_name("events.jsonl"))]


def prune(workspace: Workspace) -> None:
    for name in recent(workspace)[MOST_KEPT:]:
        if (journal := Journal(workspace, name)).take():
            shutil.rmtree(journal.folder, ignore_errors=True)
            journal.release()
