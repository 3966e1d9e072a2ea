"""The value of a formula, and whether two formulas are equal.

Two formulas are equal if they agree to 60 digits at each of some dozens of points, small and large,
positive and negative. That is how SymPy's own `equals` ends, and it uses SymPy's arithmetic
(mpmath). Simplifying their difference instead can take minutes, and fails on some that are equal.
Here each step is checked for size before it is taken, so the time is bounded by the text's length.
"""

import threading
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from tutor.core.maths.formula import (
    HYPERBOLIC,
    INFINITY,
    NOTHING,
    TRIGONOMETRIC,
    Applied,
    Constant,
    Formula,
    FormulaError,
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
    parts,
    unsigned,
    walk,
)

Real = Any  # one of mpmath's numbers, which has no types. It may be complex too
Point = Mapping[str, Real]

DIGITS = 200
NOISE = 1e-160  # what is left of a sum that should be zero, beside its largest term
SAME_NUMBER, SAME_AT_A_POINT = 1e-140, 1e-60
MAX_POWER_OF_TEN = 1000
MAX_FACTORIAL = 400
# Past this, e^x + 1 and e^x agree to so many digits that the point shows nothing.
STEEPEST = 100
SCALES = (0.2, 0.6, 1, 1, 2, 3, 5, 9, 20, 70, 400, 5000)
POINTS, LEAST_POINTS = 4 * len(SCALES), 3


class MagnitudeError(FormulaError):
    def __init__(self) -> None:
        super().__init__(
            f"That is too large or too small to work out: the limit is 10^{MAX_POWER_OF_TEN}."
        )


class _NoValueError(ArithmeticError):
    """The formula is undefined there."""


_of_this_thread = threading.local()


def arithmetic() -> Any:
    """A context for each thread, since mpmath changes a context's precision as it works."""
    if not hasattr(_of_this_thread, "context"):
        import mpmath

        _of_this_thread.context = mpmath.mp.clone()
        _of_this_thread.context.dps = DIGITS
    return _of_this_thread.context


def value(formula: Formula, point: Point | None = None) -> Real | None:
    """None where it is undefined. At a point, only real roots and logarithms count."""
    try:
        return _value(formula, point or {})
    except (_NoValueError, ZeroDivisionError):
        return None


def check_size(formula: Formula) -> None:
    """Raise `MagnitudeError` if a part with no letters, such as 9^9^9, is past the limit."""
    if not letters(formula):
        value(formula)
        return
    for part in parts(formula):
        check_size(part)


def points(names: frozenset[str]) -> Iterator[Point]:
    """Always the same ones, so that a grade can be repeated."""
    for number in range(POINTS):
        lap, place = divmod(number, len(SCALES))
        point = {}
        for name in names:
            chance = Random(f"{name} {number}")
            # The first lap is all positive and the second all negative. Then signs are mixed.
            sign = (1, -1)[lap] if lap < 2 else chance.choice((1, -1))
            point[name] = arithmetic().mpf(sign * SCALES[place] * chance.uniform(0.5, 1))
        yield point


def paired_values(first: Formula, second: Formula) -> Iterator[tuple[Point, Real, Real]]:
    """The points at which neither is too large to work out, with the value of each, or None."""
    for point in points(letters(first) | letters(second)):
        try:
            yield point, value(first, point), value(second, point)
        except MagnitudeError:
            continue


def close(first: Real, second: Real, within: float = SAME_AT_A_POINT) -> bool:
    gap = abs(first - second)
    return bool(arithmetic().isfinite(gap) and gap <= within * max(abs(first), abs(second)))


def is_finite(formula: Formula) -> bool:
    return not any(part in (INFINITY, NOTHING) for part in walk(formula))


def equal(answer: Formula, key: Formula, *, but_for_a_constant: bool = False) -> bool:
    """Whether they agree wherever both are defined. Raises `MagnitudeError` if it can't be told."""
    if not (is_finite(answer) and is_finite(key)):
        return answer == key and unsigned(key) in (INFINITY, NOTHING)
    if not letters(answer) and not letters(key):
        given, wanted = value(answer), value(key)
        if given is None or wanted is None:
            return False
        return but_for_a_constant or close(given, wanted, SAME_NUMBER)

    # The bars in ln|x| are there to widen its domain, so ln x is not the same.
    needs_whole_domain = "abs" in functions(key)
    tried = agreed = 0
    offset = None if but_for_a_constant else 0
    for _, given, wanted in paired_values(answer, key):
        tried += 1
        if wanted is None:
            continue
        if given is None:
            if needs_whole_domain:
                return False
            continue
        if offset is None:
            offset = given - wanted
        elif not close(given, wanted + offset):
            return False
        agreed += 1
    if tried < LEAST_POINTS:
        raise MagnitudeError
    return agreed >= LEAST_POINTS


