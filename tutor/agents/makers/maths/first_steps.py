"""The first step of a problem, for a learner who is to complete it. Code works it out."""

import sympy

from tutor.agents.makers.maths.fit import inner_function
from tutor.agents.makers.maths.keys import needed
from tutor.agents.makers.maths.problem import DIFFERENTIATING, MathsProblem, MathsTask
from tutor.agents.makers.maths.questions import integral_of, limit_sign, variable
from tutor.core.maths.algebra import symbol, symbolic, written
from tutor.core.maths.formula import (
    Applied,
    Formula,
    Negation,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    factors_of,
    letters,
    parts,
    substituted,
    terms_of,
    unsigned,
    walk,
    with_parts,
)
from tutor.core.maths.tex import as_factor, tex
from tutor.core.maths.values import is_finite, value


def first_step(problem: MathsProblem) -> str:
    """Nothing if the problem has only one step."""
    if problem.task is MathsTask.TANGENT:
        x, at = variable(problem), as_factor(needed(problem.at))
        point = tex(needed(problem.at))
        return f"With $y = f({x})$, the line is $y = f({point}) + f'({point})({x} - {at})$."
    if problem.task in DIFFERENTIATING:
        return _of_derivative(problem)
    if problem.task is MathsTask.LIMIT:
        return _of_limit(problem)
    if problem.task is MathsTask.INTEGRAL:
        return _of_integral(problem)
    if problem.task is MathsTask.SOLVE:
        return _of_equation(problem)
    return _of_rewriting(problem)


def _signed(terms: tuple[Formula, ...], each: list[str]) -> str:
    """The texts, joined by the signs of the terms."""
    signs = ["-" if isinstance(term, Negation) else "+" for term in terms]
    return " ".join(f"{s} {text}" for s, text in zip(signs, each, strict=True)).removeprefix("+ ")


def _magnitudes(terms: tuple[Formula, ...]) -> list[Formula]:
    return [term.inner if isinstance(term, Negation) else term for term in terms]


def _of_derivative(problem: MathsProblem) -> str:
    formula, x = problem.formula, variable(problem)

    def d(part: Formula) -> str:
        return rf"\frac{{d}}{{d{x}}}({tex(part)})"

    if problem.order > 1:
        first = written(symbolic(formula).diff(symbol(problem.variable)))
        return f"The first derivative is ${tex(first)}$."
    match formula:
        case Sum(terms):
            each = [d(term) for term in _magnitudes(terms)]
            return f"Term by term, the derivative is ${_signed(terms, each)}$."
        case Negation(inner):
            return f"With the sign taken out, the derivative is $-{d(inner)}$."
        case Product((left, *others)):
            right = others[0] if len(others) == 1 else Product(tuple(others))
            second = rf"{as_factor(left)} \cdot {d(right)}"
            if not letters(left):
                return f"With the constant taken out, the derivative is ${second}$."
            first_half = rf"{d(left)} \cdot {as_factor(right)}"
            return f"By the product rule, the derivative is ${first_half} + {second}$."
        case Quotient(top, bottom) if letters(bottom):
            above = rf"{d(top)} \cdot {as_factor(bottom)} - {as_factor(top)} \cdot {d(bottom)}"
            below = f"({tex(bottom)})^{{2}}"
            return rf"By the quotient rule, the derivative is $\frac{{{above}}}{{{below}}}$."
        case Applied() | Power() if inside := inner_function(formula):
            u = Variable("w" if problem.variable == "u" else "u")
            outer = with_parts(formula, lambda part: u if part == inside else part)
            return (
                f"By the chain rule, with ${u.name} = {tex(inside)}$, the derivative is "
                rf"$\frac{{d}}{{d{u.name}}}({tex(outer)}) \cdot {d(inside)}$."
            )
        case Power(Variable(), exponent) if not letters(exponent):
            rule = rf"\frac{{d}}{{d{x}}}({x}^{{n}}) = n {x}^{{n - 1}}"
            return f"Use ${rule}$, with $n = {tex(exponent)}$."
        case Applied("sqrt", Variable()):
            return rf"Write $\sqrt{{{x}}}$ as ${x}^{{1/2}}$."
    return ""


