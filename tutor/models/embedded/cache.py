"""The embedded models' files: what they are, and getting them into the cache once."""

import asyncio
import shutil
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.core.errors import ModelDownError
from tutor.core.events import Event, Progress, Say
from tutor.models.embedded import pins

if TYPE_CHECKING:
    from tutor.models.embedded.download import HubFile

Ticker = Callable[[int, int], None]  # hears how much is done, and of how much
SPARE_BYTES = 200_000_000  # of disk, to be left free
WORTH_A_BAR = 10_000_000  # bytes; a smaller file arrives with no progress shown


class DeclinedError(ModelDownError):
    """The learner said no to a download."""


@dataclass(frozen=True)
class Repository:
    """Files on the hub and, unless the one file is the model, how to make it from them."""

    repository: str
    names: tuple[str, ...]
    build: Callable[[Path, Path, Ticker], None] | None = None
    built_bytes: int = 0
    pin: pins.Pin | None = None  # None: whatever the main branch holds


@dataclass(frozen=True)
class Weights:
    title: str
    name: str  # in the cache
    origins: tuple[Repository, ...]  # the first that the hub serves is used
    # What to do if the hub doesn't serve them.
    instead: str = "Pass --model a GGUF file that you have, or a provider's model."


# These two import late, since numpy is slow to load and few runs convert anything.


def _to_gguf(checkpoint: Path, target: Path, tick: Ticker) -> None:
    from tutor.models.embedded.convert import to_gguf

    to_gguf(checkpoint, target, tick)


def _pack_entailment(checkpoint: Path, target: Path, tick: Ticker) -> None:
    from tutor.models.embedded.deberta import pack

    pack(checkpoint, target, tick)


LANGUAGE_MODEL = Weights(
    "the embedded model, SmolLM3-3B (Apache 2.0)",
    "SmolLM3-3B.gguf",
    (
        Repository("ggml-org/SmolLM3-3B-GGUF", pins.SMOLLM3_GGUF.names, pin=pins.SMOLLM3_GGUF),
        Repository(
            "HuggingFaceTB/SmolLM3-3B", pins.SMOLLM3.names, _to_gguf, 1_900_000_000, pins.SMOLLM3
        ),
    ),
)
ENTAILMENT_MODEL = Weights(
    "the grader's encoder, DeBERTa-v3-large for entailment (MIT)",
    "deberta-v3-large-nli-int8",
    (
        Repository(
            "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
            pins.DEBERTA.names,
            _pack_entailment,
            600_000_000,
            pins.DEBERTA,
        ),
    ),
)
MULTILINGUAL_MODEL = Weights(
    "the grader's encoder for scripts other than Latin, mDeBERTa-v3-base (MIT)",
    "mdeberta-v3-base-nli-int8",
    (
        Repository(
            "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
            pins.MULTILINGUAL_DEBERTA.names,
            _pack_entailment,
            510_000_000,
            pins.MULTILINGUAL_DEBERTA,
        ),
    ),
    instead="Name another mirror in HF_ENDPOINT.",
)


def gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"


@dataclass(frozen=True)
class _Order:
    """One model that is about to be downloaded."""

    weights: Weights
    origin: Repository
    files: "list[HubFile]"
    staging: Path  # the folder that holds its files until it is whole

    @property
    def bytes_to_come(self) -> int:
        return sum(file.size - file.bytes_in(self.staging) for file in self.files)

    def __str__(self) -> str:
        size, origin = gigabytes(self.bytes_to_come), self.origin
        text = f"{self.weights.title}: {size} from `{origin.repository}`"
        if origin.built_bytes:
            text += f", converted here to {gigabytes(origin.built_bytes)}"
        return text


