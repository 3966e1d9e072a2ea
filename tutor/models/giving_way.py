"""Work done ahead gives way to work that someone waits for, and loses only the call it was in."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")


class Gate:
    def __init__(self) -> None:
        self._open, self._shut = asyncio.Event(), asyncio.Event()
        self.set(open_=True)

    def set(self, *, open_: bool) -> None:
        (self._open if open_ else self._shut).set()
        (self._shut if open_ else self._open).clear()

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


gate: ContextVar[Gate | None] = ContextVar("gate", default=None)  # of the task that is calling
