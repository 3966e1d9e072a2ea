"""Answers with rubrics, on university subjects that the grader's weights never saw."""

from collections import defaultdict

from evals import figures
from evals.figures import Rate
from evals.quality import cases
from evals.quality.bench import Bench
from tutor.core.grading import Verdict


async def run(bench: Bench, split: str) -> str:
    return "\n\n".join([await report(bench, f"{name}-{split}") for name in cases.MARKED_SETS])


async def report(bench: Bench, name: str) -> str:
    drawn = cases.sample(cases.with_marks(name), bench.size, bench.seed)
    grades = await bench.grades(drawn)
    labels, verdicts = [case.label for case in drawn], [grade.verdict for grade in grades]
    rates = figures.agreement(labels, verdicts)
    rates["unsure, so a sitting would probe"] = Rate.of(grade.unsure for grade in grades)
    rates["criteria ticked or crossed as labelled"] = Rate.of(
        criterion.met == (mark == "y")
        for case, grade in zip(drawn, grades, strict=True)
        for mark, criterion in zip(case.marks, grade.criteria, strict=False)  # none if ungraded
    )

    passed: dict[str, list[bool]] = defaultdict(list)
    for case, verdict in zip(drawn, verdicts, strict=True):
        passed[f"{case.kind} answers graded right"].append(verdict is Verdict.RIGHT)
    rates |= {kind: Rate.of(passed[kind]) for kind in sorted(passed)}
    rows = ([measure, rate.in_full] for measure, rate in rates.items())
    header = [f"{name}, {len(drawn)} answers", ""]
    return f"{figures.table(header, rows)}\n\n{figures.confusion(labels, verdicts)}"
