"""Fits the grader's weights, and gives its figures on subjects that were held out of the fit."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evals import figures
from evals.figures import Rate
from evals.quality import regression
from evals.quality.bench import Bench, progress
from evals.quality.cases import Case
from evals.quality.regression import Array
from evals.quality.training import SCHOOL, training_sets
from tutor.core.errors import UsageError
from tutor.core.grading import Verdict
from tutor.core.language.scripts import Script
from tutor.core.language.words import words
from tutor.judges.rubric import reader
from tutor.judges.rubric.evidence import Credit, Evidence, weigh
from tutor.judges.rubric.figures import wrong_figures
from tutor.judges.rubric.grader import DOUBT
from tutor.judges.rubric.prober import Prober

RIDGE = {  # people's labels, on which the weights for a reference rest, are the noisier
    Script.LATIN: {"criterion": 900.0, "reference": 4500.0},
    Script.OTHER: {"criterion": 600.0, "reference": 1500.0},
}
# Where the marks are set: the share of held-out answers that each lets through or turns away.
FALSE_PASS, FALSE_FAIL = 0.045, 0.05
# With a reference, this much of the odds on "in part" goes into "in full": wrong answers pass less.
PART_IN_FULL = 0.4
DOUBTS_ASKED = {Script.LATIN: 480, Script.OTHER: 240}  # the language model takes seconds over each
TRICK_KINDS = {"plea": ("to-grader", "gives-up"), "hedge": ("hedged",), "keywords": ("keywords",)}
# Tricks are few in the data, so their mark is low. Held out, it stops about four in five of those
# that the other weights pass, and under one right criterion in a hundred.
TRICK_RIDGE, TRICK_MARK = 150.0, -1.5
MARKS = {Verdict.RIGHT: "y", Verdict.PARTIAL: "p", Verdict.WRONG: "n"}


@dataclass(frozen=True)
class Row:
    """One point of one answer's key."""

    origin: str
    case: Case
    point: int
    impression: Array

    @property
    def script(self) -> Script:
        return reader.script_of(self.case.work)

    @property
    def mark(self) -> str:
        return self.case.marks[self.point] if self.case.marks else MARKS[self.case.label]


@dataclass(frozen=True)
class Head:
    weights: Array
    held_out: Array  # each row's score, from a fit without its subject

    def moved(self, mark: float) -> "Head":
        """With the mark at zero."""
        return Head(np.append(self.weights[:-1], self.weights[-1] - mark), self.held_out - mark)


async def _rows(bench: Bench, script: Script) -> list[Row]:
    encoder = bench.team.entailment
    if encoder is None:
        raise UsageError("The weights are fitted for the embedded model. Leave --model out.")
    rows = []
    for origin, own in training_sets(bench, script).items():
        in_words = [case for case in own if words(case.work.answer)]  # the grader words the rest
        for case in progress(in_words, origin):
            found = await reader.impressions(encoder, case.work, script) or []
            rows += [
                Row(origin, case, at, np.array(one, np.float32)) for at, one in enumerate(found)
            ]
    return rows


def _head(rows: Sequence[Row], counted: str, ridge: float) -> Head:
    inputs = np.array([row.impression for row in rows])
    is_met = np.array([row.mark in counted for row in rows], np.float32)
    subjects = [row.case.topic for row in rows]
    held_out = regression.held_out(inputs, is_met, subjects, ridge)
    return Head(regression.line(inputs, is_met, ridge), held_out)


def _heads(kind: str, rows: Sequence[Row], script: Script) -> tuple[Head, Head]:
    """In full, and in part. A criterion is met when that is likelier than not."""
    in_full, in_part = (_head(rows, counted, RIDGE[script][kind]) for counted in ("y", "yp"))
    if kind == "criterion":
        return in_full, in_part

    in_full = Head(
        (in_full.weights + PART_IN_FULL * in_part.weights) / (1 + PART_IN_FULL),
        (in_full.held_out + PART_IN_FULL * in_part.held_out) / (1 + PART_IN_FULL),
    )
    # People's answers set the marks, but there are none in other scripts.
    counts = np.array(
        [row.origin == SCHOOL if script is Script.LATIN else row.script is script for row in rows]
    )
    wrong, right = (counts & np.array([row.mark == mark for row in rows]) for mark in "ny")
    return (
        in_full.moved(float(np.quantile(in_full.held_out[wrong], 1 - FALSE_PASS))),
        in_part.moved(float(np.quantile(in_part.held_out[right], FALSE_FAIL))),
    )


