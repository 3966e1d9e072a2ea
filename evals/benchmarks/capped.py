"""One `tutor` command in a home of its own, under a cap on memory and on time."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from evals.benchmarks.grown import TODAY

CAP_BYTES, CAP_SECONDS = 1_500_000_000, 120
NO_MODEL = "absent.gguf"  # so that a command that needs one stops there


class Run(NamedTuple):
    status: int
    output: str
    seconds: float  # of the processor
    megabytes: float


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def tutor(home: Path, *arguments: str, typed: bytes = b"") -> Run:
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("TUTOR_", "XDG_"))}
    environment |= {"HOME": str(home), "PYTHONPATH": str(Path(__file__).parents[2])}
    environment |= {"TUTOR_TODAY": str(TODAY), "TUTOR_NO_WEB": "1", "TUTOR_MODEL": NO_MODEL}
    (home / "typed").write_bytes(typed)
    with (home / "typed").open("rb") as keys, (home / "printed").open("w+b") as screen:
        process = subprocess.Popen(
            [sys.executable, "-m", "tutor", *arguments],
            stdin=keys,
            stdout=screen,
            stderr=screen,
            cwd=home,
            env=environment,
            preexec_fn=_cap,
        )
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        screen.seek(max(screen.tell() - 4000, 0))
        output = screen.read().decode(errors="replace")
    return Run(process.returncode, output, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)
