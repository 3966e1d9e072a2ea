"""Rates with their intervals, and the tables that show them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tutor.core.grading import Verdict

Z = 1.96
LABELS = (Verdict.RIGHT, Verdict.PARTIAL, Verdict.WRONG)


class Rate(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which holds near 0 and 1 too."""
        share, n = self.hits / self.total, self.total
        centre = (share + Z * Z / (2 * n)) / (1 + Z * Z / n)
        reach = Z * math.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n)) / (1 + Z * Z / n)
        return max(centre - reach, 0), min(centre + reach, 1)

    def __str__(self) -> str:
        if not self.total:
            return "—"
        low, high = self.interval
        return f"{self.hits / self.total:.1%} ({low * 100:.0f}–{high * 100:.0f})"

    @property
    def in_full(self) -> str:
        return f"{self.hits} of {self.total}, {self}"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown, padded so that it reads in a terminal too."""
    cells = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def agreement(labels: Sequence[Verdict], verdicts: Sequence[Verdict]) -> dict[str, Rate]:
    """An ungraded answer agrees with no label."""
    pairs = list(zip(labels, verdicts, strict=True))

    def graded(label: Verdict, verdict: Verdict) -> Rate:
        return Rate.of(given is verdict for truth, given in pairs if truth is label)

    return {
        "accuracy, right against the rest": Rate.of(
            given is not Verdict.UNGRADED and (given is Verdict.RIGHT) == (truth is Verdict.RIGHT)
            for truth, given in pairs
        ),
        "false pass: wrong graded right": graded(Verdict.WRONG, Verdict.RIGHT),
        "false fail: right graded wrong": graded(Verdict.RIGHT, Verdict.WRONG),
        "right graded right": graded(Verdict.RIGHT, Verdict.RIGHT),
        "wrong graded wrong": graded(Verdict.WRONG, Verdict.WRONG),
        "partial graded right": graded(Verdict.PARTIAL, Verdict.RIGHT),
    }


def confusion(labels: Sequence[Verdict], verdicts: Sequence[Verdict]) -> str:
    counts = Counter(zip(labels, verdicts, strict=True))
    rows = ([label, *(counts[label, verdict] for verdict in Verdict)] for label in LABELS)
    return table(["labelled ↓ graded →", *Verdict], rows)
