"""One worker's view of a conversation, kept up with its journal whoever writes to that."""

import asyncio
import time
from contextlib import suppress

from tutor.store.journal import Journal, Row, Tail
from tutor.flows.host.transcript import Transcript


class Followed:
    def __init__(self, journal: Journal) -> None:
        self.journal, self.transcript = journal, Transcript()
        self.waiters = 0
        self.used = time.monotonic()
        self._events, self._replies = Tail(journal.events), Tail(journal.replies)
        self._changed = asyncio.Event()
        self.refresh()

    def refresh(self, *, events: bool = True) -> None:
        """The worker that writes the events need not look for any."""
        tails = (self._events, self.transcript.events), (self._replies, self.transcript.replies)
        for tail, rows in tails if events else tails[1:]:
            if read := tail.read():
                afresh, new = read
                rows[0 if afresh else len(rows) :] = new
                self.wake()

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def append(self, event: Row) -> Row:
        """Only for the worker that holds the journal's lock."""
        event = {"event": event["event"], "seq": 0} | event | {"seq": self.transcript.seq + 1}
        self.journal.append(event)
        self.refresh()
        return event

    async def change(self, seconds: float) -> None:
        """Wait, at most that long, for an event or a reply."""
        self.waiters += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()
        finally:
            self.waiters -= 1
            self.used = time.monotonic()