@dataclass
class Cache:
    folder: Path
    tell: Callable[[Event], None]
    consent: Callable[[], Awaitable[bool]] | None = None  # None: fetch without a question
    # A learner who has said no is not asked again. A failure is not kept: a server lives on.
    _refusal: ModelDownError | None = field(default=None, init=False)

    def path(self, weights: Weights) -> Path:
        return self.folder / "models" / weights.name

    def has(self, wanted: Sequence[Weights]) -> bool:
        return all(self.path(weights).exists() for weights in wanted)

    async def ensure(self, wanted: Sequence[Weights], advice: str = "") -> None:
        """Fetch what is missing. An interrupted fetch goes on from where it stopped.

        The `advice` is told with the list of downloads, before the learner is asked.
        """
        if self.has(wanted):
            return
        if self._refusal:
            raise self._refusal
        from filelock import AsyncFileLock

        try:
            (self.folder / "models").mkdir(parents=True, exist_ok=True)
            self.tell(Progress("Looking up the model"))
            async with AsyncFileLock(self.folder / "models" / ".lock"):
                # Another run may have fetched some while this one waited for the lock.
                missing = [weights for weights in wanted if not self.path(weights).exists()]
                if missing:
                    await self._fetch(missing, advice)
        except OSError as error:
            raise ModelDownError(
                f"Can't write the model to {self.folder}: {error.strerror}. "
                "Free some space or set TUTOR_CACHE_DIR, then run again."
            ) from error

    async def _fetch(self, missing: Sequence[Weights], advice: str) -> None:
        orders = [await self._order(weights) for weights in missing]
        listed = "\n".join(f"- {order}" for order in orders)
        self.tell(Say(f"To download once, into `{self.folder}`:\n\n{listed}"))
        if advice:
            self.tell(Say(advice))
        self._check_disk(orders)
        await self._ask_consent()
        for order in orders:
            await self._download(order)
            await self._install(order)

    async def _order(self, weights: Weights) -> _Order:
        """From the first of its origins that the hub serves."""
        from tutor.models.embedded.download import NotServedError

        *preferred, last = weights.origins
        for origin in preferred:
            with suppress(NotServedError):
                return await self._order_from(origin, weights)
        try:
            return await self._order_from(last, weights)
        except NotServedError as error:
            raise NotServedError(f"{error} {weights.instead}") from error

    async def _order_from(self, origin: Repository, weights: Weights) -> _Order:
        from tutor.models.embedded.download import locate

        files = [await locate(origin.repository, name, origin.pin) for name in origin.names]
        return _Order(weights, origin, files, self.folder / "models" / f"{weights.name}.download")

    def _check_disk(self, orders: Sequence[_Order]) -> None:
        needed = SPARE_BYTES
        for order in orders:
            needed += order.bytes_to_come + order.origin.built_bytes
        free = shutil.disk_usage(self.folder).free
        if free < needed:
            raise ModelDownError(
                f"That needs {gigabytes(needed)} of disk, and {gigabytes(free)} is free. "
                "Free some space, or set TUTOR_CACHE_DIR to a folder on a larger disk."
            )

    async def _ask_consent(self) -> None:
        if self.consent and not await self.consent():
            self._refusal = DeclinedError(
                "Nothing was downloaded. Run `tutor model fetch` when it suits you, "
                "or choose another model with --model."
            )
            raise self._refusal

    async def _download(self, order: _Order) -> None:
        from tutor.models.embedded.download import fetch

        order.staging.mkdir(parents=True, exist_ok=True)
        for file in order.files:
            with self._ticker(f"Downloading {file.name}", shown=file.size > WORTH_A_BAR) as tick:
                await fetch(file, order.staging, tick)

    async def _install(self, order: _Order) -> None:
        """The model gets its name in one step, so that whatever has that name is whole."""
        result = order.staging / order.files[0].name
        if order.origin.build:
            result = order.staging / "built"
            with self._ticker("Converting") as tick:
                await asyncio.to_thread(order.origin.build, order.staging, result, tick)
        result.replace(self.path(order.weights))
        shutil.rmtree(order.staging)

    @contextmanager
    def _ticker(self, label: str, *, shown: bool = True) -> Iterator[Ticker]:
        """For work in a thread: it tells each hundredth, and ends the work after a Ctrl-C."""
        loop = asyncio.get_running_loop()
        abandoned = threading.Event()
        told = -1

        def tick(done: int, total: int) -> None:
            nonlocal told
            if abandoned.is_set():
                raise InterruptedError
            percent = done * 100 // max(total, done, 1)
            if shown and percent > told:
                told = percent
                loop.call_soon_threadsafe(self.tell, Progress(label, done, total))

        try:
            yield tick
        finally:
            abandoned.set()
