"""A card's row in a source's `progress.json`."""

from datetime import date

import pytest

from tutor.core.exercise import Exercise
from tutor.core.formats.boxes import BoxedCard, Boxes
from tutor.core.passage import Passage

SIDES = {"q": "Why chain?", "a": "The pull stays horizontal."}


def test_a_cards_exercise_rests_on_its_quote():
    passage = Passage("Chain keeps the pull horizontal.", "anchors.md")
    card = BoxedCard.on(passage, Exercise(SIDES["q"], (SIDES["a"],)))
    assert BoxedCard.from_json(card.as_json()).question.passages == (passage,)


def test_another_tools_row_is_read_leniently():
    row = {"id": 0, "q": "6 × 7?", "a": 42, "link": None, "box": "2", "seen": 3.0, "correct": "1.0"}
    card = BoxedCard.from_json(row | {"due": "2026-03-10T08:00:00Z"})
    assert card == BoxedCard("0", "6 × 7?", "42", box=2, due=date(2026, 3, 10), seen=3, correct=1)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a card", "should be an object"),
        (SIDES | {"a": None}, "`a` is missing"),
        (SIDES | {"q": " "}, "it needs a `q` and an `a`"),
        (SIDES | {"box": 6}, "`box` should be 1 to 5"),
        (SIDES | {"seen": -1}, "`seen` should be a whole number"),
        (SIDES | {"due": "soon"}, "`due` should be a date written as YYYY-MM-DD"),
    ],
)
def test_a_faulty_card_is_left_out_with_its_cause(row, cause):
    boxes = Boxes({"cards": [SIDES, row]})
    assert len(boxes.cards) == 1
    assert boxes.problems == [f"card 2 is left out: {cause}"]
