"""Fits the grader's weights on the training sets, cross-validated by question."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from evals import figures
from evals.quality import cases
from evals.quality.bench import Bench, progress
from evals.quality.cases import Case
from tutor.core.errors import UsageError
from tutor.core.grading import Verdict
from tutor.judges.rubric import weights
from tutor.judges.rubric.evidence import Evidence
from tutor.judges.rubric.grader import Grader
from tutor.judges.rubric.weighing import score, vetoed, weigh

Line = dict[str, float]
FOLDS = 8
RIDGE = 0.02
# Where the marks are set: the share of training answers that each lets through or turns away.
FALSE_PASS, FALSE_FAIL = 0.022, 0.045
MARGIN = 0.25  # with a rubric, the mark lies this far above the best of the bad answers
# Each set's size, its answers a question, and how much one of its answers counts.
SETS = {"hard": (None, 0, 2.0), "scientsbank": (240, 6, 1.0), "saf": (32, 4, 1.0)}
MODELS = ("two models", "one model")
SHARED = ("right", "wrong", "mean point", "shared words", "long reference")


@dataclass(frozen=True)
class Example:
    origin: str
    case: Case
    evidence: dict[str, Evidence]  # by models; empty where code settles the grade

    @property
    def fold(self) -> int:
        return zlib.crc32(self.case.work.question.text.encode()) % FOLDS


def _logistic(
    rows: Sequence[tuple[Evidence, bool, float]], names: Sequence[str]
) -> dict[str, float]:
    """Ridge logistic regression. No weight may take the sign that common sense denies it."""
    x = np.array([[evidence.features()[name] for name in names] for evidence, _, _ in rows])
    y, share = (np.array([row[column] for row in rows], float) for column in (1, 2))
    share /= share.sum()
    centre, spread = x.mean(0), x.std(0) + 1e-6
    sign = np.array([-1 if name == "wrong" else 1 for name in names])
    z = (x - centre) / spread * sign
    slopes, constant = np.zeros(len(names)), 0.0
    for _ in range(3000):
        error = (1 / (1 + np.exp(-z @ slopes - constant)) - y) * share
        slopes = np.maximum(slopes - 0.5 * (z.T @ error + RIDGE * slopes), 0)
        constant -= 0.5 * error.sum()
    raw = slopes * sign / spread
    return dict(zip(names, map(float, raw), strict=True)) | {
        "constant": float(constant - raw @ centre)
    }


def _lines(rows: Sequence[tuple[Evidence, Verdict, float]]) -> tuple[Line, Line]:
    """The lines for "all met" and "some met", each moved so that its mark is at zero."""
    right, partial, wrong = figures.LABELS
    whole = _logistic([(e, y is right, w) for e, y, w in rows], [*SHARED, "weakest point"])
    some = _logistic([(e, y is not wrong, w) for e, y, w in rows], [*SHARED, "strongest point"])

    def mark(line: Line, quantile: float, labels: list[Verdict], *, rubric: bool) -> float:
        own = (e for e, y, _ in rows if y in labels and bool(e.work.question.rubric) == rubric)
        return float(np.quantile([score(e, line) for e in own if not vetoed(e)], quantile))

    whole["constant"] -= mark(whole, 1 - FALSE_PASS, [wrong], rubric=False)
    whole["rubric"] = -(mark(whole, 1, [partial, wrong], rubric=True) + MARGIN)
    some["constant"] -= mark(some, FALSE_FAIL, [right], rubric=False)
    return whole, some


def fitted(examples: Sequence[Example]) -> dict[str, Line]:
    table = {}
    for models in MODELS:
        usable = (e for e in examples if models in e.evidence)
        rows = [(e.evidence[models], e.case.label, SETS[e.origin][2]) for e in usable]
        for name, line in zip(("all met", "some met"), _lines(rows), strict=True):
            table[f"{name}, {models}"] = {key: round(w, 4) for key, w in line.items() if w}
    return table


def cross_validated(examples: Sequence[Example]) -> str:
    tables = [fitted([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]

    def verdict(example: Example, models: str) -> Verdict:
        evidence = example.evidence.get(models) or example.evidence.get("one model")
        return weigh(evidence, tables[example.fold]).verdict if evidence else Verdict.WRONG

    columns = {}
    for models, origin in product(MODELS, SETS):
        own = [example for example in examples if example.origin == origin]
        columns[f"{origin} ({len(own)}), {models}"] = figures.agreement(
            [example.case.label for example in own], [verdict(example, models) for example in own]
        )
    measures = next(iter(columns.values()))
    rows = ([measure, *(column[measure] for column in columns.values())] for measure in measures)
    return figures.table(["cross-validated", *columns], rows)


def drawn(bench: Bench, origin: str) -> list[Case]:
    size, per_question, _ = SETS[origin]
    folder = cases.OWN_DATA if origin == "hard" else bench.data
    every = cases.read(folder / f"{origin}-train.jsonl")
    return cases.sample(every, size, bench.seed, per_question)


async def examined(bench: Bench, case: Case) -> dict[str, Evidence]:
    if bench.team.entailment is None:
        raise UsageError("The weights are fitted for the embedded model. Leave --model out.")
    graders = (bench.team.grader, Grader(bench.team.grading_model))
    found = [await grader.examine(case.work) for grader in graders]
    return {MODELS[not e.entails]: e for e in found if isinstance(e, Evidence)}


def save(table: dict[str, Line]) -> None:
    lines = ['"""Written by `python -m evals fit`; docs/grading.md gives the method."""', ""]
    lines.append("TABLE = {")
    for name, line in table.items():
        lines += [f'    "{name}": {{', *(f'        "{k}": {w},' for k, w in line.items()), "    },"]
    Path(weights.__file__).write_text("\n".join([*lines, "}", ""]), encoding="utf-8")


async def run(bench: Bench, *, write: bool) -> str:
    examples = [
        Example(origin, case, await examined(bench, case))
        for origin in SETS
        for case in progress(drawn(bench, origin), origin)
    ]
    if write:
        save(fitted(examples))
    return cross_validated(examples)
