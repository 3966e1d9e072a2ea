"""Whether one amount is one of the key's values, given its unit, tolerance and constant."""

from dataclasses import dataclass
from enum import Enum, auto

from tutor.core.maths.formula import (
    Formula,
    FormulaError,
    Numeral,
    as_fraction,
    letters,
    unsigned,
)
from tutor.core.maths.values import Real, arithmetic, close, equal, is_finite, value
from tutor.judges.maths import quantities
from tutor.judges.maths.answer import CONSTANTS, Amount
from tutor.judges.maths.key import MathsKey, without_constant

CONVERTED = 1e-12  # how closely a converted amount must agree: Pint works in floats
LARGEST_CONVERTED = 1e200
ENOUGH_DIGITS = 6  # of a decimal that stands for a number with no end, such as 1/3 or π


class Likeness(Enum):
    SAME = auto()
    ROUNDED = auto()  # rightly, but to too few digits
    OTHER_DIMENSION = auto()
    DIFFERENT = auto()


@dataclass(frozen=True)
class Comparer:
    key: MathsKey

    def is_same(self, amount: Amount, wanted: Formula) -> bool:
        return self.likeness(amount, wanted) is Likeness.SAME

    def likeness(self, amount: Amount, wanted: Formula) -> Likeness:
        """Raises `FormulaError` if a unit is missing or unknown."""
        formula = amount.formula
        if self.key.has_constant:
            formula = without_constant(formula, self.constants) or formula
        if letters(formula) or letters(wanted) or not (is_finite(formula) and is_finite(wanted)):
            is_equal = equal(formula, wanted, but_for_a_constant=self.key.has_constant)
            return Likeness.SAME if is_equal else Likeness.DIFFERENT

        given, target = value(formula), value(wanted)
        if given is None:
            return Likeness.DIFFERENT
        if not self._needs_converting(amount):
            if equal(formula, wanted) or self._is_within_tolerance(given, target):
                return Likeness.SAME
            return self._as_rounded(formula, wanted)
        try:
            given = self._in_unit_of_key(given, amount.unit)
        except quantities.OtherDimensionError:
            return Likeness.OTHER_DIMENSION
        is_zero = target == 0 and amount.unit.startswith(("°", "deg")) and abs(given) < CONVERTED
        if is_zero or close(given, target, CONVERTED) or self._is_within_tolerance(given, target):
            return Likeness.SAME
        if not amount.unit:
            raise self._no_unit()  # an angle, and it wasn't in radians
        return Likeness.DIFFERENT

    @property
    def constants(self) -> str:
        return "".join(name for name in CONSTANTS if name not in self.key.letters)

    def _needs_converting(self, amount: Amount) -> bool:
        units = {amount.unit, self.key.unit}
        # Nobody is asked to repeat the currency that a question is in.
        is_money = "" in units and bool(units & quantities.CURRENCIES.keys())
        return len(units) > 1 and not is_money

    def _in_unit_of_key(self, given: Real, unit: str) -> Real:
        wanted = self.key.unit
        if not unit and not quantities.is_angle(wanted):
            raise self._no_unit()
        if not wanted and not quantities.is_angle(unit):
            raise FormulaError("Give the number alone, with no unit or words after it.")
        if arithmetic().im(given) != 0:
            raise quantities.OtherDimensionError
        if given != 0 and not 1 / LARGEST_CONVERTED < abs(given) < LARGEST_CONVERTED:
            raise FormulaError("That is too large or too small to convert.")
        return quantities.converted(float(given.real), unit or "radian", wanted or "radian")

    def _no_unit(self) -> FormulaError:
        return FormulaError("Give the unit too.")

    def _is_within_tolerance(self, given: Real, target: Real) -> bool:
        allowed = arithmetic().mpf(self.key.tolerance.numerator) / self.key.tolerance.denominator
        if self.key.is_relative:
            allowed *= abs(target)
        return bool(abs(given - target) <= allowed * (1 + CONVERTED))  # the edge is within

    def _as_rounded(self, formula: Formula, wanted: Formula) -> Likeness:
        if self.key.tolerance or not is_rounded(formula, wanted):
            return Likeness.DIFFERENT
        exact = as_fraction(wanted)
        has_an_end = exact is not None and 10**60 % exact.denominator == 0
        if not has_an_end and len(_digits(formula).replace(".", "").lstrip("0")) >= ENOUGH_DIGITS:
            return Likeness.SAME
        return Likeness.ROUNDED


def is_rounded(decimal: Formula, exact: Formula) -> bool:
    """Whether the first is a decimal, and is the second to as many places as it has."""
    places = len(_digits(decimal).partition(".")[2])
    target = value(exact)
    if not places or target is None:
        return False
    return bool(abs(value(decimal) - target) * 10**places <= 0.5 + CONVERTED)


def _digits(formula: Formula) -> str:
    numeral = unsigned(formula)
    return numeral.digits if isinstance(numeral, Numeral) else ""
