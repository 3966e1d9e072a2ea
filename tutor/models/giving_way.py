"""Work done ahead gives way to work that someone waits for, and loses only the call it was in."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")


class WorkGate:
    """Open while one piece of work may use the model."""

    def __init__(self) -> None:
        # Two events, because a task can wait for one to be set but not for one to be cleared.
        self._open, self._shut = asyncio.Event(), asyncio.Event()
        self._open.set()

    def set(self, *, open_: bool) -> None:
        if open_:
            self._shut.clear()
            self._open.set()
        else:
            self._open.clear()
            self._shut.set()

    async def opened(self) -> None:
        await self._open.wait()

    async def through(self, call: Callable[[], Awaitable[T]]) -> T:
        """The call is cut off if the gate shuts, and made again once it opens."""
        while True:
            await self.opened()
            work = asyncio.ensure_future(call())
            try:
                while self._open.is_set() and not work.done():  # it may open again at once
                    await self._until_shut_or_done(work)
            finally:
                work.cancel()
                await asyncio.wait([work])
            if not work.cancelled():
                return work.result()

    async def _until_shut_or_done(self, work: asyncio.Future[Any]) -> None:
        shut = asyncio.create_task(self._shut.wait())
        try:
            await asyncio.wait([work, shut], return_when=asyncio.FIRST_COMPLETED)
        finally:
            shut.cancel()


# The gate of the task that is calling; None if someone has been waiting for it from the start.
gate: ContextVar[WorkGate | None] = ContextVar("gate", default=None)
