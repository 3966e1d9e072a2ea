"""The embedded models' files: what they are, and getting them into the cache once."""

import asyncio
import shutil
import threading
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tutor.core.errors import ModelDownError
from tutor.core.events import Event, Progress, Say

Ticker = Callable[[int, int], None]
SPARE_BYTES = 200_000_000


@dataclass(frozen=True)
class Repository:
    """Files on the hub and, unless the one file is the model, how to make it from them."""

    repository: str
    names: tuple[str, ...]
    build: Callable[[Path, Path, Ticker], None] | None = None
    built_bytes: int = 0


@dataclass(frozen=True)
class Weights:
    title: str
    name: str  # in the cache
    origins: tuple[Repository, ...]  # the first that the hub serves is used


def _to_gguf(checkpoint: Path, target: Path, tick: Ticker) -> None:
    from tutor.models.embedded.convert import to_gguf

    to_gguf(checkpoint, target, tick)


def _pack_entailment(checkpoint: Path, target: Path, tick: Ticker) -> None:
    from tutor.models.embedded.deberta import pack

    pack(checkpoint, target, tick)


_SMOLLM_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
LANGUAGE_MODEL = Weights(
    "the embedded model, SmolLM3-3B (Apache 2.0)",
    "SmolLM3-3B.gguf",
    (
        Repository("ggml-org/SmolLM3-3B-GGUF", ("SmolLM3-Q4_K_M.gguf",)),
        Repository(
            "HuggingFaceTB/SmolLM3-3B",
            (
                *_SMOLLM_FILES,
                "chat_template.jinja",
                "model-00001-of-00002.safetensors",
                "model-00002-of-00002.safetensors",
            ),
            _to_gguf,
            1_900_000_000,
        ),
    ),
)
ENTAILMENT_MODEL = Weights(
    "the grader's second opinion, DeBERTa-v3-large for entailment (MIT)",
    "deberta-v3-large-nli-int8",
    (
        Repository(
            "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
            ("config.json", "tokenizer.json", "model.safetensors"),
            _pack_entailment,
            600_000_000,
        ),
    ),
)


def gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"


@dataclass
class Cache:
    folder: Path
    tell: Callable[[Event], None]
    consent: Callable[[], Awaitable[bool]] | None = None  # None: fetch without a question
    _refusal: ModelDownError | None = field(default=None, init=False)

    def path(self, weights: Weights) -> Path:
        return self.folder / "models" / weights.name

    def has(self, wanted: Sequence[Weights]) -> bool:
        return all(self.path(weights).exists() for weights in wanted)

    async def ensure(self, wanted: Sequence[Weights]) -> None:
        """Fetch what is missing. An interrupted fetch goes on from where it stopped."""
        if self.has(wanted):
            return
        if self._refusal:
            raise self._refusal
        import httpx
        from filelock import AsyncFileLock

        try:
            (self.folder / "models").mkdir(parents=True, exist_ok=True)
            self.tell(Progress("Looking up the model"))
            async with AsyncFileLock(self.folder / "models" / ".lock"):
                await self._fetch([weights for weights in wanted if not self.has([weights])])
        except httpx.HTTPError as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            self._refusal = ModelDownError(
                f"The model's download failed ({cause}). "
                "Check the connection and run again: it resumes."
            )
            raise self._refusal from error
        except OSError as error:
            raise ModelDownError(
                f"Can't write the model to {self.folder}: {error.strerror}. "
                "Free some space or set TUTOR_CACHE_DIR, then run again."
            ) from error

    async def _fetch(self, missing: Sequence[Weights]) -> None:
        from tutor.models.embedded import download

        async with download.client() as http:
            plan = []
            for weights in missing:
                for origin in weights.origins:
                    try:
                        remotes = [
                            await download.locate(http, origin.repository, n) for n in origin.names
                        ]
                    except download.RefusedError:
                        if origin is weights.origins[-1]:
                            raise
                    else:
                        plan.append((weights, origin, remotes))
                        break
            sizes = [
                (w, o, sum(r.size - download.have(r, self._staging(w)) for r in remotes))
                for w, o, remotes in plan
            ]
            await self._announce(sizes)
            for weights, origin, remotes in plan:
                staging = self._staging(weights)
                staging.mkdir(exist_ok=True)
                for remote in remotes:
                    await download.fetch(
                        http, remote, staging, self._meter(remote.name, remote.size)
                    )
                await self._install(weights, origin)

    def _staging(self, weights: Weights) -> Path:
        return self.folder / "models" / f"{weights.name}.download"

    async def _announce(self, sizes: Sequence[tuple[Weights, Repository, int]]) -> None:
        if not sizes:
            return
        lines = [
            f"- {weights.title}: {gigabytes(size)} from `{origin.repository}`"
            + (f", converted here to {gigabytes(origin.built_bytes)}" if origin.build else "")
            for weights, origin, size in sizes
        ]
        self.tell(Say("\n".join([f"To download once, into `{self.folder}`:", "", *lines])))
        needed = sum(size + origin.built_bytes for _, origin, size in sizes) + SPARE_BYTES
        if (free := shutil.disk_usage(self.folder).free) < needed:
            raise ModelDownError(
                f"That needs {gigabytes(needed)} of disk, and {gigabytes(free)} is free. "
                "Free some space, or set TUTOR_CACHE_DIR to a folder on a larger disk."
            )
        if self.consent and not await self.consent():
            self._refusal = ModelDownError(
                "Nothing was downloaded. Run `tutor model fetch` when it suits you, "
                "or choose another model with --model."
            )
            raise self._refusal

    def _meter(self, name: str, total: int) -> Callable[[int], None]:
        """A progress callback that speaks once for each hundredth."""
        shown = -1

        def advance(done: int) -> None:
            nonlocal shown
            if (percent := done * 100 // max(total, done, 1)) > shown and total > 10**7:
                shown = percent
                self.tell(Progress(f"Downloading {name}", done, total))

        return advance

    async def _install(self, weights: Weights, origin: Repository) -> None:
        staging = self._staging(weights)
        result = staging / origin.names[0]
        if origin.build:
            result = staging / "built"
            loop, abandoned = asyncio.get_running_loop(), threading.Event()

            def tick(done: int, total: int) -> None:
                if abandoned.is_set():  # lets Ctrl-C end the thread
                    raise InterruptedError
                loop.call_soon_threadsafe(self.tell, Progress("Converting", done, total))

            try:
                await asyncio.to_thread(origin.build, staging, result, tick)
            finally:
                abandoned.set()
        result.replace(self.path(weights))
        shutil.rmtree(staging)
