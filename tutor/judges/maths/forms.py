"""Whether a result that has the right value also has the form that was asked for."""

import re
from collections.abc import Callable
from math import gcd

from tutor.core.exercise import EXPANDED, FACTORED, SIMPLIFIED, Exercise
from tutor.core.maths.formula import (
    ONE,
    Applied,
    Formula,
    FormulaError,
    Numeral,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    as_fraction,
    factors_of,
    letters,
    size,
    terms_of,
    unsigned,
    walk,
)
from tutor.core.maths.notation import plain
from tutor.core.maths.parser import parse

STEPS = 400_000  # of algebra: about half a second
MOST_IN_A_QUESTION = 40  # words and formulas that are looked through for the one that was copied

COPIED = "That is what the question gave you. Work it out further."

_ORDERS = {
    FACTORED: r"factor(?:i[sz]e)?(?! by| of)|factored form",
    EXPANDED: r"expand|multiply out",
    SIMPLIFIED: r"simplify|simplest form|lowest terms",
}
_PROSE = re.compile(
    r"(?i)\b(?!frac|sin|cos|tan|sec|csc|cot|log|exp|sqrt|abs)[a-z]{3,}\b|\b(?:is|of)\b"
)


def form_fault(result: Formula, key: Formula, exercise: Exercise) -> str:
    """What is amiss with its form, in words for the learner; nothing if all is well."""
    if _is_copied(result, key, exercise.text):
        return COPIED
    form = exercise.form or _form_ordered(exercise.text, key)
    if form and not has_form(result, key, form):
        return f"That has the right value, but it isn't fully {form}."
    return ""


def has_form(result: Formula, key: Formula, form: str) -> bool:
    checks: dict[str, Callable[[Formula, Formula], bool]] = {
        FACTORED: _is_factored,
        EXPANDED: _is_expanded,
        SIMPLIFIED: _is_simplified,
    }
    if form not in checks:
        raise FormulaError(f"The form should be one of {', '.join(checks)}.")
    return checks[form](result, key)


def _form_ordered(question: str, key: Formula) -> str:
    """The form that the question's own words ask for, provided that the key has it."""
    for form, order in _ORDERS.items():
        if not re.search(rf"\b(?:{order})\b", question, re.IGNORECASE):
            continue
        if form == FACTORED and not (letters(key) and isinstance(unsigned(key), Product | Power)):
            continue
        if has_form(key, key, form):
            return form
    return ""


def _is_copied(result: Formula, key: Formula, question: str) -> bool:
    """Whether it stands in the question, and there is more to it than to the key."""
    if as_fraction(result) is not None or size(result) <= size(key):
        return False
    pieces = re.split(r"[=:?\n]|[.,](?!\d)", _PROSE.sub("\n", plain(question[:2000])))
    for piece in [piece for piece in pieces if piece.strip()][:MOST_IN_A_QUESTION]:
        try:
            if parse(piece, letters(result)) == result:
                return True
        except FormulaError:
            continue
    return False


def _bases(formula: Formula) -> list[Formula]:
    """The factors that have letters, each without its whole power."""
    above, below = factors_of(formula)
    bases = []
    for factor in above + below:
        if isinstance(factor, Power) and isinstance(factor.exponent, Numeral):
            bases += _bases(factor.base)
        elif letters(factor):
            bases.append(factor)
    return bases


def _is_factored(result: Formula, key: Formula) -> bool:
    """No factor can be factored further, unless the key leaves it so too."""
    from tutor.core.maths import algebra

    def check() -> bool:
        allowed = [algebra.symbolic(base).expand() for base in _bases(key)]
        for base in _bases(result):
            if any(isinstance(part, Sum) for term in terms_of(base) for part in _within(term)):
                return False  # x(x + 1) + 2(x + 1) is half-way
            factor = algebra.symbolic(base).expand()
            if factor in allowed or -factor in allowed:
                continue
            if not factor.is_polynomial():
                return False
            content, pieces = factor.factor().as_coeff_Mul()
            if abs(content.p) != 1 or pieces.is_Mul or pieces.is_Pow:
                return False
        return True

    return result == key or algebra.bounded(check, STEPS)


def _within(term: Formula) -> list[Formula]:
    """The sums and other parts that a term multiplies or raises to a power."""
    above, _ = factors_of(term)
    return [unsigned(part.base) if isinstance(part, Power) else part for part in above]


def _is_expanded(result: Formula, key: Formula) -> bool:
    terms = terms_of(result)
    if any(isinstance(part, Sum) for term in terms for part in _within(term)):
        return False
    return len(terms) == len(terms_of(key)) and not _has_sums_to_do(result)


def _is_simplified(result: Formula, key: Formula) -> bool:
    """Nothing is left to work out or cancel, and it is no longer than the key in some form."""
    if _has_sums_to_do(result) and not _has_sums_to_do(key):
        return False
    if _length(result) <= _length(key):
        return True
    from tutor.core.maths import algebra

    def check() -> bool:
        for part in walk(result):
            if isinstance(part, Quotient) and letters(part.top) and letters(part.bottom):
                shared = algebra.symbolic(part.top).gcd(algebra.symbolic(part.bottom))
                if shared.free_symbols:
                    return False
        wanted = algebra.symbolic(key)
        forms = (wanted.factor(), wanted.cancel())
        return _length(result) <= max(_length(algebra.written(form)) for form in forms)

    return algebra.bounded(check, STEPS)


def _length(formula: Formula) -> int:
    """Its letters, functions and plus signs. Numerals don't count: x/2 and 0.5x are as simple."""
    length = 0
    for part in walk(formula):
        if isinstance(part, Sum):
            length += len(part.terms) - 1
        elif isinstance(part, Variable) or (isinstance(part, Applied) and part.function != "sqrt"):
            length += 1
    return length


def _has_sums_to_do(formula: Formula) -> bool:
    """Whether it has such as 2·3, 6/8, 2³, √8 or (x²)³ in it."""
    for part in walk(formula):
        match part:
            case Power(Numeral(digits), Numeral()) if digits != "10":
                return True
            case Power(Power() | Product(), Numeral()):
                return True
            case Applied("sqrt", Numeral(digits)) if digits.isdigit():
                if any(int(digits) % root**2 == 0 for root in range(2, 100)):
                    return True
            case Product() | Quotient():
                if _has_numbers_to_join(part):
                    return True
    return False


def _has_numbers_to_join(product: Formula) -> bool:
    above, below = factors_of(product)
    for side in (above, below):
        numerals = [factor for factor in side if isinstance(factor, Numeral) and factor != ONE]
        roots = [f for f in side if isinstance(f, Applied) and isinstance(f.argument, Numeral)]
        if len(numerals) > 1 or len([root for root in roots if root.function == "sqrt"]) > 1:
            return True
    return bool(below) and gcd(_whole_part(above), _whole_part(below)) > 1


def _whole_part(factors: list[Formula]) -> int:
    """The whole number that could be taken out of their product."""
    number = 1
    for factor in factors:
        if isinstance(factor, Numeral) and factor.digits.isdigit():
            number *= int(factor.digits)
        elif isinstance(factor, Sum):
            number *= gcd(*(_whole_part(factors_of(term)[0]) for term in factor.terms))
    return number
