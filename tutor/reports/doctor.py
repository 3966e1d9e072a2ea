"""What can be told about the models in use, and whether they work."""

import importlib.metadata
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from tutor.agents.team import Team
from tutor.core.errors import TutorError
from tutor.core.events import Event, Progress
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission, Verdict
from tutor.models.embedded import native
from tutor.models.embedded.cache import gigabytes
from tutor.models.embedded.engine import cores

MEMORY_NEEDED = 3_300_000_000
DISK_NEEDED = 3_500_000_000
_ENGINE_PROBE = "import xllamacpp as x; print(x.get_system_info())"
_QUESTION = Exercise("What is the capital of France?", ("The capital is Paris.",))


@dataclass(frozen=True)
class Finding:
    ok: bool
    text: str


def describe(team: Team, cache_dir: Path) -> dict[str, object]:
    model, grading = team.model, team.grading_model
    return {
        "model": model.name,
        "grader_model": grading.name,
        "path": str(model.file) if model.file else None,
        "fetched": model.at_hand and grading.at_hand,
        "engine": _build(cache_dir) if model.file or grading.file else None,
    }


def _build(cache_dir: Path) -> str:
    return "built for this processor" if native.is_built(cache_dir) else "the ready wheel"


def build_engine(cache_dir: Path, tell: Callable[[Event], None]) -> None:
    native.build(cache_dir, lambda percent: tell(Progress("Compiling", percent, 100)))


async def fetch(team: Team) -> None:
    """Download what is missing, and refuse a name that means no model. No request is sent."""
    for model in (team.model, team.grading_model):
        await model.fetch()


async def examine(team: Team, cache_dir: Path) -> AsyncIterator[Finding]:
    models = (team.model, team.grading_model)
    if any(model.file for model in models):
        yield _engine(cache_dir)
        if unused := native.would_help(cache_dir):
            yield Finding(
                True,
                f"speed: the ready engine leaves {', '.join(sorted(unused))} unused. "
                "`tutor model build` compiles a faster one, in some minutes",
            )
        free = psutil.virtual_memory().available
        advice = (
            "" if free >= MEMORY_NEEDED else ". Close other programs, or pass a provider's --model"
        )
        yield Finding(
            not advice, f"memory: {gigabytes(free)} free, {gigabytes(MEMORY_NEEDED)} needed{advice}"
        )
    if not all(model.at_hand for model in models):
        yield Finding(False, "the embedded model is not downloaded yet. Run `tutor model fetch`")
        yield _room(cache_dir)
        return
    started = time.monotonic()
    try:
        await team.planner.freshness("arithmetic")
    except TutorError as error:
        yield Finding(False, str(error))
        return
    yield Finding(True, f"model: {team.model.name} replied in {time.monotonic() - started:.0f} s")
    grades = [
        await team.grader.grade(Submission(_QUESTION, city)) for city in ("It's Paris", "Rome")
    ]
    verdicts = [grade.verdict for grade in grades]
    if verdicts == [Verdict.RIGHT, Verdict.WRONG]:
        yield Finding(True, "grader: tells a right answer from a wrong one")
    else:
        told = " and ".join(verdicts)
        remark = grades[0].remark or "Choose another --grader-model"
        yield Finding(False, f"grader: marked a right and a wrong answer {told}. {remark}")


def _engine(cache_dir: Path) -> Finding:
    """Tried in another process, since a build for the wrong processor crashes on import."""
    probe = subprocess.run(
        [sys.executable, "-c", _ENGINE_PROBE],
        capture_output=True,
        text=True,
        env=native.environment(cache_dir),
    )
    if probe.returncode:
        cause = (probe.stderr.strip().splitlines() or [f"exit {probe.returncode}"])[-1]
        built = native.is_built(cache_dir)
        cure = f"Delete {native.folder(cache_dir)}" if built else "Reinstall xllamacpp"
        return Finding(
            False, f"llama.cpp won't start on this {platform.machine()} ({cause}). {cure}"
        )
    kernels = " ".join(
        part.split("=")[0].strip() for part in probe.stdout.split("|") if "= 1" in part
    )
    version = importlib.metadata.version("xllamacpp")
    build = _build(cache_dir)
    return Finding(True, f"engine: xllamacpp {version}, {build}, {cores()} cores, {kernels}")


def _room(cache_dir: Path) -> Finding:
    folder = next(path for path in (cache_dir, *cache_dir.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    if free >= DISK_NEEDED and os.access(folder, os.W_OK):
        return Finding(True, f"disk: {gigabytes(free)} free for {cache_dir}")
    return Finding(
        False, f"{cache_dir} needs {gigabytes(DISK_NEEDED)} of writable disk. Set TUTOR_CACHE_DIR"
    )
