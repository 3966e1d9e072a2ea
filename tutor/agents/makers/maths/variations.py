"""The same problem with other numbers. What made it worth setting has to survive the change."""

from dataclasses import replace
from random import Random

import sympy

from tutor.agents.makers.maths.keys import needed
from tutor.agents.makers.maths.problem import MathsProblem, MathsTask
from tutor.core.maths.algebra import symbol, symbolic, written
from tutor.core.maths.formula import (
    ONE,
    TRIGONOMETRIC,
    ZERO,
    Formula,
    Negation,
    Numeral,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    as_fraction,
    functions,
    letters,
    substituted,
    walk,
    whole,
    with_parts,
)

SPREAD = 4  # how far a number moves


def varied(problem: MathsProblem, chance: Random) -> MathsProblem:
    formula = problem.formula
    match problem.task, formula:
        case MathsTask.LIMIT, _:
            return _moved_limit(problem, chance)
        case MathsTask.SOLVE, _:
            return _other_equation(problem, chance)
        case MathsTask.FACTOR, _:
            return replace(problem, formula=_through_factors(formula, _Renumbering(chance)))
        case MathsTask.SIMPLIFY, Quotient(top, bottom) if isinstance(top, Sum) and letters(top):
            change = _Renumbering(chance)  # the same for both, so that they still share a factor
            fraction = Quotient(_through_factors(top, change), _through_factors(bottom, change))
            return replace(problem, formula=fraction)

    changed = _Renumbering(chance, keeps_powers=False).of(formula)
    if changed == formula:
        changed = _scaled(formula, chance)
    at = problem.at
    if at is not None and problem.to is None and _can_move(problem):
        at = _Renumbering(chance).of(at)
    return replace(problem, formula=changed, at=at)


class _Renumbering:
    """Gives each whole number another, and the same one each time that it is met."""

    def __init__(self, chance: Random, *, keeps_powers: bool = True) -> None:
        self._chance = chance
        self._keeps_powers = keeps_powers
        self._new: dict[int, int] = {}

    def of(self, formula: Formula) -> Formula:
        match formula:
            case Numeral(digits) if digits.isdigit() and formula != ZERO:
                return whole(self._another(int(digits)))
            case Power(base, Numeral(digits)) if self._keeps_powers or digits == "2":
                return Power(self.of(base), formula.exponent)
            case Power(base, exponent) if not letters(exponent) and not isinstance(
                exponent, Numeral
            ):
                return Power(self.of(base), exponent)  # a root stays that root
            case Quotient(top, bottom) if top == ONE:
                return Quotient(top, self.of(bottom))
        return with_parts(formula, self.of)

    def _another(self, number: int) -> int:
        near = range(max(number - SPREAD, 2), number + SPREAD + 1)
        free = [other for other in near if other not in self._new.values()]
        return self._new.setdefault(number, self._chance.choice(free or near))


def _scaled(formula: Formula, chance: Random) -> Formula:
    factor = whole(chance.randint(2, 9))
    match formula:
        case Sum((first, *rest)):
            return Sum((_scaled(first, chance), *rest))
        case Negation(inner):
            return Negation(_scaled(inner, chance))
        case Quotient(top, bottom):
            return Quotient(_times(factor, top), bottom)
    return _times(factor, formula)


def _times(factor: Formula, formula: Formula) -> Formula:
    factors = formula.factors if isinstance(formula, Product) else (formula,)
    # In the place of any that it has, or a variation of a variation would grow and grow.
    if isinstance(factors[0], Numeral):
        factors = factors[1:]
    return Product((factor, *factors)) if factors else factor


def _can_move(problem: MathsProblem) -> bool:
    """Only a polynomial or a fraction of them has a neat value at every whole number."""
    return not functions(problem.formula) and as_fraction(needed(problem.at)) is not None


def _through_factors(polynomial: Formula, change: _Renumbering) -> Formula:
    factored = written(symbolic(polynomial).factor())
    return written(symbolic(change.of(factored)).expand())


def _other_equation(problem: MathsProblem, chance: Random) -> MathsProblem:
    left, right, x = problem.formula, needed(problem.to), symbol(problem.variable)
    gathered = symbolic(left) - symbolic(right)
    if gathered.is_polynomial(x) and sympy.degree(gathered, x) > 1:
        # Through its factors, so that whole roots stay whole.
        changed = symbolic(_through_factors(written(gathered), _Renumbering(chance)))
        return replace(problem, formula=written((changed + symbolic(right)).expand()))
    change = _Renumbering(chance)
    return replace(problem, formula=change.of(left), to=change.of(right))


def _moved_limit(problem: MathsProblem, chance: Random) -> MathsProblem:
    """Sliding the graph along keeps a 0/0, which changing its numbers one by one would not."""
    at, x = as_fraction(needed(problem.at)), Variable(problem.variable)
    if at is None or not functions(problem.formula).isdisjoint(TRIGONOMETRIC):
        return replace(problem, formula=_rescaled(problem.formula, chance))
    shift = chance.choice([n for n in range(-SPREAD, SPREAD + 1) if n])
    formula = _multiplied_out(substituted(problem.formula, x.name, Sum((x, whole(shift)))))
    if chance.random() < 0.8:  # or the limit would always be the one that the learner remembers
        formula = _rescaled(formula, chance)
    moved = at - shift
    return replace(problem, formula=formula, at=written(sympy.Rational(*moved.as_integer_ratio())))


def _rescaled(formula: Formula, chance: Random) -> Formula:
    """A sum of fractions is scaled whole, since its terms may each be infinite."""
    if isinstance(formula, Sum) and any(isinstance(part, Quotient) for part in walk(formula)):
        return _times(whole(chance.randint(2, 9)), formula)
    return _scaled(formula, chance)


def _multiplied_out(formula: Formula) -> Formula:
    """Each polynomial in it, with no fraction cancelled."""
    match formula:
        case Product((Numeral(), Sum())):
            return with_parts(formula, _multiplied_out)
    has_fraction = any(isinstance(part, Quotient) for part in walk(formula))
    is_power = isinstance(formula, Power)
    if not has_fraction and not is_power and not functions(formula):
        expression = symbolic(formula)
        if expression.is_polynomial():
            return written(expression.expand())
    return with_parts(formula, _multiplied_out)
