"""Model work done while the learner reads or types. It gives way when they need the model."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tutor.core.errors import TutorError

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    """Model work with no effect but its result. Jobs with equal keys are the same work."""

    key: Hashable
    run: Callable[[], Awaitable[T]]


class Ahead:
    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._queue: list[Job[Any]] = []
        self._running: Hashable = None
        self._worker: asyncio.Task[None] | None = None

    async def prepare(self, jobs: Sequence[Job[Any]]) -> None:
        """Work through these jobs in the background, in place of any others."""
        wanted = [job for job in jobs if job.key not in self._results]
        if all(job.key != self._running for job in wanted[:1]):
            await self.stop()
        self._queue = [job for job in wanted if job.key != self._running]
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._queue:
            job = self._queue.pop(0)
            self._running = job.key
            try:
                with suppress(TutorError):  # it is run again, and reported, if it is ever needed
                    self._results[job.key] = await job.run()
            finally:
                self._running = None

    async def result(self, job: Job[T]) -> T:
        self._queue = []
        if self._worker and self._running == job.key:
            await self._worker
        if job.key in self._results:
            prepared: T = self._results.pop(job.key)
            return prepared
        await self.stop()
        return await job.run()

    async def stop(self) -> None:
        self._queue = []
        if worker := self._worker:
            self._worker = None
            worker.cancel()
            await asyncio.wait([worker])
