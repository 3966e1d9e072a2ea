"""A formula as it was written: `2 + 2` is not yet 4, so its form can be judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction


class FormulaError(ValueError):
    """Text that is no formula, or is past a limit. The message is for whoever typed it."""


@dataclass(frozen=True)
class Numeral:
    digits: str  # such as 12 or 0.50, with no sign

    @property
    def value(self) -> Fraction:
        return Fraction(self.digits)


@dataclass(frozen=True)
class Variable:
    name: str  # such as x, θ or v_0


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Negation:
    inner: "Formula"


@dataclass(frozen=True)
class Sum:
    terms: tuple["Formula", ...]


@dataclass(frozen=True)
class Product:
    factors: tuple["Formula", ...]


@dataclass(frozen=True)
class Quotient:
    top: "Formula"
    bottom: "Formula"


@dataclass(frozen=True)
class Power:
    base: "Formula"
    exponent: "Formula"


@dataclass(frozen=True)
class Applied:
    function: str
    argument: "Formula"


Formula = Numeral | Variable | Constant | Negation | Sum | Product | Quotient | Power | Applied

ZERO, ONE = Numeral("0"), Numeral("1")
E, PI, IMAGINARY, INFINITY = Constant("e"), Constant("π"), Constant("i"), Constant("∞")
NOTHING = Constant("∅")  # no limit, or no solution

TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")
HYPERBOLIC = tuple(f"{name}h" for name in TRIGONOMETRIC)
INVERSES = tuple(f"a{name}" for name in (*TRIGONOMETRIC, "sinh", "cosh", "tanh"))


def whole(number: int) -> Formula:
    if number < 0:
        return Negation(Numeral(str(-number)))
    return Numeral(str(number))


def difference(left: Formula, right: Formula) -> Formula:
    return Sum((left, Negation(right)))


def parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Negation(inner) | Applied(_, inner):
            return (inner,)
        case Sum(several) | Product(several):
            return several
        case Quotient(first, second) | Power(first, second):
            return (first, second)
    return ()


def with_parts(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The same operation, on each of its parts as changed."""
    match formula:
        case Negation(inner):
            return Negation(change(inner))
        case Applied(function, argument):
            return Applied(function, change(argument))
        case Sum(terms):
            return Sum(tuple(map(change, terms)))
        case Product(factors):
            return Product(tuple(map(change, factors)))
        case Quotient(top, bottom):
            return Quotient(change(top), change(bottom))
        case Power(base, exponent):
            return Power(change(base), change(exponent))
    return formula


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is within it."""
    yield formula
    for part in parts(formula):
        yield from walk(part)


def size(formula: Formula) -> int:
    return len(list(walk(formula)))


def letters(formula: Formula) -> frozenset[str]:
    return frozenset(part.name for part in walk(formula) if isinstance(part, Variable))


def functions(formula: Formula) -> frozenset[str]:
    return frozenset(part.function for part in walk(formula) if isinstance(part, Applied))


def substituted(formula: Formula, letter: str, value: Formula) -> Formula:
    if formula == Variable(letter):
        return value
    return with_parts(formula, lambda part: substituted(part, letter, value))


def unsigned(formula: Formula) -> Formula:
    while isinstance(formula, Negation):
        formula = formula.inner
    return formula


def terms_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.terms if isinstance(formula, Sum) else (formula,)


def factors_of(formula: Formula) -> tuple[list[Formula], list[Formula]]:
    """What is multiplied together above the line, and below it. Signs are dropped."""
    match unsigned(formula):
        case Product(factors):
            above: list[Formula] = []
            below: list[Formula] = []
            for factor in factors:
                own_above, own_below = factors_of(factor)
                above += own_above
                below += own_below
            return above, below
        case Quotient(top, bottom):
            top_above, top_below = factors_of(top)
            bottom_above, bottom_below = factors_of(bottom)
            return top_above + bottom_below, top_below + bottom_above
        case other:
            return [other], []


def as_fraction(formula: Formula) -> Fraction | None:
    """Its value, if it is only a numeral or a fraction of two, with any sign."""
    match formula:
        case Numeral():
            return formula.value
        case Negation(inner):
            value = as_fraction(inner)
            return None if value is None else -value
        case Quotient(top, bottom):
            above, below = as_fraction(top), as_fraction(bottom)
            if above is not None and below:
                return above / below
    return None
