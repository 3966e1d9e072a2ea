"""llama.cpp, run as `python -m tutor.models.embedded.engine` by `route.py`.

It has a process to itself because loading a model holds Python's interpreter lock for seconds,
which would freeze the learner's typing, and so that a crash in native code costs one answer's
grade and not the sitting. It prints which xllamacpp it has loaded, reads its settings from
standard input, prints its loopback address, and ends when standard input closes, however its
parent died.
"""

import json
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import orjson
import psutil

from tutor.models.embedded.crowding import give_way_to_others
from tutor.models.embedded.memory import release_freed_memory
from tutor.models.embedded.prefixes import forget_run

CONTEXT_TOKENS = 4096
FULL_CONTEXT_TOKENS = 24_576  # for the longest full prompt, and its reply
LISTENING = "listening "  # opens the line that gives the engine's address
LOADED = "loaded "  # opens the line that gives its `EngineReport`
# Without -P, an xllamacpp in the working folder would come before the faster build.
COMMAND = (sys.executable, "-P", "-m", "tutor.models.embedded.engine")


@dataclass(frozen=True)
class EngineReport:
    """The xllamacpp that the engine's process has imported."""

    file: str
    version: str
    kernels: list[str]  # what it is compiled to use, such as AVX2

    @classmethod
    def among(cls, lines: Iterable[str]) -> "EngineReport | None":
        for line in lines:
            if line.startswith(f"{LOADED}{{"):
                return cls(**orjson.loads(line.removeprefix(LOADED)))
        return None


@dataclass(frozen=True)
class EngineSettings:
    """Sent on standard input, where other users can't read the key as they could an argument."""

    path: str
    key: str
    prefixes: str  # the folder for what it has read; empty if there is none
    pid: int  # as the parent knows it: under a launcher, as on Windows, its own differs
    context_tokens: int = CONTEXT_TOKENS
    halves_context: bool = False  # keep it in 8 bits, which not every model's shape allows


def cores() -> int:
    """Physical cores that this process may use; sibling threads only slow llama.cpp down."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allowed = allowed or 1
    physical = psutil.cpu_count(logical=False) or allowed
    return min(physical, allowed)


def _kernels(system_info: str) -> list[str]:
    """The names that are switched on in llama.cpp's "CPU : AVX = 1 | AVX512 = 0 | …"."""
    return re.findall(r"(\w+) = 1\b", system_info)


def serve() -> None:
    import xllamacpp

    kernels = _kernels(xllamacpp.get_system_info())
    report = EngineReport(xllamacpp.__file__, xllamacpp.__version__, kernels)
    # As JSON in ASCII, since the pipe's encoding may not have every letter of a path.
    print(f"\n{LOADED}{json.dumps(asdict(report))}", flush=True)
    given = sys.stdin.buffer.readline()
    if not given:  # a probe, which wants only the report
        return
    settings = EngineSettings(**orjson.loads(given))
    params = xllamacpp.CommonParams()  # its default offloads to a GPU where the wheel has one
    params.model.path = settings.path
    params.hostnames = ["127.0.0.1"]
    params.port = 0  # any that is free
    params.api_keys = [settings.key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.n_ctx, params.n_parallel = settings.context_tokens, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores()
    if all(device["name"] in ("CPU", "BLAS") for device in xllamacpp.get_device_info()):
        params.n_batch = params.n_ubatch = 32  # a cancelled request stops between batches
        if settings.halves_context:  # some GPUs can't, and they hold it in memory of their own
            params.cache_type_k = params.cache_type_v = xllamacpp.ggml_type.GGML_TYPE_Q8_0
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapping doubles memory
    kept = settings.prefixes
    if kept:
        params.slot_save_path = kept + os.sep
    params.cache_ram_mib = 0 if kept else 384  # for prefixes, where no file can hold them
    params.endpoint_metrics = True  # tokens and seconds, for the benchmark
    params.verbosity = 1  # errors only
    server = xllamacpp.Server(params)
    release_freed_memory()
    give_way_to_others(cores())
    print(f"\n{LISTENING}{server.listening_address}", flush=True)
    sys.stdin.buffer.read()  # returns when the parent has gone
    if kept:
        forget_run(Path(kept), settings.pid)
    os._exit(0)  # the server's destructor would wait for a request that nobody wants


if __name__ == "__main__":
    serve()
