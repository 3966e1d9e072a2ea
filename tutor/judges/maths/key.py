"""The key of a number or an expression, read from its exercise."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from tutor.core.exercise import NUMBER, Exercise
from tutor.core.maths.formula import (
    NOTHING,
    Formula,
    FormulaError,
    Sum,
    Variable,
    difference,
    letters,
    terms_of,
    unsigned,
)
from tutor.core.maths.parser import parse
from tutor.core.maths.values import LEAST_POINTS, check_size, is_finite, paired_values
from tutor.judges.maths import quantities
from tutor.judges.maths.working import WorkingStep, members_of, steps_of

_NO_VALUE = re.compile(
    r"∅|dne|none|undefined|(?:the limit |it )?(?:does not|doesn'?t) exist"
    r"|(?:there (?:is|are) )?no (?:real )?(?:limit|solutions?|roots?)",
    re.IGNORECASE,
)
_TOLERANCE = re.compile(r"±? ?((?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,3})?) ?(%?)")


@dataclass(frozen=True)
class MathsKey:
    values: tuple[Formula, ...]  # several for a set of roots, or for a point
    names: tuple[str, ...] = ()  # the letter that each is the value of, where the key says so
    unit: str = ""
    brackets: str = ""  # of a point or an interval, whose values are in order
    is_equation: bool = False  # then its value is one side less the other
    has_constant: bool = False  # + C, which is left out of the value
    is_percentage: bool = False
    tolerance: Fraction = Fraction(0)
    is_relative: bool = False  # whether the tolerance is a share of the value

    @property
    def letters(self) -> frozenset[str]:
        return frozenset().union(*map(letters, self.values))

    @property
    def is_system(self) -> bool:
        """Whether it gives the values of different letters."""
        return len(set(self.names)) > 1


@lru_cache(maxsize=64)
def key_of(exercise: Exercise) -> MathsKey:
    """Raises `FormulaError` if the key or its tolerance can't be read."""
    text = exercise.rubric[0]
    is_number = exercise.kind == NUMBER
    steps = steps_of(
        text, commas_divide=False, decimal_comma=is_number and "(" not in text and "[" not in text
    )
    tolerance, is_relative = _tolerance(exercise.tolerance)
    values: list[Formula] = []
    unit, is_equation, has_constant = "", False, False
    brackets, members = bracketed(steps[-1].sides[-1])
    if brackets == "[]" and re.search(r"(?i)solve|solution|root|zero", exercise.text):
        values, brackets = [parse(member) for member in members], ""  # as SymPy lists roots
    elif brackets:
        values = [parse(member) for member in members]
    elif len(steps) == 1 and (equation := _equation(steps[0])):
        values, is_equation = [equation], True
    else:
        for side in (side for step in steps for side in both_signs(step.sides[-1])):
            formula, own_unit = _value(side, is_number=is_number)
            if unit and own_unit not in ("", unit):
                raise FormulaError("Its values should have one unit.")
            values.append(formula)
            unit = unit or own_unit
        if len(values) == 1 and (rest := without_constant(values[0], "C")):
            values, has_constant = [rest], True

    for formula in values:
        _check(formula, is_number=is_number)
    names = tuple(letter_named(step) for step in steps)
    return MathsKey(
        tuple(values),
        names if all(names) else (),
        unit,
        brackets,
        is_equation,
        has_constant,
        "%" in text,
        tolerance,
        is_relative,
    )


def says_no_value(text: str) -> bool:
    return bool(_NO_VALUE.fullmatch(text))


def letter_named(step: WorkingStep) -> str:
    """The x of `x = 2` and of `x_1 = 2`; nothing for any other label."""
    named = re.fullmatch(r"([^\W\d])(?:_?\{?\d\}?)?", step.label)
    return named[1].lower() if named else ""


def both_signs(text: str) -> list[str]:
    if "±" not in text:
        return [text]
    return [text.replace("±", "+"), text.replace("±", "-")]


def bracketed(text: str) -> tuple[str, list[str]]:
    """The brackets and members of a point or an interval; nothing if it is neither."""
    if text[0] in "([" and text[-1] in ")]":
        members = members_of(text[1:-1])
        if len(members) > 1 and len(members_of(text)) == 1:
            return text[0] + text[-1], members
    return "", []


def without_constant(formula: Formula, names: str) -> Formula | None:
    """What is left when a term that is one of these letters is taken away; None if it has none."""
    terms = terms_of(formula)

    def is_constant(term: Formula) -> bool:
        letter = unsigned(term)  # "- C" ranges over the same values as "+ C"
        return isinstance(letter, Variable) and letter.name[0] in names

    rest = tuple(term for term in terms if not is_constant(term))
    if not rest or len(rest) == len(terms):
        return None
    return rest[0] if len(rest) == 1 else Sum(rest)


def _value(text: str, *, is_number: bool) -> tuple[Formula, str]:
    if says_no_value(text):
        return NOTHING, ""
    if is_number:
        return quantities.split(text)
    # References are often SymPy's output, which has capitals for these two constants.
    return parse(re.sub(r"\b[EI]\b(?![_(])", lambda name: name[0].lower(), text)), ""


def _equation(step: WorkingStep) -> Formula | None:
    if step.label or len(step.sides) != 2:
        return None
    left, right = map(parse, step.sides)
    return difference(left, right) if letters(left) else None


def _check(formula: Formula, *, is_number: bool) -> None:
    if is_number and letters(formula):
        raise FormulaError("It has letters, so its kind is `expression`.")
    check_size(formula)
    if not is_finite(formula):
        return
    defined = [point for point, own, _ in paired_values(formula, formula) if own is not None]
    if len(defined) < LEAST_POINTS:
        raise FormulaError("It has no value that can be worked out.")


def _tolerance(text: str) -> tuple[Fraction, bool]:
    if not text:
        return Fraction(0), False
    found = _TOLERANCE.fullmatch(text.strip())
    if not found:
        raise FormulaError("Its tolerance should be a number such as 0.01, or a share such as 2%.")
    if found[2]:
        return Fraction(found[1]) / 100, True
    return Fraction(found[1]), False
