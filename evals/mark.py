"""Sets the pass mark for answers without a rubric, on questions that the fit never saw.

The fit's own mark rests on the top two of about a hundred wrong answers, which is too few.
"""

from collections.abc import Sequence

import numpy as np

from evals import cases, figures, fit
from evals.bench import Bench, progress
from evals.cases import Case
from evals.figures import Rate
from tutor.core import weights
from tutor.core.evidence import Evidence
from tutor.core.grading import Verdict
from tutor.core.weighing import score

SET = "scientsbank"
PER_QUESTION = 4
FALSE_PASS = 0.03


def unseen(bench: Bench) -> list[Case]:
    """Wrong training answers, a few to each question that is not in the fit's sample."""
    seen = {case.work.question.text for case in fit.drawn(bench, SET)}
    wrong = [
        case
        for case in cases.read(bench.data / f"{SET}-train.jsonl")
        if case.label is Verdict.WRONG and case.work.question.text not in seen
    ]
    return cases.sample(wrong, bench.size, bench.seed, PER_QUESTION)


def moved(line: fit.Line, wrong: Sequence[Evidence]) -> fit.Line:
    """The line with its mark moved to let `FALSE_PASS` through. A rubric's mark stays put."""
    shift = float(np.quantile([score(evidence, line) for evidence in wrong], 1 - FALSE_PASS))
    return line | {
        "constant": round(line["constant"] - shift, 4),
        "rubric": round(line.get("rubric", 0) + shift, 4),
    }


async def run(bench: Bench, *, write: bool) -> str:
    examined = [await fit.examined(bench, case) for case in progress(unseen(bench), "Grading")]
    table, rows = dict(weights.TABLE), []
    for models in fit.MODELS:
        name = f"all met, {models}"
        wrong = [evidence[models] for evidence in examined if models in evidence]
        lines = table[name], moved(table[name], wrong)
        passed = (Rate.of(score(e, line) > 0 for e in wrong).in_full for line in lines)
        rows.append([models, *passed])
        table[name] = lines[1]
    if write:
        fit.save(table)
    return figures.table(["wrong answers passed", "at the present mark", "at the new one"], rows)
