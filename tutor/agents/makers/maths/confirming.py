"""A second opinion on a key, from arithmetic on the formula as the learner sees it.

SymPy has bugs, and its conventions are not a classroom's: it cancels x/x at zero, and its cube root
of -8 is complex. So a derivative is checked by differences, a limit by coming close, an integral by
quadrature, and a solution by putting it in.
"""

from collections.abc import Callable
from math import comb

from tutor.agents.makers.maths.keys import Values, needed, one_sided_limits
from tutor.agents.makers.maths.problem import MathsProblem, MathsTask
from tutor.core.maths.formula import INFINITY, NOTHING, Formula, Negation, substituted, unsigned
from tutor.core.maths.values import (
    LEAST_POINTS,
    MagnitudeError,
    Real,
    arithmetic,
    equal,
    points,
    value,
)

STEP = "1e-24"  # its fourth power leaves a hundred digits
AGREEMENT = 1e-6
VAST = 1e8  # what a function must have passed, that near to an infinite limit
AREA_DIGITS = 20
Function = Callable[[Real], Real]


class _UndefinedError(ArithmeticError):
    """The formula has no real value there."""


def confirms(problem: MathsProblem, key: Values) -> bool:
    try:
        return _confirms(problem, key)
    except _UndefinedError:
        return False


def _confirms(problem: MathsProblem, key: Values) -> bool:
    given, found = (_function(each, problem.variable) for each in (problem.formula, key[0]))
    match problem.task:
        case MathsTask.DERIVATIVE | MathsTask.VELOCITY if problem.at is None:
            return _is_derivative(found, given, problem.order)
        case MathsTask.DERIVATIVE | MathsTask.VELOCITY:
            at = _number(problem.at)
            return all(_near(found(at), slope) for slope in _slopes(given, at, problem.order))
        case MathsTask.TANGENT:
            at = _number(problem.at)
            touches = _near(found(at), given(at))
            return touches and all(map(_near, _slopes(found, at, 1), _slopes(given, at, 1)))
        case MathsTask.LIMIT:
            limits = one_sided_limits(problem) if key[0] == NOTHING else _sides(problem, key[0])
            if key[0] == NOTHING and equal(limits["-"], limits["+"]):
                return False
            return all(_approaches(problem, side, limit) for side, limit in limits.items())
        case MathsTask.INTEGRAL if problem.at is None:
            return _is_derivative(given, found, 1)
        case MathsTask.INTEGRAL:
            return _near(_number(key[0]), _area(given, _number(problem.at), _number(problem.to)))
        case MathsTask.SOLVE:
            sides = (problem.formula, needed(problem.to))
            return all(
                equal(*(substituted(side, problem.variable, root) for side in sides))
                for root in key
            )
    return equal(key[0], problem.formula)


def _real(number: Real | None) -> Real:
    if number is None or arithmetic().im(number) != 0:
        raise _UndefinedError
    return number


def _function(formula: Formula, variable: str) -> Function:
    return lambda x: _real(value(formula, {variable: x}))


def _number(formula: Formula | None) -> Real:
    return _real(value(needed(formula)))


def _near(first: Real, second: Real) -> bool:
    return bool(abs(first - second) <= AGREEMENT * max(abs(first), abs(second), AGREEMENT))


def _slopes(function: Function, x: Real, order: int) -> list[Real]:
    """From the left and from the right, which differ at a corner."""
    step = arithmetic().mpf(STEP)
    slopes = []
    for h in (-step, step):
        signed = [(-1) ** (order - k) * comb(order, k) for k in range(order + 1)]
        total = sum(weight * function(x + k * h) for k, weight in enumerate(signed))
        slopes.append(total / h**order)
    return slopes


def _is_derivative(derivative: Function, function: Function, order: int) -> bool:
    agreed = 0
    for point in points(frozenset("x")):
        try:
            slope, claimed = _slopes(function, point["x"], order)[0], derivative(point["x"])
        except (_UndefinedError, MagnitudeError):
            continue
        if not _near(slope, claimed):
            return False
        agreed += 1
    return agreed >= LEAST_POINTS


def _sides(problem: MathsProblem, limit: Formula) -> dict[str, Formula]:
    return dict.fromkeys(problem.side or "-+", limit)


def _approaches(problem: MathsProblem, side: str, limit: Formula) -> bool:
    function, at = _function(problem.formula, problem.variable), needed(problem.at)
    # Two distances, lest a function that swings is caught at the right value by chance.
    for distance in (arithmetic().mpf(STEP), arithmetic().mpf(STEP) * 37):
        if unsigned(at) == INFINITY:
            reached = function(_sign(at) / distance)
        else:
            reached = function(_number(at) + (distance if side == "+" else -distance))
        if unsigned(limit) == INFINITY:
            if reached * _sign(limit) < VAST:
                return False
        elif abs(reached - _number(limit)) > AGREEMENT:
            return False
    return True


def _sign(infinity: Formula) -> int:
    return -1 if isinstance(infinity, Negation) else 1


def _area(function: Function, start: Real, end: Real) -> Real:
    mp = arithmetic()
    with mp.workdps(AREA_DIGITS):
        return mp.quad(function, [start, end])
