"""The wait from the confidence tag to the verdict, in a review, for installed tutors side by side.

    python -m evals.benchmarks.verdict VENV/bin/python [OTHER_VENV/bin/python ...]

Each runs outside the checkout, on the ready wheel, and gets the same answers: right, partial and
wrong ones, from the test set of `python -m evals rubrics`.
"""

import argparse
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson

from evals.benchmarks import plain_install
from evals.figures import table
from evals.quality import cases
from evals.quality.cases import Case
from tutor.store.workspace import Workspace

SECONDS_TO_ANSWER, SECONDS_TO_TAG = 15, 1
_TOLD_OF_A_MISS = ("Not right", "Partly right")  # while its feedback is written
_LOG = """# learn log: mixed

## Learner
Goal: pass · Level: beginner · Language: English
Freshness: stable

## Syllabus
1. ✓ Many subjects

## Review queue
"""


class Wait(NamedTuple):
    verdict: float
    feedback: float


def _write_log(folder: Path, drawn: list[Case]) -> None:
    text = _LOG
    for number, case in enumerate(drawn):
        question = case.work.question
        text += f"- Idea {number} — missed 2026-03-03 (conf: half) · due 2026-03-10 · passes 0/3\n"
        text += f"  ask: {question.text} · rubric: {'; '.join(question.rubric)}\n"
    path = Workspace(folder).topic("mixed").path
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")


def _waits(python: Path, drawn: list[Case], folder: Path) -> list[Wait]:
    _write_log(folder, drawn)
    environment = plain_install.environment(folder, ("models", "prefixes"))
    command = [str(python), "-I", "-m", "tutor", "review", "--json", "--no-web"]
    command.append("--today=2026-03-10")
    answers = {case.work.question.rubric[0]: case.work.answer for case in drawn}

    def reply_to(ask: dict[str, str]) -> str:
        if ask["kind"] == "confidence":
            time.sleep(SECONDS_TO_TAG)
            return "2"
        if ask["kind"] != "answer":
            return "1"
        turn = Workspace(folder).topic("mixed").read().turn(ask["id"])
        if turn is None:  # a follow-up
            return "/skip"
        time.sleep(SECONDS_TO_ANSWER)
        return answers[turn.asked.rubric[0]]

    waits: list[Wait] = []
    tagged, told = 0.0, None
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, cwd=folder) as process:
        assert process.stdin and process.stdout
        for event in map(orjson.loads, process.stdout):
            waited = time.monotonic() - tagged
            if event["event"] == "progress" and event["text"].startswith(_TOLD_OF_A_MISS):
                told = waited
            elif event["event"] == "graded":
                waits.append(Wait(told or waited, waited))
                if len(waits) == len(drawn):
                    process.terminate()
                    break
            elif event["event"] == "ask":
                process.stdin.write(orjson.dumps(reply_to(event)) + b"\n")
                process.stdin.flush()
                if event["kind"] == "confidence":
                    tagged, told = time.monotonic(), None
    return waits


def _drawn(size: int) -> list[Case]:
    """One answer to each of so many questions, whose keys can stand on one line of a log."""
    every = cases.sample(cases.with_marks("criteria-test"), None, 0, per_question=1)
    return [case for case in every if ";" not in "".join(case.work.question.rubric)][:size]


def main() -> None:
    parser = argparse.ArgumentParser("python -m evals.benchmarks.verdict", description=__doc__)
    parser.add_argument("pythons", nargs="+", type=Path)
    parser.add_argument("-n", "--size", type=int, default=11)
    given = parser.parse_args()
    rows = []
    for python in given.pythons:
        with TemporaryDirectory() as folder:
            waits = _waits(python.absolute(), _drawn(given.size), Path(folder))
        verdicts, feedback = zip(*waits, strict=True)
        each = ", ".join(f"{seconds:.1f}" for seconds in verdicts)
        rows.append([python, f"{median(verdicts):.1f} s", f"{median(feedback):.1f} s", each])
    print(table(["", "to the verdict, median", "with feedback", "each verdict"], rows))


if __name__ == "__main__":
    main()
