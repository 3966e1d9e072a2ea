"""What code checks in a model's writing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.core.exercise import Exercise
from tutor.core.language.caveats import LABEL, caveated
from tutor.core.language.question_faults import asks_the_same, distinct_titles, question_fault

RUBRIC = ("The value moves to b", "Using a fails to compile")
SOUND = Exercise("After `let b = a;` on a String, what holds it? What of `a`?", RUBRIC)


@pytest.mark.parametrize(
    "sentence",
    [
        "It came in Python 3.12.",
        "It costs $5 a month.",
        "That API is deprecated.",
        "New since 2021.",
    ],
)
def test_what_may_have_changed_is_labelled(sentence):
    assert caveated(f"Plain. {sentence} Plain.") == f"Plain. {sentence} *({LABEL})* Plain."


@pytest.mark.parametrize("text", ["Pi is about 3.14.", "It fell in 1789.", "```\nv1.2.3 API\n```"])
def test_what_is_settled_is_not(text):
    assert caveated(text) == text


def test_an_address_that_nobody_fetched_is_removed():
    assert "example" not in caveated("See [this](https://example.org/a) or www.example.org.")


@given(st.integers(0, 120))
def test_a_stream_only_ever_grows(cut):
    text = (
        "Use version 2. See https://example.org/a now.\n```\nv1 API\n```\nThe API is small. Done."
    )
    assert caveated(text).startswith(caveated(text[:cut], finished=False))


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        (Exercise("What happens in the example above?", RUBRIC), "stand alone"),
        (Exercise("What does the following code print?", RUBRIC), "stand alone"),
        (Exercise(SOUND.text, ("Understands moves", RUBRIC[1])), "as a fact"),
        (Exercise(SOUND.text, (RUBRIC[0], RUBRIC[0])), "repeat"),
        (Exercise("The value moves to b. Why does it?", RUBRIC), "its own answer"),
    ],
)
def test_a_faulty_question_is_named(question, fault):
    assert fault in question_fault(question) and question_fault(SOUND) is None


def test_a_question_that_repeats_one_part_of_another_is_a_repeat():
    earlier = "Why is there no garbage collector? After `let b = a;` on a String, what holds it?"
    assert "asked already" in question_fault(SOUND, (f"{earlier} How is memory freed, and when?",))


def test_a_rewording_keeps_the_code_and_leaks_nothing():
    wording = "Given a String and `let b = a;`, what holds it now, and what becomes of `a`?"
    assert asks_the_same(wording, SOUND)
    assert not asks_the_same(wording.replace("let b", "let c"), SOUND)
    assert not asks_the_same(f"{wording} Why does using it fail to compile?", SOUND)


def test_a_rewording_is_no_translation_into_another_script():
    question = Exercise("冰为什么浮在水上？", ("它的密度较小",))
    assert asks_the_same("是什么让冰浮在水面上？", question)
    assert not asks_the_same("Why does ice float on water?", question)


def test_titles_lose_their_numbers_and_repeats():
    assert distinct_titles(["1. Moves", "Unit 2: Borrows.", "The moves"]) == ["Moves", "Borrows"]
