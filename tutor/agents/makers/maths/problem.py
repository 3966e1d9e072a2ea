"""A problem in maths, as data."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import msgspec

from tutor.core.maths.formula import Formula, FormulaError
from tutor.core.maths.parser import parse
from tutor.core.maths.tex import tex

HIGHEST_ORDER = 4
Side = Literal["", "+", "-"]


class MathsTask(StrEnum):
    DERIVATIVE = "derivative"
    TANGENT = "tangent"
    VELOCITY = "velocity"  # or, of the second order, acceleration
    LIMIT = "limit"
    INTEGRAL = "integral"
    SOLVE = "solve"
    FACTOR = "factor"
    EXPAND = "expand"
    SIMPLIFY = "simplify"
    EVALUATE = "evaluate"


DIFFERENTIATING = (MathsTask.DERIVATIVE, MathsTask.TANGENT, MathsTask.VELOCITY)


@dataclass(frozen=True)
class MathsProblem:
    task: MathsTask
    formula: Formula
    variable: str = "x"
    at: Formula | None = None  # the point, or where an integral starts
    to: Formula | None = None  # where an integral ends, or an equation's right side
    order: int = 1  # of a derivative
    side: Side = ""  # from which a limit is taken


class _StoredProblem(msgspec.Struct, omit_defaults=True):
    maths: MathsTask
    formula: str
    variable: str = "x"
    at: str = ""
    to: str = ""
    order: int = 1
    side: Side = ""


def as_pattern(problem: MathsProblem) -> str:
    at, to = (tex(formula) if formula else "" for formula in (problem.at, problem.to))
    stored = _StoredProblem(
        problem.task, tex(problem.formula), problem.variable, at, to, problem.order, problem.side
    )
    return msgspec.json.encode(stored).decode()


def from_pattern(pattern: str) -> MathsProblem | None:
    """None if it is another maker's, or has been spoilt by an edit."""
    try:
        stored = msgspec.json.decode(pattern, type=_StoredProblem)
        formula = parse(stored.formula)
        at, to = (parse(text) if text else None for text in (stored.at, stored.to))
    except (msgspec.DecodeError, FormulaError):
        return None
    return MathsProblem(stored.maths, formula, stored.variable, at, to, stored.order, stored.side)
