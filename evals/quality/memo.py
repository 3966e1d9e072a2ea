"""Model replies kept on disk by their exact request, so a run resumes and never goes stale."""

import base64
import hashlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from inspect import isawaitable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson
from pydantic import TypeAdapter

from tutor.agents.team import Team
from tutor.core.language.scripts import Script
from tutor.models.entailment import READ_LAYERS, Entailment, Impression, Inference
from tutor.models.model import Fault, Model, OnText, no_fault
from tutor.models.prompt import Prompt
from tutor.store.files import append_line

T = TypeVar("T")


class Memo:
    """A failure raises, so it is not kept, and the next run tries it again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._kept: dict[str, Any] = {}
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValueError):  # a line torn by a crash
                key, value = orjson.loads(line)
                self._kept[key] = value

    async def recall(self, request: object, work: Callable[[], Awaitable[Any]]) -> Any:
        """What was kept under this request's `repr`, or else the result of the work."""
        key = hashlib.sha256(repr(request).encode()).hexdigest()[:32]
        if key not in self._kept:
            self._kept[key] = await work()
            append_line(self._path, orjson.dumps([key, self._kept[key]]))
        return self._kept[key]


class _Remembering:
    """A `Model` that asks another only for what the memo lacks."""

    def __init__(self, model: Model, memo: Memo, address: str) -> None:
        self._model = model
        self._memo = memo
        self._whose = (model.name, address)
        self._asked: Counter[Prompt] = Counter()
        self.name, self.local, self.file = model.name, model.local, model.file
        self.capable = model.capable

    @property
    def at_hand(self) -> bool:
        return self._model.at_hand

    @property
    def loaded(self) -> bool:
        return self._model.loaded

    async def typed(
        self,
        prompt: Prompt,
        output: type[T],
        *,
        tokens: int,
        temperature: float = 0,
        fault: Fault[T] = no_fault,
        attempts: int = 3,
        on_text: OnText | None = None,
    ) -> T:
        adapter = TypeAdapter(output)

        async def work() -> Any:
            value = await self._model.typed(
                prompt,
                output,
                tokens=tokens,
                temperature=temperature,
                fault=fault,
                attempts=attempts,
            )
            return adapter.dump_python(value, mode="json")

        if temperature:  # asked again, it is a new sample
            self._asked[prompt] += 1
        request = (self._whose, prompt, adapter.json_schema(), self._asked[prompt])
        value = adapter.validate_python(await self._memo.recall(request, work))
        found = fault(value)
        if why := await found if isawaitable(found) else found:  # it was kept under an older check
            value = adapter.validate_python(await self._memo.recall((request, why), work))
        return value

    async def write(
        self,
        prompt: Prompt,
        *,
        tokens: int,
        temperature: float = 0.4,
        on_text: OnText | None = None,
    ) -> str:
        text: str = await self._memo.recall(
            (self._whose, prompt, tokens),
            lambda: self._model.write(prompt, tokens=tokens, temperature=temperature),
        )
        return text

    async def odds(self, prompt: Prompt) -> dict[str, float] | None:
        chances: dict[str, float] | None = await self._memo.recall(
            (self._whose, prompt), lambda: self._model.odds(prompt)
        )
        return chances

    async def prime(self, prompt: Prompt) -> None:
        if self.local:
            await self.odds(prompt)  # remembered, so a run that resumes needn't start the engine

    async def each(self, calls: Iterable[Callable[[], Awaitable[T]]]) -> list[T]:
        return await self._model.each(calls)

    def share(self, slots: int) -> None:
        self._model.share(slots)

    def check_room(self) -> None:
        self._model.check_room()

    async def fetch(self) -> None:
        await self._model.fetch()

    async def load(self) -> None:
        await self._model.load()

    async def close(self) -> None:
        await self._model.close()


class _RememberingEntailment:
    def __init__(self, entailment: Entailment, memo: Memo) -> None:
        self._entailment, self._memo = entailment, memo

    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        async def work() -> list[list[float]]:
            return [list(inference) for inference in await self._entailment.infer(pairs)]

        return [Inference(*row) for row in await self._memo.recall(("infer", pairs), work)]

    def has(self, script: Script) -> bool:
        return self._entailment.has(script)

    async def can_read(self, script: Script, *, may_ask: bool = False) -> bool:
        await self.fetch(script)  # a failure ends the run, whose figures would be another grader's
        return True

    async def impression(
        self, question: str, answer: str, point: str, script: Script
    ) -> Impression | None:
        async def work() -> str | None:
            state = await self._entailment.impression(question, answer, point, script)
            return None if state is None else packed(state)

        request = ("impression", READ_LAYERS[script], question, answer, point)
        kept = await self._memo.recall(request, work)
        if kept is None:
            return None
        return list(np.frombuffer(base64.b64decode(kept), np.float16).tolist())

    async def fetch(self, script: Script) -> None:
        await self._entailment.fetch(script)

    async def load(self, script: Script) -> None:
        await self._entailment.load(script)


def packed(state: Impression) -> str:
    """A tenth of its size in JSON."""
    return base64.b64encode(np.asarray(state, np.float16).tobytes()).decode()


def remembering(team: Team, memo: Memo, address: str) -> Team:
    return Team(
        _Remembering(team.model, memo, address),
        _Remembering(team.grading_model, memo, address),
        _RememberingEntailment(team.entailment, memo) if team.entailment else None,
    )
