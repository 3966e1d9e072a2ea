"""The judge of predictions, against the keys that the authors of a book's Rust quizzes wrote."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

from evals import figures
from evals.quality.bench import Bench
from tutor.core.errors import TutorError
from tutor.core.exercise import PREDICT, Exercise
from tutor.core.grading import Submission, Verdict
from tutor.judges import judge_of
from tutor.judges.rubric.grader import Grader

REFUSED = "It doesn't compile."


async def agreement(folder: Path, grader: Grader) -> dict[str, list[bool]]:
    counts: dict[str, list[bool]] = defaultdict(list)
    for path in sorted(folder.glob("*.toml")):
        for question in tomllib.loads(path.read_text(encoding="utf-8"))["questions"]:
            if question["type"] != "Tracing":
                continue
            key, code = question["answer"], question["prompt"]["program"]
            exercise = Exercise("", (), PREDICT, language="rust", code=code)
            right, wrong = (key["stdout"], REFUSED) if key["doesCompile"] else (REFUSED, "1")
            judge = judge_of(exercise)

            grade = await judge.grade(Submission(exercise, right), grader)
            counts["keys graded right"].append(grade.verdict is Verdict.RIGHT)
            opposite = await judge.grade(Submission(exercise, wrong), grader)
            counts["opposite answers graded wrong"].append(opposite.verdict is Verdict.WRONG)
            if "lineNumber" in key:
                shown = re.search(rf"(?m)^ *{key['lineNumber']} \|", grade.feedback)
                counts["compile errors whose feedback shows the key's line"].append(bool(shown))
    return counts


async def run(bench: Bench) -> str:
    folder = bench.data.parent / "rust-quizzes"
    counts = await agreement(folder, bench.team.grader)
    if not counts:
        raise TutorError(f"{folder} holds no Tracing questions.")
    rows = ([name, f"{sum(results)} of {len(results)}"] for name, results in counts.items())
    return figures.table(["tracing", ""], rows)
