"""The route to a GGUF file, through an engine that the tutor starts and ends itself."""

import asyncio
import secrets
import subprocess
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from tutor.core.errors import ModelDownError
from tutor.models.chat_api.chat_model import ChatModel
from tutor.models.chat_api.route import Endpoint
from tutor.models.choice import ModelChoice
from tutor.models.embedded import catalogue, hub_name, native, prefixes, probe
from tutor.models.embedded.cache import LANGUAGE_MODEL, Cache, Weights
from tutor.models.embedded.engine import (
    COMMAND,
    CONTEXT_TOKENS,
    FULL_CONTEXT_TOKENS,
    LISTENING,
    LOADED,
    EngineSettings,
)
from tutor.models.model import Model

LOCAL_SERVERS = ("openai", "ollama", "ollama_chat", "hosted_vllm", "lm_studio")
HEADER_BYTES = 16_000_000  # the chat template lies in here, after the vocabulary


def model_for(choice: ModelChoice) -> Model | None:
    route = _route_for(choice)
    if route is None:
        return None
    capable = choice.is_capable(route.file)
    if capable:
        route.context_tokens = FULL_CONTEXT_TOKENS
    return ChatModel(route, capable=capable)


def _route_for(choice: ModelChoice) -> "EmbeddedRoute | None":
    name, cache = choice.name, choice.cache
    if entry := catalogue.entry(name):
        file = entry.hub.path(cache) if entry.hub else cache.path(LANGUAGE_MODEL)
        advice = catalogue.advice(entry, catalogue.Machine.here())
        return EmbeddedRoute(name, file, cache, entry.needs, advice)
    if name.startswith(hub_name.PREFIX):
        on_hub = hub_name.HubModel.named(name)
        return EmbeddedRoute(name, on_hub.path(cache), cache, [on_hub.weights()])
    if own_file := gguf_path(name):
        return EmbeddedRoute(name, own_file, cache, needs=())
    return None


def serves(name: str) -> bool:
    """Whether `model_for` takes this `--model` value."""
    return bool(catalogue.entry(name) or name.startswith(hub_name.PREFIX) or gguf_path(name))


def gguf_path(name: str) -> Path | None:
    """The file that a `--model` value means, whether or not it exists; None if it means none."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    # Local servers often name their model after its file, as in `openai/model.gguf`.
    if path.suffix.lower() == ".gguf" and name.split("/")[0] not in LOCAL_SERVERS:
        return path
    return None


class EmbeddedRoute:
    local = True
    timeout = 900.0  # a slow laptop may read one long prompt for minutes

    def __init__(
        self, name: str, file: Path, cache: Cache, needs: Sequence[Weights], advice: str = ""
    ) -> None:
        self.name = name
        self.file = file
        self.context_tokens = CONTEXT_TOKENS
        self._cache = cache
        self._needs = needs
        self._advice = advice  # told if there is anything to download
        self._process: subprocess.Popen[bytes] | None = None
        self._kept: Path | None = None  # the folder of prefixes
        self._starting: asyncio.Future[Endpoint] | None = None

    @property
    def at_hand(self) -> bool:
        return self._cache.has(self._needs)

    async def fetch(self) -> None:
        if not self.at_hand:  # no gigabytes are downloaded for an engine that can't run them
            await asyncio.to_thread(probe.probe, self._cache.folder)
        await self._cache.ensure(self._needs, self._advice)
        check_gguf(self.file)

    async def open(self) -> Endpoint:
        if not self._running:
            await self.fetch()
        if not self._running:  # another caller may have started it during the fetch
            self._process = self._spawn()
            self._starting = asyncio.ensure_future(asyncio.to_thread(self._start, self._process))
            self._starting.add_done_callback(_mark_error_as_seen)
        assert self._starting
        # A caller that is cancelled leaves the engine loading for the next.
        return await asyncio.shield(self._starting)

    @property
    def _running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=native.environment(self._cache.folder),
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )

    def _start(self, process: subprocess.Popen[bytes]) -> Endpoint:
        """Give the engine its settings, and block until it has loaded the model."""
        assert process.stdin
        key = secrets.token_urlsafe()
        kept = self._kept = prefixes.folder_for(self._cache.folder)
        settings = EngineSettings(
            str(self.file.absolute()),
            key,
            str(kept or ""),
            process.pid,
            self.context_tokens,
            halves_context=self.name == catalogue.EMBEDDED,
        )
        with suppress(OSError):  # it died at once; its output says why
            process.stdin.write(orjson.dumps(settings) + b"\n")
            process.stdin.flush()
        address = self._address_of(process)
        # Keep reading the engine's log, or a full pipe would stall it.
        threading.Thread(target=_discard, args=(process.stdout,), daemon=True).start()
        return Endpoint(
            f"{address}/v1",
            key,
            extra_body={"chat_template_kwargs": {"enable_thinking": False}},
            system_prefix=_system_prefix(self.file),
            prefixes=prefixes.Prefixes(kept, self.file, process.pid) if kept else None,
        )

    def _address_of(self, process: subprocess.Popen[bytes]) -> str:
        assert process.stdout
        last_lines: deque[str] = deque(maxlen=50)
        has_started = False
        for raw in process.stdout:
            line = raw.decode(errors="replace").strip()
            if line.startswith(f"{LISTENING}http://127.0.0.1:"):
                return line.removeprefix(LISTENING)
            if line.startswith(LOADED):
                has_started = True
            else:
                last_lines.append(line)
        status = process.wait()
        if not has_started or status in probe.ILLEGAL_INSTRUCTION:
            raise probe.failure_to_start(status, last_lines, self._cache.folder)
        errors = [line for line in last_lines if "error" in line.casefold()]
        cause = errors[0] if errors else f"exit {status}"
        raise ModelDownError(
            f"The engine could not load {self.file} ({cause}). The file may be damaged, or "
            "memory short: run `tutor doctor`."
        )

    async def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            if self._kept:
                prefixes.forget_run(self._kept, self._process.pid)


def _mark_error_as_seen(starting: asyncio.Future[Endpoint]) -> None:
    """Or asyncio would print it at exit, if every caller was cancelled before it came."""
    if not starting.cancelled():
        starting.exception()


def _discard(lines: Iterable[bytes]) -> None:
    for _ in lines:
        pass


def _system_prefix(path: Path) -> str:
    """SmolLM3's template puts the date first, which spoils the prefix cache, unless told not to."""
    with path.open("rb") as file:
        understood = b"/system_override" in file.read(HEADER_BYTES)
    return "/system_override " if understood else ""


def check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelDownError(
            f"Can't open the model {path}: {error.strerror}. Check --model. "
            f"A file on the hub is written {hub_name.FORM}."
        ) from None
    if magic != b"GGUF":
        raise ModelDownError(f"{path} is not a GGUF model file. Delete it, or check --model.")
