"""The words of a problem, written from the data that its key comes from, so that the two agree."""

from tutor.agents.makers.maths.keys import Values, needed
from tutor.agents.makers.maths.problem import MathsProblem, MathsTask
from tutor.core.maths.formula import NOTHING, Variable, letters
from tutor.core.maths.tex import as_factor, tex

_ORDERS = {
    MathsTask.FACTOR: "Factor ${}$ completely.",
    MathsTask.EXPAND: "Expand ${}$, and collect like terms.",
    MathsTask.SIMPLIFY: "Simplify ${}$.",
    MathsTask.EVALUATE: "Work out ${}$ exactly, in its simplest form.",
}


def question(problem: MathsProblem, language: str) -> str:
    """In another language than English, notation says it all wherever it can."""
    formula, x = tex(problem.formula), variable(problem)
    if problem.task in _ORDERS:
        return _ORDERS[problem.task].format(formula)
    if problem.task is MathsTask.TANGENT:
        place = f"${x} = {tex(needed(problem.at))}$"
        return f"Find the equation of the line tangent to $y = {formula}$ at {place}."
    if language.casefold() not in ("", "english"):
        return f"{_given(problem)}${sought(problem)} = {{?}}$"

    if problem.task is MathsTask.VELOCITY and problem.order <= 2:
        quantity = "velocity" if problem.order == 1 else "acceleration"
        when = f"at ${x} = {tex(problem.at)}$" if problem.at else f"at time ${x}$"
        return f"An object's position is $s({x}) = {formula}$. Find its {quantity} {when}."
    if problem.task is MathsTask.SOLVE:
        return f"Find every real solution of ${formula} = {tex(needed(problem.to))}$."
    if problem.task is MathsTask.LIMIT:
        return rf"Find ${sought(problem)}$. Give a number, $\infty$, $-\infty$ or `DNE`."
    if problem.task is MathsTask.INTEGRAL:
        return f"Find ${sought(problem)}$."
    return f"Let $f({x}) = {formula}$. Find ${sought(problem)}$."


def variable(problem: MathsProblem) -> str:
    return tex(Variable(problem.variable))


def _given(problem: MathsProblem) -> str:
    if problem.task is MathsTask.SOLVE:
        equation = f"{tex(problem.formula)} = {tex(needed(problem.to))}"
        return rf"${equation}$, ${variable(problem)} \in \mathbb{{R}}$. "
    if problem.task in (MathsTask.LIMIT, MathsTask.INTEGRAL):
        return ""
    return f"$f({variable(problem)}) = {tex(problem.formula)}$. "


def limit_sign(problem: MathsProblem) -> str:
    side = f"^{{{problem.side}}}" if problem.side else ""
    return rf"\lim_{{{variable(problem)} \to {tex(needed(problem.at))}{side}}}"


def integral_of(problem: MathsProblem, integrand: str) -> str:
    ends = f"_{{{tex(problem.at)}}}^{{{tex(needed(problem.to))}}}" if problem.at else ""
    return rf"\int{ends} {integrand} \, d{variable(problem)}"


def sought(problem: MathsProblem) -> str:
    """What is to be found, in TeX."""
    if problem.task is MathsTask.LIMIT:
        return f"{limit_sign(problem)} {as_factor(problem.formula)}"
    if problem.task is MathsTask.INTEGRAL:
        return integral_of(problem, as_factor(problem.formula))
    if problem.task is MathsTask.SOLVE:
        return variable(problem)
    primes = "'" * problem.order if problem.order < 4 else f"^{{({problem.order})}}"
    return f"f{primes}({tex(problem.at) if problem.at else variable(problem)})"


def key_text(problem: MathsProblem, key: Values) -> str:
    """For the learner to read, and for the judge."""
    if key == (NOTHING,):
        return "The limit does not exist"
    if problem.task is MathsTask.SOLVE:
        return " or ".join(f"${variable(problem)} = {tex(root)}$" for root in key)
    if problem.task is MathsTask.TANGENT:
        return f"$y = {tex(key[0])}$"
    if problem.task is MathsTask.INTEGRAL and letters(key[0]):
        return f"${tex(key[0])} + C$"
    return f"${tex(key[0])}$"
