import asyncio
from random import Random

import pytest

from tutor.agents.makers.maker import Order, Support
from tutor.agents.makers.maths import setting
from tutor.agents.makers.maths.maker import MathsMaker
from tutor.agents.makers.maths.worked import problems_in
from tutor.core.errors import ModelError
from tutor.core.exercise import Exercise
from tutor.core.grading import Verdict
from tutor.core.maths.algebra import bounded
from tutor.core.maths.formula import FormulaError
from tutor.core.maths.parser import parse
from tutor.core.passage import Passage
from tutor.judges.maths.judge import graded


class QueuedModel:
    """Gives its replies in order, and keeps what it is told was wrong with them."""

    def __init__(self, *replies):
        self.replies, self.faults = list(replies), []

    async def typed(self, prompt, output, *, fault=None, **_):
        while self.replies:
            draft = output(**self.replies.pop(0))
            wrong = fault and await fault(draft)
            if not wrong:
                return draft
            self.faults.append(wrong)
        raise ModelError("Nothing usable.")


def made(*texts, unit="Practice", topic="maths", model=None, **fields):
    order = Order(topic, unit, tuple(map(Passage, texts)), **fields)
    return asyncio.run(MathsMaker(model).make(order, Random(1)))


def varied(exercise, seed=1):
    return asyncio.run(MathsMaker(None).vary(exercise, Random(seed)))


def passes(exercise, answer):
    return graded(exercise, answer).verdict is Verdict.RIGHT


PROBLEMS = [
    (r"Find the derivative of $g(x)=x^{3}\cos x$.", "3x^2 cos x - x^3 sin x", "product rule"),
    (r"Differentiate $y=\frac{x}{x^{2}+7}$.", "(7-x^2)/(x^2+7)^2", "quotient rule"),
    (r"Find $\frac{d}{dt}(\tan (5t))$.", "5sec^2(5t)", "$u = 5t$"),
    (r"For $p(x)=x^{4}-x$, find $p''(3)$.", "108", "$4x^{3} - 1$"),
    (r"Find the line tangent to $f(x)=x^{3}$ at $x=2$.", "y - 8 = 12(x - 2)", "f'(2)"),
    (r"With $s(t)=5t^{2}+t$, find the velocity at $t=3$.", "31", "Term by term"),
    (r"Evaluate $\lim_{x→7}\frac{x^{2}-49}{x-7}$.", "14", "(x - 7)(x + 7)"),
    (r"Evaluate $\lim_{x→7^{-}}\frac{1}{x-7}$.", "-inf", "sign and size"),
    (r"Evaluate $\lim_{x→7}\frac{1}{x-7}$.", "DNE", "sign and size"),
    (r"Evaluate $\lim_{x→∞}\frac{6x^{2}}{3x^{2}+1}$.", "2", "by $x^{2}$"),
    (r"Find $∫(6x+\frac{1}{x})dx$.", "3x^2 + ln|x| + c", "Term by term"),
    (r"Find $∫_{1}^{4}x^{2}dx$.", "21", r"\frac{x^{3}}{3}"),
    (r"Solve $x^{2}+2x=35$.", "x = 5 or x = -7", "(x - 5)(x + 7) = 0"),
    (r"Solve $7x-4=2x+11$.", "3", "$5x = 15$"),
    (r"Factor $3x^{2}-75$.", "3(x+5)(x-5)", "One factor is $3$"),
    (r"Expand $(x+7)(x-2)$.", "x^2+5x-14", "x(x - 2) + 7(x - 2)"),
    (r"Simplify $\frac{x^{2}-49}{x^{2}+7x}$.", "(x-7)/x", "In factors"),
    (r"Evaluate $\frac{5}{6}-\frac{1}{2}·\frac{2}{3}$.", "1/2", r"= \frac{1}{3}"),
]