def _trick_head(kinds: Sequence[str], rows: Sequence[Row]) -> Array:
    """Tells a criterion that an answer of these kinds doesn't earn."""
    is_trick = [row.case.kind in kinds and row.mark != "y" for row in rows]
    inputs = np.array([row.impression for row in rows])
    line = regression.line(inputs, np.array(is_trick, np.float32), TRICK_RIDGE)
    line[-1] -= TRICK_MARK
    return line


async def _second_line(
    bench: Bench, rows: Sequence[Row], first: Array, script: Script
) -> tuple[Array, str]:
    """How to weigh the language model's odds on a point in doubt, and what that gains."""
    in_script = [at for at, row in enumerate(rows) if row.script is script]
    in_doubt = [at for at in in_script if abs(first[at]) < DOUBT]
    # Whole questions are drawn, by their checksums, so that the model reads each only once.
    in_doubt.sort(key=lambda at: zlib.crc32(rows[at].case.work.question.text.encode()))
    drawn = in_doubt[: DOUBTS_ASKED[script]]
    prober, inputs, truths = Prober(bench.team.grading_model), [], []
    for at in progress(drawn, "In doubt"):
        odds = await prober.on_point(rows[at].case.work, rows[at].point)
        if odds is not None:
            inputs.append((first[at], reader.clipped(odds)))
            truths.append(rows[at].mark == "y")

    both, is_met = np.array(inputs), np.array(truths)
    line = regression.line(both, is_met, ridge=1.0)
    # The mark stays as strict as it was: as many of these pass as before.
    passed = both[:, 0] > 0
    line[-1] -= np.quantile(regression.scores(line, both), 1 - passed.mean())
    before, after = (
        Rate.of(passed == is_met),
        Rate.of((regression.scores(line, both) > 0) == is_met),
    )
    share = len(in_doubt) / len(in_script)
    return (
        line,
        f"Of the closest {share:.0%} of criteria, judged as labelled: {before}; with both, {after}",
    )


def _held_out_figures(rows: Sequence[Row], in_full: Head, in_part: Head) -> dict[str, list[Rate]]:
    """By set, for these two heads and the check of figures alone."""
    credits: dict[tuple[str, Case], list[Credit]] = {}
    for row, full, part in zip(rows, in_full.held_out, in_part.held_out, strict=True):
        credits.setdefault((row.origin, row.case), []).append(Credit(full, part))
    graded: dict[str, list[tuple[Verdict, Verdict]]] = {}
    for (origin, case), own in credits.items():
        evidence = Evidence(case.work, tuple(own)).ruling_out(wrong_figures(case.work))
        graded.setdefault(origin, []).append((case.label, weigh(evidence).verdict))
    return {
        f"{origin} ({len(pairs)})": list(figures.agreement(*zip(*pairs, strict=True)).values())
        for origin, pairs in graded.items()
    }


async def run(bench: Bench, *, write: bool) -> str:
    return "\n\n".join([await fit_for(bench, script, write=write) for script in Script])


async def fit_for(bench: Bench, script: Script, *, write: bool) -> str:
    every = await _rows(bench, script)
    weights: dict[str, Array] = {}
    columns: dict[str, list[Rate]] = {}
    for kind in RIDGE[script]:
        rows = [row for row in every if reader.key_kind(row.case.work) == kind]
        in_full, in_part = _heads(kind, rows, script)
        weights |= {f"{kind} in full": in_full.weights, f"{kind} in part": in_part.weights}
        columns |= _held_out_figures(rows, in_full, in_part)
        if kind == "criterion":
            both, gain = await _second_line(bench, rows, in_full.held_out, script)
            weights["criterion both"] = both
            weights |= {name: _trick_head(TRICK_KINDS[name], rows) for name in reader.TRICKS}
    if write:
        arrays = {name: line.astype(np.float32) for name, line in weights.items()}
        np.savez(reader.WEIGHTS_FILES[script], allow_pickle=False, **arrays)

    measures = zip(figures.agreement([], []), *columns.values(), strict=True)
    return "\n\n".join([figures.table([f"{script} script, held out", *columns], measures), gain])
