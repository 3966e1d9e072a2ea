"""Code's check of the number or formula in a criterion."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.core.exercise import Exercise
from tutor.core.grading import Submission
from tutor.judges.rubric.figures import wrong_figures


def wrong(answer, *rubric, question="Work it out."):
    return wrong_figures(Submission(Exercise(question, rubric), answer))


@pytest.mark.parametrize(
    ("criterion", "answer"),
    [
        ("gives x = 4 and x = 5", "(x − 4)(x − 5) = 0, so x = 4. Check: 16 − 36 + 20 = 0."),
        ("The slope is -3", "Rise over run, so the slope is 3."),
        ("The current is 6 A", "The current is 6 mA."),
        ("The variance is 2.1", "10 × 0.3 × 0.7 = 21"),
        ("利息是3万元", "是4万元"),
        ("利息是3万元", "300000"),
        ("利息是30000元", "是4万元"),
        ("质量是25千克", "是52千克"),
        ("概率是25%", "百分比是52%"),
        ("电阻是25欧", "这十分简单，是52欧"),
        ("The energy is 5 J", "E = 5000"),
        ("There are 46 chromosomes", "46000"),
        ("The city has 4000000 people", "4 billion"),
        ("电阻是25欧", "和上面一样，是52欧"),
        ("It began in 1618", "It began in 1681."),
        ("The chance is 1/6", "The chance is 1/12."),
        ("The flow is 5.6 L/min", "so 56 L/min"),
        ("gives 3x^2 cos(x^3)", "By the chain rule it is -3x^2 cos(x^3)."),
        ("It costs $1,200", "It costs $1,020."),
        ("The derivative is 3x^2", "3x^3"),
        ("The power is 5 mW", "5 MW"),
    ],
)
def test_a_wrong_figure_is_found(criterion, answer):
    assert wrong(answer, criterion) == [0]


@pytest.mark.parametrize(
    ("criterion", "answer"),
    [
        ("gives x = 1 and x = -1", "x = ±1"),
        ("gives x = 4 and x = 5", "x ∈ {4,5}"),
        ("The chance is 1/6", "6 of 36, about 16.7%"),
        ("The chance is 0.5", "Es 0,5"),
        ("利息是3万元", "30000"),
        ("质量是25千克", "25 kg"),
        ("Выходит 3 тысячи", "3000"),
        ("Son 4 millones", "4000000"),
        ("이자는 12만 원이다", "600,000/5=120,000"),
        ("Son 4000000 de personas", "4 millones"),
        ("周长变为3倍", "边长乘3/1，不对，是 2+1，所以三倍"),
        ("电阻是25欧", "用 50 除以 2，是二十五欧"),
        ("The speed is 20 m/s", "72 km/h"),
        ("The speed is 14.1 m/s", "v = 14 m/s"),
        ("It falls to about 37%", "to 0.35 of its start"),
        ("It rises by $50 billion", "5 × 10, so $50bn"),
        ("It holds 3 bytes", "24 bits, which is three bytes"),
        ("It grows by a factor of 2", "It takes twice as long."),
        ("gives 3x^2 cos(x^3)", "cos(x³)·3x²"),
        ("The logs give x(x - 2) = 8", "x² - 2x - 8 = 0"),
        ("Names a prime, such as 7", "11"),
        ("Plants take in CO2", "They take in carbon dioxide through 2 guard cells"),
        ("There are 46 chromosomes", "23 pairs"),
        ("The chance is 25%", "It is 1 in 4"),
        ("It takes 2.5 hours", "It takes 2 hours 30 minutes"),
        ("x = -3", "x is negative 3"),
        ("It falls by 20%", "A change of -20%"),
        ("It ended in 1945", "On 2/9/1945"),
        ("It boils at 100 °C", "373 K"),
        ("The loss is 0.2 dB/km", "0.0002 dB/m"),
        ("It is 2 m", "2 m^0"),
        ("The ratio is 1:1", "2 moles make 2 moles"),
    ],
)
def test_another_form_of_it_is_left_to_the_models(criterion, answer):
    assert wrong(answer, criterion) == []


def test_the_questions_own_figures_need_no_repeating():
    question = "What is left of 80 g after one half-life?"
    assert wrong("40 g", "Of the 80 g there remain 40 g", question=question) == []


def test_only_the_criterion_with_the_wrong_figure_fails():
    rubric = ("The mean is 3", "The method is named", "The variance is 2.1")
    assert wrong("The mean is 3 and the variance 4.5", *rubric) == [2]


PIECES = [
    "9",
    "0",
    "2.5",
    "^",
    "/",
    "(",
    ")",
    "-",
    "±",
    "=",
    ",",
    " ",
    "x",
    "m",
    "°",
    "%",
    "e",
    "!",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(SOUP)
def test_a_criterion_is_never_wrong_as_its_own_answer(text):
    assert wrong(f"It is {text}", f"It is {text}") == []
