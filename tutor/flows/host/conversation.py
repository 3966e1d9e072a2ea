"""One worker's view of a conversation, kept up with its journal whoever writes to that."""

import asyncio
import time
from contextlib import suppress
from typing import TypeVar

from tutor.core.formats.journal import JournalEvent, Numbered
from tutor.flows.host.transcript import Transcript
from tutor.store.journal import Journal

E = TypeVar("E", bound=JournalEvent)


class Conversation:
    def __init__(self, journal: Journal) -> None:
        self.id = journal.folder.name
        self.journal = journal
        self._events, self._replies = journal.tails()
        self.transcript = Transcript(self._events.rows, self._replies.rows)
        self.waiters = 0
        self.last_used = time.monotonic()
        self._changed = asyncio.Event()
        self.refresh()

    def refresh(self) -> None:
        """Read what has been written since the last look, and wake whoever waits for it."""
        if self._events.catch_up():
            self.wake()
        self.refresh_replies()

    def refresh_replies(self) -> None:
        """As `refresh`, for the worker that writes the events and so need not look for any."""
        if self._replies.catch_up():
            self.wake()

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def append(self, event: E) -> Numbered[E]:
        """Only for the worker that has taken the journal."""
        row = Numbered(self.transcript.seq + 1, event)
        self.journal.append(row)
        self.refresh()
        return row

    async def change(self, seconds: float) -> None:
        """Wait, at most that long, for an event or a reply."""
        self.waiters += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()
        finally:
            self.waiters -= 1
            self.last_used = time.monotonic()
