"""Between a formula and SymPy, which is slow to import: import this module only where it is used.

SymPy can work on a short formula for hours. So only small formulas are handed to it, and `bounded`
ends work that takes too many steps.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import sympy

from tutor.core.maths.formula import (
    HYPERBOLIC,
    INFINITY,
    INVERSES,
    ONE,
    TRIGONOMETRIC,
    Applied,
    Constant,
    E,
    Formula,
    FormulaError,
    Negation,
    Numeral,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    letters,
    parts,
    whole,
)
from tutor.core.maths.values import check_size, value

T = TypeVar("T")
Symbolic = Any  # an expression of SymPy's, which has no types

MAX_DEGREE = 60
_CONSTANTS = {"e": sympy.E, "π": sympy.pi, "i": sympy.I, "∞": sympy.oo}
_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in (*TRIGONOMETRIC, *HYPERBOLIC, *INVERSES)},
    "ln": sympy.log,
    "abs": sympy.Abs,
    "sqrt": sympy.sqrt,
    "factorial": sympy.factorial,
}
_TOO_HARD = "That takes too much algebra to check."


class _OutOfSteps(BaseException):
    """Not an `Exception`, or SymPy would catch it and try another way."""


def bounded(work: Callable[[], T], steps: int) -> T:
    """The result of the work, if it makes no more than so many calls. Else `FormulaError`.

    A thread can't be stopped from outside, and a count gives the same outcome on any machine.
    """
    left = steps

    def count(*_: object) -> None:
        nonlocal left
        left -= 1
        if left < 0:
            raise _OutOfSteps

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    except _OutOfSteps:
        raise FormulaError(_TOO_HARD) from None
    finally:
        sys.settrace(tracer)


def symbol(letter: str) -> Symbolic:
    return sympy.Symbol(letter, real=True)


def symbolic(formula: Formula) -> Symbolic:
    check_size(formula)
    if _degree(formula) > MAX_DEGREE:
        raise FormulaError(_TOO_HARD)
    return _symbolic(formula)


def _degree(formula: Formula) -> float:
    """At most how high a power would come of multiplying it out."""
    degrees = [_degree(part) for part in parts(formula)]
    match formula:
        case Variable():
            return 1
        case Power(_, exponent) if not letters(exponent):
            return max(degrees[0], 1) * float(abs(value(exponent) or 1))
        case Product() | Quotient():
            return sum(degrees)
    return max(degrees, default=0)


def _symbolic(formula: Formula) -> Symbolic:
    match formula:
        case Numeral():
            return sympy.Rational(formula.value.numerator, formula.value.denominator)
        case Variable(name):
            return symbol(name)
        case Constant(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case Negation(inner):
            return -_symbolic(inner)
        case Sum(terms):
            return sympy.Add(*map(_symbolic, terms))
        case Product(factors):
            return sympy.Mul(*map(_symbolic, factors))
        case Quotient(top, bottom):
            return _symbolic(top) / _symbolic(bottom)
        case Power(base, exponent):
            return _symbolic(base) ** _symbolic(exponent)
        case Applied(function, argument):
            return _FUNCTIONS[function](_symbolic(argument))
    raise FormulaError("That has no value.")


def written(expression: Symbolic) -> Formula:
    """As a textbook would write it. Raises `FormulaError` for what a learner couldn't type."""
    for name, constant in _CONSTANTS.items():
        if expression == constant:
            return Constant(name)
    if expression == -sympy.oo:
        return Negation(INFINITY)
    if expression.is_Symbol:
        return Variable(expression.name)
    if expression.is_Integer:
        return whole(int(expression))
    if expression.is_Add:
        return Sum(tuple(map(written, expression.as_ordered_terms())))
    if expression.is_Rational or expression.is_Mul or _is_reciprocal(expression):
        return _written_product(expression)
    if expression.func == sympy.exp:
        return Power(E, written(expression.args[0]))
    if expression.is_Pow and expression.exp == sympy.S.Half:
        return Applied("sqrt", written(expression.base))
    if expression.is_Pow:
        return Power(written(expression.base), written(expression.exp))
    for name, function in _FUNCTIONS.items():
        if expression.func == function:
            return Applied(name, written(expression.args[0]))
    raise FormulaError("The result can't be written with the usual functions.")


def _is_reciprocal(expression: Symbolic) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Rational and expression.exp < 0)


def _written_product(expression: Symbolic) -> Formula:
    coefficient, rest = expression.as_coeff_Mul(rational=True)
    above: list[Formula] = []
    below: list[Formula] = []
    if abs(coefficient.p) != 1:
        above.append(whole(abs(coefficient.p)))
    if coefficient.q != 1:
        below.append(whole(coefficient.q))
    for factor in rest.as_ordered_factors():
        if _is_reciprocal(factor):
            below.append(written(factor.base**-factor.exp))
        elif factor != 1:
            above.append(written(factor))

    formula = _multiplied(above)
    if below:
        formula = Quotient(formula, _multiplied(below))
    return Negation(formula) if coefficient < 0 else formula


def _multiplied(factors: list[Formula]) -> Formula:
    if len(factors) > 1:
        return Product(tuple(factors))
    return factors[0] if factors else ONE
