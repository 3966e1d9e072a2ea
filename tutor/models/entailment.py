"""Does one text follow from another? The protocol, and the embedded models that answer it."""

import asyncio
import importlib.util
import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from tutor.core.errors import ModelDownError
from tutor.core.events import Say
from tutor.core.language.scripts import Script
from tutor.core.markup import as_written
from tutor.models.embedded.cache import ENTAILMENT_MODEL, MULTILINGUAL_MODEL, Cache, DeclinedError
from tutor.models.giving_way import gate

if TYPE_CHECKING:
    from tutor.models.embedded.deberta import Deberta

T = TypeVar("T")
Impression = Sequence[float]  # the model's hidden state, for the grader's own weights to read

MODELS = {Script.LATIN: ENTAILMENT_MODEL, Script.OTHER: MULTILINGUAL_MODEL}
# With the middle layers, the grader's weights do better on new subjects than with the last alone.
READ_LAYERS = {
    Script.LATIN: ((12, 15), (18, 20), (22, 24)),
    Script.OTHER: ((7, 8), (9, 10), (11, 12)),
}
RETRY_SECONDS = 600  # so that, offline, each answer doesn't wait for a download to fail
WITHOUT_MULTILINGUAL = (
    "Without the encoder for this script, the language model grades alone, and fails many right "
    "answers. `tutor model fetch multilingual` downloads it."
)


class Inference(NamedTuple):
    """Log-odds that a hypothesis follows from a premise, and that it contradicts it."""

    follows: float
    contradicts: float


class Entailment(Protocol):
    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """One inference for each premise and hypothesis, which must be in Latin script."""

    def has(self, script: Script) -> bool:
        """Whether the model for a script is downloaded."""

    async def can_read(self, script: Script, *, may_ask: bool = False) -> bool:
        """Whether it has the model for a script, or has just fetched it.

        Work in the background must not ask the learner anything, so `may_ask` is off by default.
        """

    async def impression(
        self, question: str, answer: str, point: str, script: Script
    ) -> Impression | None:
        """What it makes of an answer beside one point of the key; None if it can't read it all."""

    async def fetch(self, script: Script) -> None:
        """Download the model for a script, if it is missing."""

    async def load(self, script: Script) -> None:
        """Get ready now, so that the first use has no wait."""


def can_run_here() -> bool:
    """ONNX Runtime has no package for some platforms. There the language model judges alone."""
    return importlib.util.find_spec("onnxruntime") is not None


class EmbeddedEntailment:
    """Holds one encoder at a time, since there is no memory for two beside the language model."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._loaded: dict[Script, Deberta] = {}
        self._in_use = threading.Lock()  # or two learners at once would load it twice
        self._next_try = -math.inf  # of a download that failed, by the monotonic clock

    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        return [await self._inference(premise, hypothesis) for premise, hypothesis in pairs]

    async def _inference(self, premise: str, hypothesis: str) -> Inference:
        row = await self._run(Script.LATIN, lambda network: network.classify(premise, hypothesis))
        return Inference(_odds(row, "entailment"), _odds(row, "contradiction"))

    def has(self, script: Script) -> bool:
        return self._cache.has([MODELS[script]])

    async def can_read(self, script: Script, *, may_ask: bool = False) -> bool:
        # The one for Latin comes with the language model, and nothing is graded without the two.
        if script is Script.LATIN or self.has(script):
            return True
        if (self._cache.consent and not may_ask) or time.monotonic() < self._next_try:
            return False
        try:
            await self.fetch(script)
        except ModelDownError as error:
            self._next_try = time.monotonic() + RETRY_SECONDS
            cause = "" if isinstance(error, DeclinedError) else f"{as_written(str(error))}\n\n"
            self._cache.tell(Say(f"{cause}{WITHOUT_MULTILINGUAL}"))
            return False
        return True

    async def impression(
        self, question: str, answer: str, point: str, script: Script
    ) -> Impression | None:
        state = await self._run(script, lambda network: network.impression(question, answer, point))
        return None if state is None else list(state.tolist())

    async def fetch(self, script: Script) -> None:
        await self._cache.ensure([MODELS[script]])

    async def load(self, script: Script) -> None:
        await self._run(script, lambda _: None)

    async def _run(self, script: Script, work: Callable[["Deberta"], T]) -> T:
        await self.fetch(script)
        if own_gate := gate.get():
            await own_gate.opened()  # a thread can't be cut off, so it only waits to start
        return await asyncio.to_thread(self._with_network, script, work)

    def _with_network(self, script: Script, work: Callable[["Deberta"], T]) -> T:
        from tutor.models.embedded.deberta import Deberta
        from tutor.models.embedded.memory import release_freed_memory

        folder = self._cache.path(MODELS[script])
        try:
            with self._in_use:
                if script not in self._loaded:
                    self._loaded.clear()
                    release_freed_memory()
                    self._loaded[script] = Deberta(folder, READ_LAYERS[script])
                return work(self._loaded[script])
        except Exception as error:  # neither the tokenizer nor the runtime raises a narrower one
            raise ModelDownError(
                f"The model in {folder} is damaged ({error}). Delete it, and run again."
            ) from error


def _odds(row: dict[str, float], label: str) -> float:
    """The log-odds of one label against the others, from their log-probabilities."""
    others = sum(math.exp(logprob) for name, logprob in row.items() if name != label)
    return row[label] - math.log(others)
