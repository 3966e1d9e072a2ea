"""One command, watched until it ends or passes a cap on time, memory, processes or output.

The kernel's own limits, where the sandbox sets them, hold for each process. These hold for all of
a program's processes together, and on every system.
"""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO

import psutil

from tutor.core.errors import TutorError

MEGABYTE = 2**20
GLANCE_SECONDS = 0.05
BUSY_SECONDS = 90  # by the clock, after which a program that is still at work is given up


class CannotRunError(TutorError):
    """The fault lies with this machine. Never evidence about the code."""


class Cap(StrEnum):
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    OUTPUT = "output"


@dataclass(frozen=True)
class Caps:
    seconds: float  # of the processor, so that a busy machine fails nobody
    memory: int
    processes: int  # threads count too
    output: int
    files: int  # bytes


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    errors: str
    passed_cap: Cap | None = None


def watched(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], caps: Caps
) -> Finished:
    # Files, unlike pipes, never fill up, and can't be held open by a child that outlives the rest.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
        try:
            passed_cap = _wait(process, (output, errors), caps)
        finally:
            _end(process)
        return Finished(process.wait(), _text(output, caps), _text(errors, caps), passed_cap)


def _wait(process: "subprocess.Popen[bytes]", files: Sequence[IO[bytes]], caps: Caps) -> Cap | None:
    started = time.monotonic()
    idle_seconds = 0.0
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(GLANCE_SECONDS)
        if sum(os.fstat(file.fileno()).st_size for file in files) > caps.output:
            return Cap.OUTPUT
        if process.returncode is not None:
            return None

        use = _use(process)
        if not use.is_at_work:
            idle_seconds += GLANCE_SECONDS
        if use.seconds > caps.seconds or idle_seconds > 2 * caps.seconds:
            return Cap.TIME
        if use.memory > caps.memory:
            return Cap.MEMORY
        if use.threads > caps.processes:
            return Cap.PROCESSES
        if time.monotonic() - started > BUSY_SECONDS:
            raise CannotRunError("This machine is too busy to run code just now.")


@dataclass
class _Use:
    seconds: float = 0
    memory: int = 0
    threads: int = 0
    is_at_work: bool = False  # or waiting for the processor or the disk, which is not its fault


def _use(process: "subprocess.Popen[bytes]") -> _Use:
    use = _Use()
    for member in _family(process):
        with suppress(psutil.Error), member.oneshot():
            times = member.cpu_times()
            use.seconds += times.user + times.system + times.children_user + times.children_system
            use.memory += member.memory_info().rss
            use.threads += member.num_threads()
            use.is_at_work |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return use


def _family(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        for member in _family(process):
            with suppress(psutil.Error):
                member.kill()
    if hasattr(os, "killpg"):  # without bubblewrap, a child may have outlived its parent
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(file: IO[bytes], caps: Caps) -> str:
    file.seek(0)
    return file.read(caps.output).decode(errors="replace").replace("\r\n", "\n")
