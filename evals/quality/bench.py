"""What every eval runs on: the product's agents with their replies cached, and a progress bar."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from evals.quality.cases import Case
from tutor.agents.team import Team
from tutor.core.errors import ModelDownError
from tutor.core.grading import Grade, Verdict

T = TypeVar("T")
FAILURES_IN_A_ROW = 5


@dataclass(frozen=True)
class Bench:
    team: Team
    data: Path
    size: int | None
    seed: int

    async def grades(self, cases: Sequence[Case]) -> list[Grade]:
        grades = []
        for case in progress(cases, "Grading"):
            grades.append(await self.team.grader.grade(case.work))
            failures = [g for g in grades[-FAILURES_IN_A_ROW:] if g.verdict is Verdict.UNGRADED]
            if len(failures) == FAILURES_IN_A_ROW:
                raise ModelDownError(f"{grades[-1].remark} What was graded is kept.")
        return grades


def progress(items: Sequence[T], doing: str) -> Iterable[T]:
    if sys.stderr.isatty():
        yield from track(items, doing, console=Console(stderr=True), transient=True)
        return
    for done, item in enumerate(items):
        if done % max(len(items) // 20, 1) == 0:
            print(f"{doing}: {done} of {len(items)}", file=sys.stderr, flush=True)
        yield item
