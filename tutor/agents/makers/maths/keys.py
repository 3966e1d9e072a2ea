"""The key of a problem, by SymPy."""

from collections.abc import Callable

import sympy

from tutor.agents.makers.maths.problem import HIGHEST_ORDER, MathsProblem, MathsTask
from tutor.core.maths.algebra import Symbolic, symbol, symbolic, written
from tutor.core.maths.formula import NOTHING, Formula, FormulaError, size

Values = tuple[Formula, ...]  # one, or the solutions of an equation


def key_values(problem: MathsProblem) -> Values:
    """Raises `FormulaError` if there is none that a learner could type."""
    return _WAYS[problem.task](problem, symbolic(problem.formula), symbol(problem.variable))


def needed(formula: Formula | None) -> Formula:
    if formula is None:
        raise FormulaError("It needs a point, or a right side.")
    return formula


def _shortest(*forms: Symbolic) -> Values:
    return (min(map(written, forms), key=size),)


def _tidy(expression: Symbolic) -> Values:
    # SymPy gives the derivative of tan x as tan²x + 1, and textbooks as sec²x.
    usual = expression
    for ratio, reciprocal in ((sympy.tan, sympy.sec), (sympy.cot, sympy.csc)):
        for found in expression.atoms(ratio):
            usual = usual.xreplace({found**2: reciprocal(found.args[0]) ** 2 - 1})
    if expression.is_polynomial() and all(p.base.is_Symbol for p in expression.atoms(sympy.Pow)):
        return _shortest(expression.expand())
    return _shortest(usual, usual.expand(), usual.factor(), expression)


def _derivative(problem: MathsProblem, function: Symbolic, x: Symbolic) -> Values:
    if not 1 <= problem.order <= HIGHEST_ORDER:
        raise FormulaError(f"The order can be at most {HIGHEST_ORDER}.")
    derivative = function.diff(x, problem.order)
    if problem.at is None:
        return _tidy(derivative)
    return _tidy(derivative.subs(x, symbolic(problem.at)))


def _tangent(problem: MathsProblem, function: Symbolic, x: Symbolic) -> Values:
    at = symbolic(needed(problem.at))
    line = function.subs(x, at) + function.diff(x).subs(x, at) * (x - at)
    if problem.variable == "y" or not line.has(x):
        raise FormulaError("The tangent should have a slope.")
    return _shortest(line.expand())


def one_sided_limits(problem: MathsProblem) -> dict[str, Formula]:
    """From each side that the problem asks about."""
    function, at = symbolic(problem.formula), symbolic(needed(problem.at))
    sides = problem.side or "-+"
    if at.is_infinite:
        sides = "-" if at > 0 else "+"
    x = symbol(problem.variable)
    return {side: written(sympy.limit(function, x, at, side)) for side in sides}


def _limit(problem: MathsProblem, function: Symbolic, x: Symbolic) -> Values:
    first, *other = one_sided_limits(problem).values()
    return (NOTHING,) if other and other[0] != first else (first,)


def _integral(problem: MathsProblem, function: Symbolic, x: Symbolic) -> Values:
    if problem.at is not None:
        ends = (symbolic(problem.at), symbolic(needed(problem.to)))
        return _tidy(sympy.integrate(function, (x, *ends)))
    antiderivative = sympy.integrate(function, x)
    # SymPy gives ln x for 1/x, which holds only on the right of zero.
    for logarithm in antiderivative.atoms(sympy.log) - function.atoms(sympy.log):
        antiderivative = antiderivative.subs(logarithm, sympy.log(abs(logarithm.args[0])))
    return _shortest(antiderivative)


def _solutions(problem: MathsProblem, left: Symbolic, x: Symbolic) -> Values:
    equation = left - symbolic(needed(problem.to))
    # Of other equations, SymPy may find only some of the solutions.
    top, _ = equation.together().as_numer_denom()
    if not top.is_polynomial(x):
        raise FormulaError("Give an equation of polynomials, or of fractions of them.")
    roots = sympy.solveset(equation, x, sympy.S.Reals)
    if not roots.is_FiniteSet or not roots:
        raise FormulaError("It should have a real solution.")
    if len(roots) != sympy.Poly(equation.cancel().as_numer_denom()[0], x).sqf_part().count_roots():
        raise FormulaError("Its solutions can't all be written down.")
    return tuple(map(written, sorted(roots, key=float)))


def _factored(problem: MathsProblem, expression: Symbolic, x: Symbolic) -> Values:
    if not expression.is_polynomial():
        raise FormulaError("Give a polynomial.")
    return _shortest(expression.factor())


def _simplified(problem: MathsProblem, expression: Symbolic, x: Symbolic) -> Values:
    return _shortest(expression.simplify(), expression.cancel(), expression.factor())


_WAYS: dict[MathsTask, Callable[[MathsProblem, Symbolic, Symbolic], Values]] = {
    MathsTask.DERIVATIVE: _derivative,
    MathsTask.VELOCITY: _derivative,
    MathsTask.TANGENT: _tangent,
    MathsTask.LIMIT: _limit,
    MathsTask.INTEGRAL: _integral,
    MathsTask.SOLVE: _solutions,
    MathsTask.FACTOR: _factored,
    MathsTask.EXPAND: lambda _, expression, x: _shortest(expression.expand()),
    MathsTask.SIMPLIFY: _simplified,
    MathsTask.EVALUATE: _simplified,
}
