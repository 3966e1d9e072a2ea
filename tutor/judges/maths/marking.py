"""Whether an answer is right and, if not, what went wrong in it.

Feedback never gives the key away, since the learner has one more try.
"""

import re
from dataclasses import dataclass, replace

from tutor.core.exercise import NUMBER, Exercise
from tutor.core.markup import literal
from tutor.core.maths.formula import (
    Formula,
    FormulaError,
    Negation,
    Quotient,
    Variable,
    difference,
    functions,
    letters,
    substituted,
    whole,
)
from tutor.core.maths.notation import plain
from tutor.core.maths.tex import tex
from tutor.core.maths.values import equal, is_finite, proportional, value
from tutor.judges.maths.answer import Amount, AnswerReader, Chain, MathsAnswer
from tutor.judges.maths.comparing import Comparer, Likeness, is_rounded
from tutor.judges.maths.forms import COPIED, form_fault
from tutor.judges.maths.key import MathsKey, without_constant

ROUNDED = "That is rounded. Give the exact value, such as a fraction."
TOO_NARROW = "That is right where it is defined, but the answer is defined more widely."
_FRACTION_AS_POWER = re.compile(r"\^(-?\d+/\d+)")
# Remarks after a result, which would be read as more of the formula.
_AT_A_POINT = re.compile(r" (?:at|when) [a-z] ?= ?\S+$")
_UNIT = re.compile(r" [a-zA-Z]+(?:/[a-zA-Z]+)*(?:\^\d|[²³])?$")


@dataclass(frozen=True)
class MathsMark:
    is_right: bool
    feedback: str = ""
    read_as: str = ""


def mark(exercise: Exercise, key: MathsKey, text: str) -> MathsMark:
    """Raises `FormulaError` for an answer that can't be read, or can be read in two ways."""
    is_number = exercise.kind == NUMBER
    marker = _Marker(exercise, key)
    reader = AnswerReader(key, is_number=is_number)
    answer = reader.read(text)
    usual = marker.mark(answer)
    if usual.is_right and answer.is_equation and _squeezed(text) in _squeezed(exercise.text):
        usual = _wrong(COPIED)
    if usual.is_right:
        return replace(usual, read_as=answer.tex)

    # Nobody is failed for brackets that they didn't know were needed, nor passed on a guess.
    loose_reader = AnswerReader(key, is_number=is_number, loose=True)
    other = marker.right_reading(loose_reader, text)
    other = other or marker.right_reading(reader, _FRACTION_AS_POWER.sub(r"^(\1)", text))
    if other and other != answer:
        raise FormulaError(
            f"That can be read as ${answer.tex}$ or as ${other.tex}$. "
            "Add brackets, or a logarithm's base, to show which you mean."
        )
    aside = _AT_A_POINT.search(text) or (marker.has_strangers(answer) and _UNIT.search(text))
    if aside and marker.right_reading(reader, text[: aside.start()]):
        raise FormulaError(f"Give the result alone, without “{literal(aside[0].strip(', '))}”.")
    return replace(usual, read_as=answer.tex)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s*{}]", "", plain(text))


def _wrong(feedback: str = "") -> MathsMark:
    return MathsMark(False, feedback)


