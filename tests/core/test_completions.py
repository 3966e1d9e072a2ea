import pytest

from tutor.core.language.completions import completion_of, last_resort
from tutor.core.passage import Passage


@pytest.mark.parametrize(
    ("given", "rest"),
    [
        ("A kettle switches itself off because", "steam bends a metal strip"),
        ("Hard water leaves scale in a kettle, so", "the element heats more slowly"),
        ("Kettles have one big drawback:", "they heat all of the water in them"),
        ("If the lid is left open, or is lost,", "the steam never reaches the switch"),
        ("A kettle is", "a vessel that heats water"),
        ("When a cook calls `fill(a: 1, it)` twice,", "the second call does nothing"),
    ],
)
def test_a_sentence_is_divided_where_it_turns(given, rest):
    passage = Passage(f"{given} {rest}.")
    question = completion_of(passage)
    assert question.text.endswith(f"“{given} …”")
    assert (question.rubric, question.passages) == ((rest,), (passage,))


@pytest.mark.parametrize(
    "sentence",
    [
        "Kettles come in steel, glass and plastic of many colours.",
        "This happens in every kitchen because steam bends a metal strip.",
        "When the water in it boils, the switch trips, but the element stays hot.",
        "Use the function to fill any kettle: `fill(2)` puts in two litres.",
        "If a cook needs a new kettle, the price of a Hobbs may settle it.",
        "It boils, so the cook can make the tea.",
    ],
)
def test_one_with_no_turn_or_that_leans_on_another_gives_no_question(sentence):
    assert completion_of(Passage(sentence)) is None


def test_as_a_last_resort_a_sentence_is_halved():
    plain = Passage("Every kettle that is sold today must switch itself off when dry.")
    turning = Passage("A kettle is a vessel that heats water.")
    assert last_resort([plain, turning]).passages == (turning,)
    assert last_resort([plain]).rubric == ("must switch itself off when dry",)
    assert last_resort([Passage("Kettles boil.")]) is None
