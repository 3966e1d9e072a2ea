"""Learners who share a model take turns at it, however much each one asks for."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from tutor.core.errors import ModelDownError

MOST_WAITING = 500
MOST_WAITING_EACH = 16

asker: ContextVar[str] = ContextVar("asker", default="")  # whose calls this task makes


class BusyError(ModelDownError):
    """The queue is full."""


class FairQueue:
    """Each learner has a line of their own, and the lines are served in rotation."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._lines: dict[str, deque[asyncio.Future[None]]] = {}  # in the order of their turns

    def check_room(self) -> None:
        """Raise `BusyError` if one more call from this asker would be too many."""
        own = len(self._lines.get(asker.get(), ()))
        total = sum(len(line) for line in self._lines.values())
        if own >= MOST_WAITING_EACH or total >= MOST_WAITING:
            raise BusyError("Too many calls are waiting for the model. Try again in a minute.")

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            await self._wait(asker.get())
        try:
            yield
        finally:
            self._pass_on()

    async def _wait(self, name: str) -> None:
        self.check_room()
        called = asyncio.get_running_loop().create_future()
        self._lines.setdefault(name, deque()).append(called)
        try:
            await called
        except asyncio.CancelledError:
            if not called.cancelled():  # its turn came in the same instant
                self._pass_on()
            elif called in self._lines.get(name, ()):
                self._lines[name].remove(called)
            raise

    def _pass_on(self) -> None:
        """Give a slot to the first line's first call, and send that line to the back."""
        while self._lines:
            name = next(iter(self._lines))
            line = self._lines.pop(name)
            if not line:  # its calls were all cancelled
                continue
            called = line.popleft()
            if line:
                self._lines[name] = line
            if not called.cancelled():
                called.set_result(None)
                return
        self._free += 1