class _Marker:
    def __init__(self, exercise: Exercise, key: MathsKey) -> None:
        self._exercise = exercise
        self._key = key
        self._comparer = Comparer(key)

    def mark(self, answer: MathsAnswer) -> MathsMark:
        key = self._key
        if answer.is_equation:
            return self._equation(answer.chains[0].result.formula)
        if key.brackets or key.is_system:
            return self._in_order(answer)
        chains = [self._unrounded(chain) for chain in answer.chains]
        if len(key.values) == 1 and len(chains) == 1:
            found = self._single(chains[0])
        else:
            found = self._set(chains)
        if found.is_right:
            return found
        return _wrong(self._wrong_equation(answer) or found.feedback)

    def right_reading(self, reader: AnswerReader, text: str) -> MathsAnswer | None:
        """The text as that reader takes it, if it is then right."""
        try:
            answer = reader.read(text)
            return answer if self.mark(answer).is_right else None
        except FormulaError:
            return None

    def has_strangers(self, answer: MathsAnswer) -> bool:
        return bool(self._strangers(answer.chains[-1].result.formula))

    def _strangers(self, formula: Formula) -> list[str]:
        """Its letters that are neither the key's nor a constant of integration."""
        unknown = letters(formula) - self._key.letters
        return sorted(name for name in unknown if name[0] not in self._comparer.constants)

    def _unrounded(self, chain: Chain) -> Chain:
        """In `1/3 = 0.33` the result is 1/3."""
        *working, result = chain.amounts
        if not working or working[-1].unit != result.unit:
            return chain
        before = working[-1].formula
        is_only_rounded = is_rounded(result.formula, before) and not equal(result.formula, before)
        if is_only_rounded and not self._is_a_value(result):
            return replace(chain, amounts=tuple(working))
        return chain

    def _is_a_value(self, amount: Amount) -> bool:
        return any(self._comparer.is_same(amount, wanted) for wanted in self._key.values)

    def _equation(self, given: Formula) -> MathsMark:
        wanted = self._key.values[0]
        if not self._key.is_equation:
            (name,) = letters(given) - self._key.letters - frozenset(self._comparer.constants) or {
                ""
            }
            wanted = difference(Variable(name), wanted)
            if re.search(r"(?i)\bsolve\b|subject|intercept form", self._exercise.text):
                raise FormulaError(f"Give it with ${tex(Variable(name))}$ alone on the left.")
        if not proportional(given, wanted):
            return _wrong()
        return MathsMark(True)

    def _in_order(self, answer: MathsAnswer) -> MathsMark:
        """A point, an interval, or the values of several letters."""
        key, chains = self._key, list(answer.chains)
        if len(chains) != len(key.values):
            return _wrong(f"The answer has {len(key.values)} values.")
        if key.is_system and all(chain.name for chain in chains):
            named = {chain.name: chain for chain in chains}
            if named.keys() != set(key.names):
                return _wrong(f"Give the values of {' and '.join(key.names)}.")
            chains = [named[name] for name in key.names]
        for chain, wanted in zip(chains, key.values, strict=True):
            if not self._comparer.is_same(chain.result, wanted):
                return _wrong(f"${chain.result.tex}$ is not right.")
        if (answer.brackets or "()") != (key.brackets or "()"):
            return _wrong("Look again at which ends are included.")
        return MathsMark(True)

    def _set(self, chains: list[Chain]) -> MathsMark:
        for chain in chains:
            if not self._is_a_value(chain.result):
                if len(self._key.values) == 1:
                    return _wrong("That gives several answers, and only one is right.")
                if any(self._is_rounded(chain.result, wanted) for wanted in self._key.values):
                    return _wrong(ROUNDED)
                return _wrong(f"${chain.result.tex}$ is not a solution.")
        for wanted in self._key.values:
            if not any(self._comparer.is_same(chain.result, wanted) for chain in chains):
                return _wrong("What you give is right, but there is another solution.")
        if len(self._key.values) == 1:  # the same thing twice, as in "1/2 or 0.5"
            return self._single(chains[-1])
        return MathsMark(True)

    def _is_rounded(self, amount: Amount, wanted: Formula) -> bool:
        return self._comparer.likeness(amount, wanted) is Likeness.ROUNDED

    def _single(self, chain: Chain) -> MathsMark:
        wanted, result = self._key.values[0], chain.result
        likeness = self._comparer.likeness(result, wanted)
        if likeness is Likeness.ROUNDED:
            return _wrong(ROUNDED)
        if likeness is Likeness.OTHER_DIMENSION:
            return _wrong("That unit measures another kind of quantity.")
        if likeness is Likeness.DIFFERENT:
            return _wrong(self._wrong_step(chain) or self._slip(result))

        for amount in chain.amounts[:-1]:
            if self._comparer.likeness(amount, wanted) is Likeness.DIFFERENT:
                raise FormulaError(
                    f"${amount.tex}$ and ${result.tex}$ are not equal, so I can't tell which is "
                    "your answer. Give the result alone."
                )
        formula = result.formula
        if self._key.has_constant:
            rest = without_constant(formula, self._comparer.constants)
            if rest is None:
                return _wrong("That is one antiderivative. What must be added to give them all?")
            formula = rest
        fault = form_fault(formula, wanted, self._exercise)
        return MathsMark(not fault, fault)

    def _wrong_step(self, chain: Chain) -> str:
        if len(chain.amounts) == 1:
            return ""
        first = next(at for at, amount in enumerate(chain.amounts) if not self._is_a_value(amount))
        step = chain.amounts[first].tex
        if first == 0:
            return f"The first wrong step is ${step}$, where your working starts."
        return (
            f"Up to ${chain.amounts[first - 1].tex}$ it is right. The first wrong step is ${step}$."
        )

    def _wrong_equation(self, answer: MathsAnswer) -> str:
        """The first equation in the working that a solution doesn't satisfy."""
        key = self._key
        if not key.names or key.letters or not all(map(is_finite, key.values)):
            return ""
        unknown = key.names[0]
        about_it = [eq for eq in answer.equations if letters(difference(*eq)) == {unknown}]
        for sides in about_it:
            holds = [
                equal(*(substituted(side, unknown, root) for side in sides)) for root in key.values
            ]
            # x - 2 = 0 is a sound step towards one of two roots.
            if not any(holds):
                return f"The first wrong step is ${' = '.join(map(tex, sides))}$."
        return ""

    def _slip(self, result: Amount) -> str:
        """What can be said of a wrong result that comes with no working."""
        formula, wanted = result.formula, self._key.values[0]
        if strangers := self._strangers(formula):
            return f"The answer has no ${tex(Variable(strangers[0]))}$ in it."
        if not (is_finite(formula) and is_finite(wanted)):
            return ""
        if not letters(formula) and value(formula) is None:
            return "That has no value."
        if self._key.is_percentage and self._is_a_value(Amount(Quotient(formula, whole(100)))):
            raise FormulaError("If that is a percentage, add `%`.")
        if self._key.has_constant:
            formula = without_constant(formula, self._comparer.constants) or formula
        if self._is_a_value(replace(result, formula=Negation(formula))):
            return "Check the sign."
        if "abs" in functions(wanted) - functions(formula) and equal(wanted, formula):
            return TOO_NARROW
        if letters(wanted) and proportional(formula, wanted):
            return "It is off by a constant factor."
        if letters(wanted) and equal(formula, wanted, but_for_a_constant=True):
            return "It is off by a constant term."
        return ""
