"""llama.cpp, run as `python -m tutor.models.embedded.engine` by `embedded.py`.

It has a process to itself because loading a model holds Python's interpreter lock for seconds,
which would freeze the learner's typing, and so that a crash in native code costs one answer's
grade and not the sitting. It reads its settings from standard input, prints its loopback
address, and ends when standard input closes, however its parent died.
"""

import os
import sys
from pathlib import Path

import orjson
import psutil

from tutor.models.embedded.prefixes import forget_run

CONTEXT_TOKENS = 4096


def cores() -> int:
    """Physical cores that this process may use; sibling threads only slow llama.cpp down."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(psutil.cpu_count(logical=False) or allowed or 1, allowed or 1)


def serve() -> None:
    import xllamacpp

    request = orjson.loads(sys.stdin.buffer.readline())
    params = xllamacpp.CommonParams()  # its default offloads to a GPU where the wheel has one
    params.model.path = request["path"]
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [request["key"]]
    params.ui = params.endpoint_slots = params.warmup = False
    params.n_ctx, params.n_parallel = CONTEXT_TOKENS, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores()
    if all(device["name"] in ("CPU", "BLAS") for device in xllamacpp.get_device_info()):
        params.n_batch = params.n_ubatch = 64  # a cancelled request stops between batches
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapping doubles memory
    if kept := request["prefixes"]:
        params.slot_save_path = kept + os.sep
    params.cache_ram_mib = 0 if kept else 384  # for prefixes, where no file can hold them
    params.endpoint_metrics = True  # tokens and seconds, for the benchmark
    params.verbosity = 1  # errors only
    server = xllamacpp.Server(params)
    print(f"\nlistening {server.listening_address}", flush=True)
    sys.stdin.buffer.read()
    if kept:
        forget_run(Path(kept), request["pid"])
    os._exit(0)  # the server's destructor would wait for a request that nobody wants


if __name__ == "__main__":
    serve()
