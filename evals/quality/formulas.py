"""The judge of numbers and expressions, on model-labelled answers as people type them. No model."""

import time

import orjson

from evals import figures
from evals.quality import cases
from tutor.core.formats.submissions import submission
from tutor.core.grading import Verdict
from tutor.judges.maths.judge import graded


def run(split: str) -> str:
    lines = (cases.OWN_DATA / f"maths-{split}.jsonl").read_bytes().splitlines()
    verdicts: dict[str, list[Verdict]] = {"right": [], "wrong": []}
    seconds, misses = [], []
    for row in map(orjson.loads, lines):
        work = submission(row)
        started = time.perf_counter()
        grade = graded(work.question, work.answer)
        seconds.append(time.perf_counter() - started)
        verdicts[row["label"]].append(grade.verdict)
        if (grade.verdict is Verdict.RIGHT) != (row["label"] == "right"):
            told = grade.remark or grade.feedback
            misses.append(f"- {row['answer']!r} for {row['reference']!r}: {grade.verdict}. {told}")

    right, wrong = verdicts["right"], verdicts["wrong"]
    rows = [
        ["false passes", f"{wrong.count(Verdict.RIGHT)} of {len(wrong)}"],
        ["right answers marked wrong", f"{right.count(Verdict.WRONG)} of {len(right)}"],
        ["right answers left ungraded", f"{right.count(Verdict.UNGRADED)} of {len(right)}"],
        ["wrong answers left ungraded", f"{wrong.count(Verdict.UNGRADED)} of {len(wrong)}"],
        ["median verdict", f"{sorted(seconds)[len(seconds) // 2] * 1000:.1f} ms"],
        ["slowest verdict, with its imports", f"{max(seconds):.2f} s"],
    ]
    return "\n".join([figures.table([f"formulas-{split}", ""], rows), "", *misses])
