"""Whether an answer has a criterion's number or formula. Models read past a wrong digit or sign.

Code only ever finds a figure wrong where the answer sets another in its place, or gives some of a
criterion's figures and not the rest. One that is left out may be there in words, such as "twice
as long", and that is for the models to judge.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from tutor.core.grading import Submission
from tutor.core.maths.formula import Formula, FormulaError, functions, letters, size
from tutor.core.maths.tokens import NUMBER_NAMES
from tutor.core.maths.values import equal
from tutor.judges.maths.quantities import OtherDimensionError, converted
from tutor.judges.rubric import numerals
from tutor.judges.rubric.mentions import Figure, Mentions, mentions

SAME = 1e-9
ROUNDED = 0.025  # the share by which a decimal may be off, as when g is 9.8 or 9.81
ROUGHLY = 0.1
LARGE = 1e5  # from here on, a figure is often cut short, as in 50bn or 2100 Myr
LONG_CRITERION, CLOSING_WORDS = 16, 3  # words
NO_UNITS = {"a", "as", "at", "in"}  # after a figure these are words, though Pint knows them
_HEDGED = re.compile(r"(?i)(?:\b(?:about|around|roughly|approx\S*|near\w*|almost)|[≈~])\W*\d")
_OPTIONAL = re.compile(r"(?i)\b(?:or|e\.g|such as|for example|at least|at most|between)\b")
_ASIDE = re.compile(r" \([^()]*[^\W\d_]{3}[^()]*\)")
_LOOSELY_WRITTEN = re.compile(r"squared|cubed|log_?\d")  # so that a formula would be misread
_LARGE_IN_WORDS = re.compile(
    r"(?i)(?<!\d )\b(?:(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:ty|teen)"
    r"|hundred|thousand|million)\b"
)


def wrong_figures(work: Submission) -> list[int]:
    """The criteria whose number or formula the answer gets wrong."""
    rubric = [_demanding_part(criterion) for criterion in work.question.rubric]
    keys = [mentions(criterion) for criterion in rubric]
    if not any(key.figures or key.formulas for key in keys):
        return []

    answer = _Working(work, keys)
    wrong = []
    for point, (criterion, key) in enumerate(zip(rubric, keys, strict=True)):
        if _OPTIONAL.search(criterion):
            continue
        if not key.formulas:
            is_rough = bool(_HEDGED.search(criterion))
            is_a_step = any(later.figures for later in keys[point + 1 :])
            if answer.misses_figures(key.figures, is_rough=is_rough, is_a_step=is_a_step):
                wrong.append(point)
        # With more than one formula it is an equation, which can be put in many ways.
        elif len(key.formulas) == 1 and not key.figures and answer.misses_formula(key.formulas[0]):
            wrong.append(point)
    return wrong


def _demanding_part(criterion: str) -> str:
    """A long statement has figures by the way. Only one that it ends on is surely its point."""
    words = _ASIDE.sub("", criterion).split()
    if len(words) > LONG_CRITERION:
        words = words[-CLOSING_WORDS:]
    return " ".join(words)


class _Working:
    def __init__(self, work: Submission, keys: Sequence[Mentions]) -> None:
        self._text = work.answer
        self._asked, self._said = mentions(work.question.text), mentions(work.answer)
        self._keyed = [figure for key in keys for figure in key.figures]

    def misses_figures(self, figures: Sequence[Figure], *, is_rough: bool, is_a_step: bool) -> bool:
        """A step on the way to a later criterion's figure may be taken in passing, or not shown."""
        wanted = [figure for figure in figures if not self._is_from_the_question(figure)]
        missing = [one for one in wanted if not _is_among(one, self._said.figures, is_rough)]
        if all(self._may_be_in_words(figure) for figure in missing):
            return False
        if is_a_step and all(self._may_be_in_working(figure) for figure in missing):
            return False
        gives_only_some = len(missing) < len(wanted)
        if gives_only_some and len({figure.lead for figure in wanted}) == 1:
            return True  # one root of two
        return any(self._has_rival(figure) for figure in missing)

    def _is_from_the_question(self, figure: Figure) -> bool:
        stated = ((given.value, given.unit) for given in self._asked.figures)
        return (figure.value, figure.unit) in stated

    def _may_be_in_words(self, figure: Figure) -> bool:
        if numerals.may_spell(self._text, abs(figure.value)):
            return True
        names = dict(enumerate(NUMBER_NAMES.split()))
        if abs(figure.value) in names:
            return bool(re.search(rf"(?i)\b{names[int(abs(figure.value))]}\b", self._text))
        return bool(_LARGE_IN_WORDS.search(self._text))

    def _may_be_in_working(self, figure: Figure) -> bool:
        is_a_calculation = figure.places is None
        return is_a_calculation or _is_among(figure, self._said.working, False)

    def _has_rival(self, wanted: Figure) -> bool:
        """Whether the answer has another figure where that one belongs."""
        rivals = [figure for figure in self._said.figures if self._is_own(figure)]
        parts = [amount for figure in rivals for amount in _converted(figure, wanted)]
        parts += [figure.value for figure in rivals if figure.unit == wanted.unit]
        if len(parts) > 1 and math.isclose(sum(parts), wanted.value):  # 2 hours 30 minutes
            return False
        return any(_stands_in_for(wanted, figure) for figure in rivals)

    def _is_own(self, figure: Figure) -> bool:
        """Whether it is neither another criterion's, nor only repeated from the question."""
        if any(_agree(figure, keyed, False) for keyed in self._keyed):
            return False
        return figure.is_result or not self._is_from_the_question(figure)

    def misses_formula(self, wanted: Formula) -> bool:
        # Roots are often moved with no care for their sign, as from σ/√n to √(σ²/n).
        if wanted in self._asked.formulas or "sqrt" in functions(wanted):
            return False
        if _LOOSELY_WRITTEN.search(self._text):
            return False
        own = [said for said in self._said.formulas if said not in self._asked.formulas]
        alike = [said for said in own if letters(said) == letters(wanted)]
        try:
            if any(equal(said, wanted) for said in alike):
                return False
        except FormulaError:  # too large to compare
            return False
        # A much shorter formula is no attempt at this one.
        return any(size(said) > size(wanted) / 2 for said in alike)


