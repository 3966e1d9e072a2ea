"""A conversation held for a learner who is reached one request at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from tutor.core.errors import TutorError
from tutor.core.events import Ask, Error, Event, as_json
from tutor.flows.session import start
from tutor.flows.session.desk import Desk


async def failure_of(desk: Desk, conversation: Callable[[Desk], Awaitable[str]]) -> Error | None:
    """Hold a conversation with the models left open, and give the error that ended it, if any."""
    try:
        await start.converse(desk, conversation, closing=False)
    except TutorError as error:
        return Error(str(error))
    except Exception as error:  # there is no terminal for it to fall through to
        return Error(f"The tutor has a fault ({error!r}). Your answers are kept.")
    return None


class Relay:
    """It holds no state of the learner's: dropped at any point, it is begun again from files."""

    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []
        self.asking: Ask | None = None
        self.over = False
        self._reply: asyncio.Future[str] | None = None
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def tell(self, event: Event) -> None:
        self.events.append(as_json(event, len(self.events) + 1))
        self._changed.set()

    async def ask(self, ask: Ask) -> str:
        self._reply, self.asking = asyncio.get_running_loop().create_future(), ask
        self.tell(ask)
        try:
            return await self._reply
        finally:
            self.asking = None

    def begin(self, desk: Desk, conversation: Callable[[Desk], Awaitable[str]]) -> None:
        """The desk's models are the caller's, and stay open."""

        async def hold() -> None:
            try:
                if failure := await failure_of(desk, conversation):
                    self.tell(failure)
            finally:
                self.over = True
                self._changed.set()

        self._task = asyncio.create_task(hold())

    def reply(self, text: str, ask_id: str = "") -> bool:
        """False if no question is open, or another than the one meant: a reply counts once."""
        if not self.asking or not self._reply or ask_id not in ("", self.asking.id):
            return False
        self.asking = None
        self._reply.set_result(text)
        return True

    async def settled(self, seconds: float) -> None:
        """Wait, at most that long, until it asks something or is over."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self.asking or self.over):
                    self._changed.clear()
                    await self._changed.wait()

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
