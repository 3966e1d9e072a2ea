"""What the engine has read, kept in files while its one slot serves another prompt.

A prompt's fixed opening is kept across runs. Whatever follows it may be the learner's words, and
lasts for the run alone. The engine checks a restored file against the prompt, so a stale or
damaged one costs only time.
"""

import asyncio
import hashlib
import importlib.metadata
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from tutor.models.prompt import Message, Prompt

WORTH_KEEPING = 200  # characters of a fixed opening
LAYOUT = 2  # of the engine's context. Releases that differ in it must not share a file
MOST_IN_A_RUN = 8
UNUSED_SECONDS = 60 * 86_400
Act = Callable[[str, str], Awaitable[bool]]  # "save" or "restore" a file; whether that worked
Read = Callable[[Prompt], Awaitable[object]]


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def folder_for(cache_dir: Path) -> Path | None:
    """Cleared of what nothing will use again; None if it can't be written to."""
    folder = (cache_dir / "prefixes").absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)  # its files hold the learner's words
        for path in folder.iterdir():
            owner = path.name.partition("-")[0]
            ended = owner.isdecimal() and not psutil.pid_exists(int(owner))
            with suppress(FileNotFoundError):  # another run is clearing it too
                if ended or time.time() - path.stat().st_mtime > UNUSED_SECONDS:
                    path.unlink()
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def forget_run(folder: Path, engine_pid: int) -> None:
    """Delete the files that may hold the learner's words."""
    with suppress(OSError):
        for path in folder.glob(f"{engine_pid}-*"):
            path.unlink(missing_ok=True)


class Prefixes:
    """A run's files are named `PID-…`, and those that outlast it `fixed-…`."""

    def __init__(self, folder: Path, model: Path, engine_pid: int) -> None:
        self._folder, self._pid = folder, engine_pid
        file = model.stat()
        version = importlib.metadata.version("xllamacpp")
        self._model = _digest(model.resolve(), file.st_size, file.st_mtime_ns, version, LAYOUT)
        self._lock = asyncio.Lock()
        self._held = ""  # the name of the file for what is in the slot
        self._saved: list[str] = []  # the least recently used first

    @asynccontextmanager
    async def holding(self, prompt: Prompt, act: Act, read: Read) -> AsyncIterator[None]:
        """The slot, with as much of this prompt as the engine has read before."""
        opening = prompt.messages[: prompt.fixed]
        name = f"{self._pid}-{_digest(opening or prompt.messages[0], prompt.subject)}"
        async with self._lock:
            if name != self._held:
                await self._put_away(act)
                restored = name in self._saved and await act("restore", name)
                if not restored:
                    await self._start_from(opening, act, read)
                self._held = name
            yield

    async def _put_away(self, act: Act) -> None:
        """Save what is in the slot, and delete the oldest files beyond the limit."""
        held, self._held = self._held, ""
        if held:
            if held in self._saved:
                self._saved.remove(held)
            self._saved.append(held)
            await act("save", held)
        while len(self._saved) > MOST_IN_A_RUN:
            with suppress(OSError):
                (self._folder / self._saved.pop(0)).unlink()

    async def _start_from(self, opening: tuple[Message, ...], act: Act, read: Read) -> None:
        """Put a prompt's fixed opening in the slot: from its file, or read now and kept."""
        if sum(len(message.text) for message in opening) < WORTH_KEEPING:
            return
        kept = self._folder / f"fixed-{_digest(self._model, opening)}"
        with suppress(OSError):
            if kept.exists() and await act("restore", kept.name):
                kept.touch()
                return
        await read(Prompt((*opening, Message("user", "?"))))
        # Saved under another name first, so that no other run restores half a file.
        draft = self._folder / f"{self._pid}-draft"
        with suppress(OSError):
            if await act("save", draft.name):
                draft.replace(kept)