def proportional(first: Formula, second: Formula) -> bool:
    """Whether one is a fixed multiple of the other, so that both are zero in the same places."""
    ratios = [above / below for _, above, below in paired_values(first, second) if above and below]
    return len(ratios) >= LEAST_POINTS and all(close(ratio, ratios[0]) for ratio in ratios)


def _value(formula: Formula, point: Point) -> Real:
    mp = arithmetic()
    match formula:
        case Numeral(digits):
            return mp.mpf(digits)
        case Variable(name) if name in point:
            return point[name]
        case Constant("e" | "π" | "i" as name):
            return +{"e": mp.e, "π": mp.pi, "i": mp.j}[name]
        case Negation(inner):
            return -_value(inner, point)
        case Sum(terms):
            values = [_value(term, point) for term in terms]
            return _without_noise(mp.fsum(values), max(map(abs, values)))
        case Product(factors):
            return mp.fprod(_value(factor, point) for factor in factors)
        case Quotient(top, bottom):
            return _value(top, point) / _value(bottom, point)
        case Power():
            return _power(formula, point)
        case Applied(function, argument):
            return _applied(function, _value(argument, point), point)
    raise _NoValueError


def _without_noise(number: Real, scale: Real) -> Real:
    return arithmetic().zero if abs(number) < NOISE * scale else number


def _power(power: Power, point: Point) -> Real:
    mp = arithmetic()
    base, exponent = _value(power.base, point), _value(power.exponent, point)
    if base == 0:
        if mp.re(exponent) > 0:
            return base
        raise _NoValueError
    if abs(exponent) > 10**9 or abs(exponent * mp.log10(abs(base))) > MAX_POWER_OF_TEN:
        raise MagnitudeError
    if point and letters(power.exponent) and abs(exponent * mp.ln(abs(base))) > STEEPEST:
        raise MagnitudeError

    # At school the cube root of -8 is -2.
    fraction = as_fraction(power.exponent)
    if fraction is not None and fraction.denominator % 2 and mp.im(base) == 0 and mp.re(base) < 0:
        return (-1) ** (fraction.numerator % 2) * mp.power(-base, exponent)
    return _real_if_at(point, mp.power(base, exponent), base, exponent)


def _applied(function: str, argument: Real, point: Point) -> Real:
    mp = arithmetic()
    if function == "abs":
        return abs(argument)
    if function == "factorial":
        if abs(argument) > MAX_FACTORIAL:
            raise MagnitudeError
        if mp.isint(argument) and mp.re(argument) < 0:
            raise _NoValueError
    if function in HYPERBOLIC and abs(argument) > STEEPEST:
        raise MagnitudeError
    if function in TRIGONOMETRIC:
        return _trigonometric(function, argument)
    result = getattr(mp, function)(argument)
    if not mp.isfinite(result):
        raise _NoValueError
    if function == "ln":
        result = _without_noise(result, 1)
    return _real_if_at(point, result, argument)


def _trigonometric(function: str, angle: Real) -> Real:
    """From the sine and cosine, so that sin π is exactly zero and tan(π/2) is undefined."""
    mp = arithmetic()
    if abs(angle) > 10**30 or abs(mp.im(angle)) > STEEPEST:
        raise MagnitudeError
    sine, cosine = (_without_noise(ratio(angle), abs(angle)) for ratio in (mp.sin, mp.cos))
    top, bottom = {
        "sin": (sine, 1),
        "cos": (cosine, 1),
        "tan": (sine, cosine),
        "cot": (cosine, sine),
        "sec": (1, cosine),
        "csc": (1, sine),
    }[function]
    return top / bottom


def _real_if_at(point: Point, result: Real, *arguments: Real) -> Real:
    """√x is undefined for a negative x, while √-4 by itself is 2i."""
    mp = arithmetic()
    if point and mp.im(result) != 0 and all(mp.im(argument) == 0 for argument in arguments):
        raise _NoValueError
    return result
