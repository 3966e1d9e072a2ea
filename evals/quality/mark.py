"""Checks the pass mark for answers without a rubric, on questions that the fit never saw."""

from evals import figures
from evals.figures import Rate
from evals.quality import cases, fit
from evals.quality.bench import Bench, progress
from evals.quality.cases import Case
from tutor.core.grading import Verdict
from tutor.judges.rubric import weights
from tutor.judges.rubric.weighing import score

SET = "scientsbank"
PER_QUESTION = 4


def unseen(bench: Bench) -> list[Case]:
    """Wrong training answers, a few to each question that is not in the fit's sample."""
    seen = {case.work.question.text for case in fit.drawn(bench, SET)}
    wrong = [
        case
        for case in cases.read(bench.data / f"{SET}-train.jsonl")
        if case.label is Verdict.WRONG and case.work.question.text not in seen
    ]
    return cases.sample(wrong, bench.size, bench.seed, PER_QUESTION)


async def run(bench: Bench) -> str:
    examined = [await fit.examined(bench, case) for case in progress(unseen(bench), "Grading")]
    rows = []
    for models in fit.MODELS:
        line = weights.TABLE[f"all met, {models}"]
        if passed := [score(found[models], line) > 0 for found in examined if models in found]:
            rows.append([models, Rate.of(passed).in_full])
    return figures.table(["weights for", "wrong answers over the mark"], rows)
