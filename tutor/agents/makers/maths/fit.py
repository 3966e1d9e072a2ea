"""Which problems belong in a unit, going by its title and the notation in its passages.

This only chooses among problems. A wrong choice gives an exercise that is beside the point, and
never a false key.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tutor.agents.makers.maths.problem import DIFFERENTIATING, MathsProblem, MathsTask
from tutor.core.language.sentences import FORMULA
from tutor.core.maths.formula import (
    INFINITY,
    TRIGONOMETRIC,
    Applied,
    Formula,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    functions,
    letters,
    unsigned,
    walk,
)
from tutor.core.passage import Passage

LEAST_FORMULAS = 3  # in a unit on maths

# The more particular come first. The stems serve several languages.
_NAMED_BY = {
    MathsTask.TANGENT: r"tangent line|line tangent|recta tangente",
    MathsTask.VELOCITY: r"velocit|accelerat",
    MathsTask.INTEGRAL: r"int[eé]gra|antideriv|primitive",
    MathsTask.DERIVATIVE: r"d[eé]riv[aé]|differentiat|ableit|(product|quotient|chain|power) rule",
    MathsTask.LIMIT: r"\bl[ií]mit|grenzwert",
    MathsTask.FACTOR: r"(?<!solving by )factor(ing|i[sz]|\b)",
    MathsTask.EXPAND: r"expand|multiplying (out|polynomials|binomials)",
    MathsTask.SIMPLIFY: r"simplif|rational expression|like terms",
    MathsTask.SOLVE: r"[eé][qc]ua[tc]i[oó]n|gleichung|quadratic|solving by",
    MathsTask.EVALUATE: r"fraction|arithmetic|order of operations|exponents|square roots",
}
_WRITTEN_AS = {
    MathsTask.INTEGRAL: r"∫|\\int",
    MathsTask.DERIVATIVE: r"[a-z]['′]|\\frac\{d",
    MathsTask.LIMIT: r"\\lim",
}


class Technique(NamedTuple):
    named_by: str
    tasks: tuple[MathsTask, ...]
    needs: str  # in words for the model
    is_used: Callable[[MathsProblem], bool]


def _has_product(problem: MathsProblem) -> bool:
    products = (part for part in walk(problem.formula) if isinstance(part, Product))
    return any(len([f for f in product.factors if letters(f)]) > 1 for product in products)


def _has_quotient(problem: MathsProblem) -> bool:
    parts = walk(problem.formula)
    fractions = (part for part in parts if isinstance(part, Quotient))
    return any(letters(fraction.top) and letters(fraction.bottom) for fraction in fractions)


def _has_sum(problem: MathsProblem) -> bool:
    return isinstance(problem.formula, Sum)


def inner_function(formula: Formula) -> Formula | None:
    """The u of the chain rule, if the formula is a function of more than a letter."""
    match formula:
        case Applied(_, inner):
            pass
        case Power(base, exponent) if not (letters(base) and letters(exponent)):
            inner = base if letters(base) else exponent
        case _:
            return None
    return inner if letters(inner) and not isinstance(inner, Variable) else None


def _has_chain(problem: MathsProblem) -> bool:
    return any(map(inner_function, walk(problem.formula)))


def _has_long_chain(problem: MathsProblem) -> bool:
    inners = filter(None, map(inner_function, walk(problem.formula)))
    return any(inner_function(part) for inner in inners for part in walk(inner))


def _has_trigonometry(problem: MathsProblem) -> bool:
    return not functions(problem.formula).isdisjoint(TRIGONOMETRIC)


def _goes_to_infinity(problem: MathsProblem) -> bool:
    return problem.at is not None and unsigned(problem.at) == INFINITY


_CALCULUS = (*DIFFERENTIATING, MathsTask.LIMIT, MathsTask.INTEGRAL)
_TECHNIQUES = (
    Technique(r"\bsum\b", DIFFERENTIATING, "a sum of terms", _has_sum),
    Technique("product", DIFFERENTIATING, "a product of two functions", _has_product),
    Technique("quotient", DIFFERENTIATING, "one function divided by another", _has_quotient),
    Technique("chain|composit", DIFFERENTIATING, "one function inside another", _has_chain),
    Technique("three or more", DIFFERENTIATING, "three nested functions", _has_long_chain),
    Technique(r"trig|sine\b", _CALCULUS, "a trigonometric function", _has_trigonometry),
    Technique("at infinity", (MathsTask.LIMIT,), 'a limit at "inf"', _goes_to_infinity),
    Technique("one-sided", (MathsTask.LIMIT,), 'a point such as "2+"', lambda p: bool(p.side)),
    Technique("higher|second", DIFFERENTIATING, "a second derivative", lambda p: p.order > 1),
    Technique("at a point", DIFFERENTIATING, "a point", lambda p: p.at is not None),
)


def tasks_named(text: str) -> list[MathsTask]:
    return [task for task, words in _NAMED_BY.items() if re.search(words, text, re.IGNORECASE)]


def formulas_in(passages: Sequence[Passage]) -> list[str]:
    return [found[0] for p in passages if not p.code for found in FORMULA.finditer(p.text)]


def tasks_of(topic: str, unit: str, passages: Sequence[Passage]) -> list[MathsTask]:
    """What a learner of this unit might be set, the likeliest first; none in another subject."""
    if not passages:
        return tasks_named(unit) or tasks_named(topic)
    formulas = formulas_in(passages)
    if len(formulas) < LEAST_FORMULAS:
        return []
    written = [task for task, sign in _WRITTEN_AS.items() if re.search(sign, " ".join(formulas))]
    of_the_topic = [t for t in tasks_named(topic) if t in written or t not in _WRITTEN_AS]
    return tasks_named(unit) or of_the_topic


def techniques_of(unit: str, task: MathsTask) -> list[Technique]:
    named = (each for each in _TECHNIQUES if re.search(each.named_by, unit, re.IGNORECASE))
    return [technique for technique in named if task in technique.tasks]


def lacking(problem: MathsProblem, unit: str) -> list[str]:
    """What the unit's title promises and the problem hasn't got."""
    techniques = techniques_of(unit, problem.task)
    return [technique.needs for technique in techniques if not technique.is_used(problem)]