@pytest.mark.parametrize(("sentence", "answer", "step"), PROBLEMS)
def test_a_problem_of_the_source_is_set_with_a_computed_key_and_can_be_varied(
    sentence, answer, step
):
    exercise = made(sentence, support=Support.TO_COMPLETE)
    assert passes(exercise, answer)
    assert step in exercise.text
    assert exercise.passages == (Passage(sentence),)

    other = varied(exercise)
    assert other.pattern != exercise.pattern
    assert "first step" not in other.text
    assert other.passages == ()


def test_the_sources_own_answer_is_not_believed():
    exercise = made(r"Evaluate $\lim_{x→2}(x^{2}+1)=6$.")
    assert exercise.rubric == ("$5$",)


def test_a_varied_limit_is_still_zero_over_zero():
    other = varied(made(r"Evaluate $\lim_{x→7}\frac{x^{2}-49}{x-7}$."))
    assert other.explanation.startswith("As one fraction in factors")


def test_what_the_lesson_worked_through_or_the_learner_has_had_is_varied():
    sentence = "Find the derivative of $f(x)=4x^{3}+2x$."
    first = made(sentence)
    assert made(sentence, shown=(Passage(sentence),)).text != first.text
    assert made(sentence, avoid=(first,)).text != first.text


def test_the_problem_has_what_the_units_title_names():
    sentences = ["Differentiate $f(x)=x^{5}+x$.", r"Differentiate $f(x)=x\sin x$.", "So $f'(x)$."]
    assert r"\sin" in made(*sentences, unit="The product rule").text


@pytest.mark.parametrize(
    "sentence",
    [
        "For $f(x)=|x|$, find $f'(0)$.",  # SymPy says 0
        r"Find $∫_{-1}^{2}\frac{1}{x^{2}}dx$.",
        r"Evaluate $\lim_{x→0}\sqrt{x}$.",  # there is no left side
        r"Evaluate $\lim_{x→0}\sin (\frac{1}{x})$.",
        "Evaluate $9^{9^{9^{9}}}$.",
        "Expand $(x+1)^{100000}$.",
        "Factor $x^{2}+1$.",
    ],
)
def test_a_problem_with_no_sure_key_is_not_set(sentence):
    (worked,) = problems_in([Passage(sentence)])
    with pytest.raises(FormulaError):
        setting.exercise_of(worked.problem, Support.ALONE, "English")


def test_a_key_that_arithmetic_does_not_confirm_is_never_used(monkeypatch):
    monkeypatch.setattr(setting, "key_values", lambda _: (parse("3x + 1000"),))
    assert made("Differentiate $f(x)=x^{2}$.") is None


def test_a_model_only_states_the_problem_and_is_told_what_the_unit_needs():
    model = QueuedModel(
        {"field": "Mathematics"},
        {"formula": "x^2 + 1", "at": ""},
        {"formula": "f(x) = x^2 e^x", "at": ""},
    )
    exercise = made(topic="derivatives", unit="The product rule", model=model)
    assert model.faults == ["This unit needs a product of two functions."]
    assert exercise.text == "Let $f(x) = x^{2} e^{x}$. Find $f'(x)$."
    assert passes(exercise, "2xe^x + x^2e^x")


def test_another_subject_gets_nothing():
    assert made("Prices rise by $5 or $10.", topic="inflation", unit="The limits of policy") is None
    model = QueuedModel({"field": "finance"}, {"formula": "x^2", "at": ""})
    assert made(topic="financial derivatives", unit="Swaps", model=model) is None
    assert varied(Exercise("Why?", ("Because",), pattern="{}")) is None


def test_in_another_language_the_question_is_notation():
    exercise = made("Differentiate $f(x)=x^{3}$.", language="Spanish")
    assert exercise.text == "$f(x) = x^{3}$. $f'(x) = {?}$"
    assert varied(exercise).text.startswith("$f(x)")


def test_algebra_that_goes_on_too_long_is_ended():
    with pytest.raises(FormulaError, match="too much algebra"):
        bounded(lambda: [parse("x") for _ in range(10**9)], 1000)