def _of_limit(problem: MathsProblem) -> str:
    at, x = needed(problem.at), symbol(problem.variable)
    function = symbolic(problem.formula)
    if not is_finite(at):
        if not isinstance(problem.formula, Quotient) or not function.is_rational_function(x):
            return ""
        power = written(x ** sympy.degree(function.as_numer_denom()[1], x))
        return f"Divide the top and the bottom by ${tex(power)}$."

    at_the_point = substituted(problem.formula, problem.variable, at)
    if value(at_the_point) is not None:
        return f"The function is defined at ${tex(at)}$, so put that in: ${tex(at_the_point)}$."
    if function.is_rational_function(x):
        top, bottom = function.as_numer_denom()
        if isinstance(problem.formula, Quotient) and _is_plain(problem.formula):
            top, bottom = symbolic(problem.formula.top), symbolic(problem.formula.bottom)
        factored = Quotient(written(top.factor()), written(bottom.factor()))
        if factored != problem.formula:
            return f"As one fraction in factors, it is ${limit_sign(problem)} {tex(factored)}$."
        return f"Look at the sign and size of the top and the bottom near ${tex(at)}$."
    for part in parts(problem.formula):
        match part:
            case Sum((first, Negation(second))) if _has_root(part):
                return f"Multiply the top and the bottom by ${tex(Sum((first, second)))}$."
    return ""


def _is_plain(fraction: Quotient) -> bool:
    return not any(isinstance(part, Quotient) for part in list(walk(fraction))[1:])


def _has_root(formula: Formula) -> bool:
    return any(isinstance(part, Applied) and part.function == "sqrt" for part in walk(formula))


def _of_integral(problem: MathsProblem) -> str:
    terms = terms_of(problem.formula)
    if len(terms) > 1:
        each = [integral_of(problem, as_factor(term)) for term in _magnitudes(terms)]
        return f"Term by term, it is ${_signed(terms, each)}$."
    if problem.at is not None:
        antiderivative = sympy.integrate(symbolic(problem.formula), symbol(problem.variable))
        if not antiderivative.has(sympy.log):
            return f"An antiderivative is ${tex(written(antiderivative))}$."
    return ""


def _of_equation(problem: MathsProblem) -> str:
    x = symbol(problem.variable)
    gathered = (symbolic(problem.formula) - symbolic(needed(problem.to))).expand()
    if not gathered.is_polynomial(x):
        return "Multiply both sides by the denominators."
    if sympy.degree(gathered, x) == 1:
        constant, term = gathered.as_independent(x, as_Add=True)
        if term == x:
            return ""
        return f"Gather the terms: ${tex(written(term))} = {tex(written(-constant))}$."
    factored = written(gathered.factor())
    if factored == problem.formula:
        return ""
    return f"With everything on one side, ${tex(factored)} = 0$."


def _of_rewriting(problem: MathsProblem) -> str:
    formula = problem.formula
    match problem.task, formula:
        case MathsTask.FACTOR, _:
            factors, _ = factors_of(written(symbolic(formula).factor()))
            if len(factors) > 1:
                return f"One factor is ${tex(unsigned(factors[0]))}$."
        case MathsTask.EXPAND, Product((Sum(terms), other)):
            each = [tex(Product((term, other))) for term in _magnitudes(terms)]
            return f"Multiply by each term in turn: ${_signed(terms, each)}$."
        case MathsTask.SIMPLIFY, Quotient(top, bottom) if letters(formula):
            factored = Quotient(*(written(symbolic(part).factor()) for part in (top, bottom)))
            if factored != formula:
                return f"In factors, it is ${tex(factored)}$."
        case MathsTask.EVALUATE, _:
            for part in map(unsigned, parts(formula)):
                if (worked := written(symbolic(part))) != part:
                    return f"Start with ${tex(part)} = {tex(worked)}$."
    return ""
