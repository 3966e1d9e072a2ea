"""What a sub-agent can ask of a model. Every failure comes out as a `ModelError`."""

import asyncio
import importlib
import math
import os
from collections.abc import Awaitable, Callable, Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeVar

from tutor.core.errors import ModelError
from tutor.core.language.text import printable
from tutor.models import repair
from tutor.models.chat_api.route import Route
from tutor.models.fair_queue import FairQueue
from tutor.models.giving_way import gate
from tutor.models.model import OnText
from tutor.models.prompt import MAX_PROMPT_BYTES, Prompt

if TYPE_CHECKING:
    from tutor.models.chat_api.client import Client

T = TypeVar("T")
SIDE_BY_SIDE = 4
HELD_BACK = 400  # characters of a provider's stream, in case a lone `</think>` follows them


class ChatModel:
    def __init__(self, route: Route) -> None:
        self.route = route
        self.queue: FairQueue | None = None  # where learners share the model
        self._client: Client | None = None
        self._gives_odds: bool | None = None  # once it has, one failure says nothing

    @property
    def name(self) -> str:
        return self.route.name

    @property
    def local(self) -> bool:
        return self.route.local

    @property
    def at_hand(self) -> bool:
        return self.route.at_hand

    def share(self, slots: int) -> None:
        self.queue = FairQueue(1 if self.local else slots)

    async def _open(self, prompt: Prompt | None = None) -> "Client":
        if prompt and prompt.size > MAX_PROMPT_BYTES:
            raise ModelError(f"That is too much text for the model: over {MAX_PROMPT_BYTES} bytes.")
        os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
        os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
        endpoint = await self.route.open()
        if self._client is None or self._client.endpoint is not endpoint:
            # pydantic-ai takes over a second to import; the learner may be typing.
            module = await asyncio.to_thread(
                importlib.import_module, "tutor.models.chat_api.client"
            )
            if self._client is None or self._client.endpoint is not endpoint:  # still
                self._client = module.Client(self.route, endpoint)
        assert self._client
        return self._client

    async def _call(self, prompt: Prompt, work: "Callable[[Client], Awaitable[T]]") -> T:
        async def in_turn() -> T:
            client = await self._open(prompt)  # the engine may have died while this gave way
            async with self.queue.turn() if self.queue else nullcontext(), client.holding(prompt):
                return await work(client)

        own = gate.get()
        return await (own.through(in_turn) if own else in_turn())

    async def each(self, calls: Iterable[Callable[[], Awaitable[T]]]) -> list[T]:
        """Independent calls: side by side at a provider, and in order on one engine."""
        if self.route.local:
            return [await call() for call in calls]
        room = asyncio.Semaphore(SIDE_BY_SIDE)

        async def one(call: Callable[[], Awaitable[T]]) -> T:
            async with room:
                return await call()

        tasks = [asyncio.create_task(one(call)) for call in calls]
        try:
            return await asyncio.gather(*tasks)
        except BaseException:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            raise

    @property
    def loaded(self) -> bool:
        return self._client is not None

    async def load(self) -> None:
        await self._open()

    async def close(self) -> None:
        if self._client:
            await self._client.close()
        await self.route.close()

    async def typed(
        self,
        prompt: Prompt,
        output: type[T],
        *,
        tokens: int,
        temperature: float = 0,
        fault: Callable[[T], str | None] = lambda _: None,
        on_text: OnText | None = None,
    ) -> T:
        """Structured output. If it is invalid or has a `fault`, the model is told to try again."""
        room = self._room(tokens)
        return await self._call(
            prompt, lambda client: client.typed(prompt, output, room, temperature, fault, on_text)
        )

    async def write(
        self,
        prompt: Prompt,
        *,
        tokens: int,
        temperature: float = 0.4,
        on_text: OnText | None = None,
    ) -> str:
        """Prose for a person to read."""

        def show(raw: str) -> None:
            if repair.loops(raw):
                raise ModelError(
                    "The model kept repeating itself. Run again, or try another --model."
                )
            if on_text and (self.route.local or len(raw) > HELD_BACK):
                on_text(printable(repair.without_reasoning(raw, finished=False)))

        async def attempt(client: "Client") -> tuple[str, bool]:
            try:
                return await client.write(prompt, self._room(tokens), temperature, show)
            except asyncio.CancelledError:
                show("")  # it gave way, and will start again
                raise

        raw, cut = await self._call(prompt, attempt)
        text = printable(repair.without_reasoning(raw))
        if not any(character.isalnum() for character in text):
            raise ModelError("The model wrote nothing. Run again, or try another --model.")
        return repair.whole_sentences(text) if cut else text

    async def odds(self, prompt: Prompt) -> dict[str, float] | None:
        """How likely each first word of the reply is; None if the provider won't say."""
        if self._gives_odds is False:
            return None
        candidates = await self._call(prompt, lambda client: client.first_token(prompt))
        self._gives_odds = bool(candidates or self._gives_odds)
        if not candidates:
            return None
        chances: dict[str, float] = {}
        for token, logprob in candidates:
            word = token.strip().casefold()
            chances[word] = chances.get(word, 0) + math.exp(min(logprob, 0))
        return chances

    async def prime(self, prompt: Prompt) -> None:
        """Have a local engine read a prompt now, so that one that starts the same is quick."""
        if self.route.local:
            await self.odds(prompt)

    def _room(self, tokens: int) -> int:
        """Hosted models may spend thousands of tokens reasoning before they answer."""
        return tokens if self.route.local else tokens + 3000
