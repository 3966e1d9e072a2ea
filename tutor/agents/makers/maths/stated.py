"""A problem that a model states. It gives a formula and a point; none of its words are shown."""

import re
from typing import cast

from pydantic import BaseModel, Field

from tutor.agents.makers.maths.problem import DIFFERENTIATING, MathsProblem, MathsTask, Side
from tutor.core.maths.formula import FormulaError, letters
from tutor.core.maths.parser import parse

# For each task: what the learner will do, and what the model is to give for it.
ASKED_FOR = {
    MathsTask.DERIVATIVE: 'differentiate a function of x. Leave "at" empty',
    MathsTask.TANGENT: 'find the tangent line to a function of x. "at" is the value of x',
    MathsTask.VELOCITY: 'find a velocity from a position, a function of t. "at" is the time',
    MathsTask.LIMIT: 'find the limit of a function of x. "at" is what x approaches',
    MathsTask.INTEGRAL: 'integrate a function of x. "at" is empty, or two ends such as "0, 2"',
    MathsTask.SOLVE: "solve an equation in x. The formula has an = sign",
    MathsTask.FACTOR: "factor a polynomial. Give it multiplied out",
    MathsTask.EXPAND: "multiply out brackets",
    MathsTask.SIMPLIFY: "simplify an expression",
    MathsTask.EVALUATE: "work out a formula that has only numbers",
}
_LABEL = re.compile(r"\s*(?:[a-zA-Z]\(\w\)|y)\s*=")


class StatedProblem(BaseModel):
    formula: str = Field(min_length=1, max_length=80)
    at: str = Field(max_length=16)


def problem_of(stated: StatedProblem, task: MathsTask, order: int) -> MathsProblem:
    text = stated.formula
    if task is not MathsTask.SOLVE and (label := _LABEL.match(text)):
        text = text[label.end() :]
    left, _, right = text.partition("=")
    formula = parse(left)
    variable = min(letters(formula), default="x")
    if task is MathsTask.SOLVE:
        return MathsProblem(task, formula, variable, to=parse(right.strip() or "0"))
    if task not in (*DIFFERENTIATING, MathsTask.LIMIT, MathsTask.INTEGRAL):
        return MathsProblem(task, formula, variable)
    if not letters(formula):
        raise FormulaError("Give a function of x.")

    point = stated.at.rpartition("=")[2].strip()
    if task is MathsTask.INTEGRAL:
        start, comma, end = point.partition(",")
        if not comma:
            return MathsProblem(task, formula, variable)
        return MathsProblem(task, formula, variable, parse(start), parse(end))
    if task is MathsTask.LIMIT:
        side = cast(Side, point[-1] if point.endswith(("+", "-")) else "")
        if not point:
            raise FormulaError('Say in "at" what x approaches.')
        return MathsProblem(task, formula, variable, parse(point.rstrip("+-^")), side=side)
    return MathsProblem(task, formula, variable, parse(point) if point else None, order=order)
