"""For tests that run code."""

import asyncio
import os
from pathlib import Path

import pytest

from tutor.core.grading import Submission
from tutor.judges import judge_of
from tutor.judges.code import running, toolchains

# Read on import, before a test is given a home of its own, where no toolchain would be found.
_RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")


def need(language):
    """Skip without the toolchain, except in CI, which has installed them all."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUSTUP_HOME", _RUSTUP_HOME)
        toolchains.installed(toolchains.named(language))
    if reason := running.why_not(language):
        (pytest.fail if os.environ.get("EVERY_TOOLCHAIN") else pytest.skip)(reason)


def graded(exercise, answer):
    need(exercise.language)
    return asyncio.run(judge_of(exercise).grade(Submission(exercise, answer), None))
