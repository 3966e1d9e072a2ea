"""A formula as TeX, which the parser reads back as the same formula."""

from tutor.core.maths.formula import (
    INVERSES,
    ONE,
    Applied,
    Constant,
    Formula,
    Negation,
    Numeral,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
)
from tutor.core.maths.notation import GREEK

_NAMES = {
    **{sign: f"\\{name} " for name, sign in GREEK.items()},
    "∞": "\\infty ",
    "∅": r"\text{none}",
}
_NOT_IN_TEX = ("sech", "csch", "acot", "asec", "acsc", "asinh", "acosh", "atanh")


def tex(formula: Formula) -> str:
    return " ".join(_written(formula).split())


def as_factor(formula: Formula) -> str:
    """In brackets, if it would need them beside another factor."""
    if isinstance(formula, Sum | Negation):
        return f"({tex(formula)})"
    return tex(formula)


def _written(formula: Formula) -> str:
    match formula:
        case Numeral(digits):
            return digits
        case Variable(name) | Constant(name):
            letter, _, subscript = name.partition("_")
            return _NAMES.get(letter, letter) + (f"_{{{subscript}}}" if subscript else "")
        case Negation(inner):
            return f"-{as_factor(inner)}"
        case Sum(terms):
            return _sum(terms)
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            return rf"\frac{{{tex(top)}}}{{{tex(bottom)}}}"
        case Power(base, exponent):
            return _power(base, exponent)
        case Applied(function, argument):
            return _applied(function, argument)


def _sum(terms: tuple[Formula, ...]) -> str:
    text = tex(terms[0])
    for term in terms[1:]:
        if isinstance(term, Negation):
            text += f" - {as_factor(term.inner)}"
        else:
            text += f" + {as_factor(term)}"
    return text


def _product(factors: tuple[Formula, ...]) -> str:
    text = as_factor(factors[0])
    for factor in factors[1:]:
        written = as_factor(factor)
        # Side by side, 2 and 3 would be 23, and 2 and a half would be a mixed number.
        if written[0].isdigit() or written.startswith(r"\frac"):
            text += rf" \cdot {written}"
        elif written.startswith("(") or text[-1].isdigit():
            text += written
        else:
            text += f" {written}"
    return text


def _power(base: Formula, exponent: Formula) -> str:
    match base, exponent:
        case _, Quotient(top, Numeral(index)) if top == ONE and index != "2":
            return rf"\sqrt[{index}]{{{tex(base)}}}"
        case Applied("sin" | "cos" | "tan" | "cot" | "sec" | "csc" as name, inner), Numeral(digits):
            return rf"\{name}^{{{digits}}}({tex(inner)})"
        case Numeral() | Variable() | Constant(), _:
            return f"{tex(base)}^{{{tex(exponent)}}}"
    return f"({tex(base)})^{{{tex(exponent)}}}"


def _applied(function: str, argument: Formula) -> str:
    inner = tex(argument)
    if function == "sqrt":
        return rf"\sqrt{{{inner}}}"
    if function == "abs":
        return rf"\lvert {inner} \rvert"  # a bare bar would end a cell of a table
    if function == "factorial":
        return f"{inner}!" if isinstance(argument, Numeral | Variable) else f"({inner})!"
    name = f"arc{function[1:]}" if function in INVERSES else function
    if function in _NOT_IN_TEX:
        return rf"\operatorname{{{name}}}({inner})"
    return rf"\{name}({inner})"
