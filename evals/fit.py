"""Fits the grader's weights on the training sets, cross-validated by question."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evals import cases, figures
from evals.bench import Bench, progress
from evals.cases import Case
from tutor.core import weights
from tutor.core.evidence import Evidence
from tutor.core.grading import Grade, Verdict
from tutor.core.weighing import score, weigh

Table = dict[str, dict[str, float]]
FOLDS = 8
RIDGE = 0.02
FALSE_PASS, FALSE_FAIL = 0.035, 0.06  # where the marks are set, with room for unseen questions
# Each set's size, its answers a question, and how much one of its answers counts.
SETS = {"hard": (None, 0, 2.0), "scientsbank": (240, 6, 1.0), "saf": (40, 4, 1.5)}
AGAINST = {"wrong", "contradicts", "contradicted"}
FEATURES = {
    "all met": ("right", "wrong", "least conveyed", "mean conveyed", "shared words"),
    "some met": ("right", "wrong", "most conveyed", "mean conveyed", "shared words"),
}
SECOND_OPINION = {
    "all met": ("least entailed", "mean entailed", "contradicts", "supported", "contradicted"),
    "some met": ("most entailed", "mean entailed", "contradicts", "supported", "contradicted"),
}


@dataclass(frozen=True)
class Example:
    origin: str
    case: Case
    evidence: Evidence | None  # None where code settles the grade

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
    sign = np.array([-1 if name in AGAINST else 1 for name in names])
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


def fitted(examples: Sequence[Example]) -> Table:
    table = {}
    for models in ("two models", "one model"):
        usable = [
            (example.evidence, example.case.label, SETS[example.origin][2])
            for example in examples
            if example.evidence and (example.evidence.supported or models == "one model")
        ]
        for name, own in FEATURES.items():
            names = [*own, *(SECOND_OPINION[name] if models == "two models" else ())]
            passing = [Verdict.RIGHT] if name == "all met" else [Verdict.RIGHT, Verdict.PARTIAL]
            rows = [(evidence, label in passing, share) for evidence, label, share in usable]
            line = _logistic(rows, [*names, "long reference"])
            label, quantile = (
                (Verdict.WRONG, 1 - FALSE_PASS)
                if name == "all met"
                else (Verdict.RIGHT, FALSE_FAIL)
            )
            scores = [score(evidence, line) for evidence, truth, _ in usable if truth is label]
            line["constant"] -= float(np.quantile(scores, quantile))
            table[f"{name}, {models}"] = {key: round(w, 4) for key, w in line.items() if w}
    return table


def cross_validated(examples: Sequence[Example]) -> str:
    tables = [fitted([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]

    def verdict(example: Example, *, alone: bool) -> Verdict:
        if (evidence := example.evidence) is None:
            return Verdict.WRONG
        if alone:
            evidence = replace(evidence, entails=(), supported=None)
        return weigh(evidence, tables[example.fold]).verdict

    columns = {}
    for origin in SETS:
        own = [example for example in examples if example.origin == origin]
        for suffix in ("", ", one model"):
            columns[f"{origin} ({len(own)}){suffix}"] = figures.agreement(
                [example.case.label for example in own],
                [verdict(example, alone=bool(suffix)) for example in own],
            )
    measures = next(iter(columns.values()))
    rows = ([measure, *(column[measure] for column in columns.values())] for measure in measures)
    return figures.table(["cross-validated", *columns], rows)


async def gathered(bench: Bench) -> list[Example]:
    examples = []
    for origin, (size, per_question, _) in SETS.items():
        folder = cases.OWN_DATA if origin == "hard" else bench.data
        every = cases.read(folder / f"{origin}-train.jsonl")
        for case in progress(cases.sample(every, size, bench.seed, per_question), origin):
            found = await bench.team.grader.examine(case.work)
            if isinstance(found, Grade):
                examples.append(Example(origin, case, None))
            elif found:
                examples.append(Example(origin, case, found))
    return examples


def source(table: Table) -> str:
    lines = ['"""Written by `python -m evals fit`; docs/grading.md gives the method."""', ""]
    lines.append("TABLE = {")
    for name, line in table.items():
        lines += [f'    "{name}": {{', *(f'        "{k}": {w},' for k, w in line.items()), "    },"]
    return "\n".join([*lines, "}", ""])


async def run(bench: Bench, *, write: bool) -> str:
    examples = await gathered(bench)
    if write:
        Path(weights.__file__).write_text(source(fitted(examples)), encoding="utf-8")
    return cross_validated(examples)
