"""The problems that a source itself sets or works through, read from its TeX.

The source's own answers are never read. If a problem is misread, its key is still that of the
question which the learner is shown.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from tutor.agents.makers.maths.fit import tasks_named
from tutor.agents.makers.maths.problem import DIFFERENTIATING, MathsProblem, MathsTask, Side
from tutor.core.language.sentences import FORMULA
from tutor.core.maths.formula import Formula, FormulaError, letters
from tutor.core.maths.notation import plain
from tutor.core.maths.parser import parse
from tutor.core.passage import Passage

REACH = 3  # passages that hold only formulas, to which the instruction before them still applies

_SETS_A_TASK = re.compile(
    r"\b(find|evaluate|differentiate|compute|calculate|determine|solve|factor|simplify|expand"
    r"|integrate|what is)\b",
    re.IGNORECASE,
)
_ALGEBRA = (MathsTask.SOLVE, MathsTask.FACTOR, MathsTask.EXPAND, MathsTask.SIMPLIFY)
_ORDINALS = {"second": 2, "third": 3, "fourth": 4}
_SCRIPT = r"(\{(?:[^{}]|\{[^{}]*\})*\}|\w)"
_ONE_LIMIT = re.compile(rf"lim ?_{_SCRIPT}(.+)")
_APPROACH = re.compile(r"\{ ?(\w) ?→(.+?)(?:\^\{?([-+])\}?)? ?\}")
_DERIVATIVE = re.compile(r"\\frac\{ ?d ?\}\{ ?d ?(\w) ?\}(.+)")
_INTEGRAL = re.compile(rf"∫ ?(?:_{_SCRIPT} ?\^{_SCRIPT})?(.+?) ?d ?([a-zθ])")
_DEFINITION = re.compile(r"(?:[a-zA-Z] ?\((\w)\)|(y)) ?=([^=,]+)(?:,.*)?")
_PRIMED = re.compile(r"[a-zA-Z](?:('+)|\^\{\((\d)\)\})(?: ?\(((?:[^()]|\([^()]*\))+)\))?")


@dataclass(frozen=True)
class WorkedProblem:
    problem: MathsProblem
    passage: Passage
    is_set: bool  # as a task, and not only met on the way


def problems_in(passages: Sequence[Passage]) -> list[WorkedProblem]:
    found: dict[MathsProblem, WorkedProblem] = {}
    instruction, since = "", 0
    for passage in passages:
        if passage.code:
            continue
        words = FORMULA.sub(" ", passage.text)
        since += 1
        if re.search(r"[^\W\d]{3}", words) or since > REACH:
            instruction, since = passage.text, 0
        is_set = bool(_SETS_A_TASK.search(FORMULA.sub(" ", instruction)))
        for problem in _problems(passage.text, instruction, is_set=is_set):
            if problem not in found or (is_set and not found[problem].is_set):
                found[problem] = WorkedProblem(problem, passage, is_set)
    return list(found.values())


def _formulas(text: str) -> list[str]:
    return [plain(found[0]) for found in FORMULA.finditer(text)]


def _problems(text: str, instruction: str, *, is_set: bool) -> Iterator[MathsProblem]:
    for formula in _formulas(text):
        with suppress(FormulaError):
            problem = _in_notation(formula.partition("=")[0].strip())
            problem = problem or _of_a_function(formula, instruction, is_set=is_set)
            if problem is None and is_set:
                problem = _in_algebra(formula, instruction)
            if problem:
                yield problem


def _in_notation(text: str) -> MathsProblem | None:
    """A limit, derivative or integral, whose sign says what to do in any language."""
    if (limit := _ONE_LIMIT.fullmatch(text)) and (approach := _APPROACH.fullmatch(limit[1])):
        variable, side = approach[1], cast(Side, approach[3] or "")
        formula = _in_one_letter(limit[2], variable)
        return MathsProblem(MathsTask.LIMIT, formula, variable, _number(approach[2]), side=side)
    if derivative := _DERIVATIVE.fullmatch(text):
        variable = derivative[1]
        return MathsProblem(MathsTask.DERIVATIVE, _in_one_letter(derivative[2], variable), variable)
    if integral := _INTEGRAL.fullmatch(text):
        at, to = (_number(end) if end else None for end in (integral[1], integral[2]))
        formula = _in_one_letter(integral[3], integral[4])
        return MathsProblem(MathsTask.INTEGRAL, formula, integral[4], at, to)
    return None


def _of_a_function(text: str, instruction: str, *, is_set: bool) -> MathsProblem | None:
    """`f(x) = …`, in a sentence about its derivative."""
    definition = _DEFINITION.fullmatch(text)
    if not definition or (definition[2] and not is_set):  # y = … may be a tangent that was found
        return None
    formulas = _formulas(instruction)
    tasks = [task for task in tasks_named(FORMULA.sub(" ", instruction)) if task in DIFFERENTIATING]
    primed = next(filter(None, map(_PRIMED.match, formulas)), None)
    if not (tasks or primed or any(each.startswith(r"\frac{d") for each in formulas)):
        return None

    variable = definition[1] or min(letters(parse(definition[3])), default="x")
    formula = _in_one_letter(definition[3], variable)
    at = _point(formulas, variable, primed)
    task = tasks[0] if tasks else MathsTask.DERIVATIVE
    if task is MathsTask.TANGENT:
        if at is not None:
            return MathsProblem(task, formula, variable, at)
        task = MathsTask.DERIVATIVE
    return MathsProblem(task, formula, variable, at, order=_order(instruction, primed))


def _point(formulas: list[str], variable: str, primed: re.Match[str] | None) -> Formula | None:
    candidates = [each.partition("=")[2] for each in formulas if each.startswith(f"{variable}=")]
    if primed and primed[3]:
        candidates.insert(0, primed[3])
    for candidate in candidates:
        with suppress(FormulaError):
            return _number(candidate)
    return None


def _order(instruction: str, primed: re.Match[str] | None) -> int:
    if primed:
        return len(primed[1]) if primed[1] else int(primed[2])
    if leibniz := re.search(r"\\frac\{d\^\{?(\d)", instruction):
        return int(leibniz[1])
    if ordinal := re.search(rf"({'|'.join(_ORDINALS)}) derivative", instruction):
        return _ORDINALS[ordinal[1]]
    return 2 if "accelerat" in instruction else 1


def _in_algebra(text: str, instruction: str) -> MathsProblem | None:
    """Only where the sentence opens with the order: "factor" is a noun too."""
    order = instruction.split()[0].lower().rstrip(":")
    left, is_equation, right = text.partition("=")
    if order in ("evaluate", "compute", "calculate") and not is_equation:
        return MathsProblem(MathsTask.EVALUATE, _number(text))
    if order not in _ALGEBRA or bool(is_equation) != (order == MathsTask.SOLVE):
        return None
    formula = parse(left)
    to = parse(right) if is_equation else None
    return MathsProblem(MathsTask(order), formula, min(letters(formula), default="x"), to=to)


def _in_one_letter(text: str, variable: str) -> Formula:
    formula = parse(text)
    if formula != parse(text, loose=True):
        raise FormulaError("It can be read in two ways.")
    if letters(formula) - {variable}:
        raise FormulaError("It is a rule, not a problem.")
    return formula


def _number(text: str) -> Formula:
    return _in_one_letter(text, "")
