"""Does one text follow from another? The protocol, and the embedded model that answers it."""

import asyncio
import math
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tutor.core.errors import ModelDownError
from tutor.models.embedded.cache import ENTAILMENT_MODEL, Cache
from tutor.models.giving_way import gate

if TYPE_CHECKING:
    from tutor.models.embedded.deberta import Deberta


class Inference(NamedTuple):
    """Log-odds that a hypothesis follows from a premise, and that it contradicts it."""

    follows: float
    contradicts: float


class Entailment(Protocol):
    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """One inference for each premise and hypothesis."""


class EmbeddedEntailment:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._network: Deberta | None = None
        self._in_use = threading.Lock()  # or two learners at once would load it twice

    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        await self._cache.ensure([ENTAILMENT_MODEL])
        if own_gate := gate.get():
            await own_gate.opened()  # a thread can't be cut off, so it only waits to start
        rows = await asyncio.to_thread(self._classify, pairs)
        return [Inference(_odds(row, "entailment"), _odds(row, "contradiction")) for row in rows]

    def _classify(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        from tutor.models.embedded.deberta import Deberta

        folder = self._cache.path(ENTAILMENT_MODEL)
        try:
            with self._in_use:
                if self._network is None:
                    self._network = Deberta(folder)
                return self._network.classify(pairs)
        except Exception as error:  # the tokenizer raises nothing narrower
            raise ModelDownError(
                f"The model in {folder} is damaged ({error}). Delete it, and run again."
            ) from error


def _odds(row: dict[str, float], label: str) -> float:
    """The log-odds of one label against the others, from their log-probabilities."""
    others = sum(math.exp(logprob) for name, logprob in row.items() if name != label)
    return row[label] - math.log(others)