def _is_among(wanted: Figure, figures: Sequence[Figure], is_rough: bool) -> bool:
    return any(_agree(figure, wanted, is_rough) for figure in figures)


def _stands_in_for(wanted: Figure, given: Figure) -> bool:
    """Whether the two measure the same thing: "23 pairs" is no rival of "46 chromosomes"."""
    has_same_lead = bool(given.lead) and given.lead == wanted.lead
    if given.value == -wanted.value and wanted.unit:  # a fall of 20% is a change of -20%
        return has_same_lead or given.is_result
    if given.unit and wanted.unit and (given.unit == wanted.unit or _converted(given, wanted)):
        return True
    stands_alone = not (given.lead or given.unit)
    return given.is_result or has_same_lead or stands_alone


def _agree(given: Figure, wanted: Figure, is_rough: bool) -> bool:
    in_wanted_unit = _converted(given, wanted)
    share = ROUNDED
    if is_rough:
        share = ROUGHLY
    elif given.places == wanted.places == 0 and not in_wanted_unit:  # a count or a year
        share = SAME
    amounts = in_wanted_unit or [*_readings(given, wanted), *_scaled(given, wanted)]
    return any(abs(amount - wanted.value) <= share * abs(wanted.value) for amount in amounts)


def _converted(given: Figure, wanted: Figure) -> list[float]:
    """Its amount in the wanted unit; nothing if the units are the same, or aren't both units."""
    if not (given.unit and wanted.unit) or given.unit == wanted.unit:
        return []
    if "%" in (given.unit, wanted.unit) or {given.unit, wanted.unit} & NO_UNITS:
        return []
    with suppress(FormulaError, OtherDimensionError):
        return [converted(given.value, given.unit, wanted.unit)]
    return []


def _scaled(given: Figure, wanted: Figure) -> list[float]:
    """Each amount that it may mean, if a word after either figure is part of the number."""
    if given.unit == wanted.unit:
        return []
    factors = product(numerals.scales(given.unit), numerals.scales(wanted.unit))
    return [given.value * own / other for own, other in factors]


def _readings(given: Figure, wanted: Figure) -> list[float]:
    """Each amount that it may mean, where no unit tells."""
    if abs(wanted.value) >= LARGE and given.places is not None and given.unit != wanted.unit:
        return [given.value * 1000**power for power in range(5)]
    if wanted.unit == "%" and given.unit != "%":
        return [given.value, given.value * 100]
    if given.unit == "%" and wanted.unit != "%":
        return [given.value, given.value / 100]
    return [given.value]
