import asyncio
from random import Random

import pytest

from tests.agents.test_maths_maker import QueuedModel
from tutor.agents.makers.maker import Order, Support
from tutor.agents.makers.wording import WordingMaker
from tutor.core.passage import Passage

LINES = ("el niño pequeño | the small boy", "On waking, say buenos días (good morning).")
SOUND = {"language_of_front": "Spanish", "is_translation": True}


def made(pairs, *checks, topic="Spanish for travel", **fields):
    drafted = {"pairs": [{"foreign": foreign, "meaning": meaning} for foreign, meaning in pairs]}
    order = Order(topic, "First words", tuple(map(Passage, LINES)), **fields)
    return asyncio.run(WordingMaker(QueuedModel(drafted, *checks)).make(order, Random(1)))


def test_the_key_is_the_sources_own_words_and_a_review_asks_for_them_with_no_help():
    pairs = [("el niño pequeño", "the small boy"), ("buenos días", "good morning")]
    exercise = made(pairs, SOUND, SOUND, support=Support.TO_COMPLETE)
    assert exercise.text.startswith("How do you say “the small boy” in Spanish")
    assert "It starts with `el niño…`" in exercise.text
    assert exercise.rubric == ("el niño pequeño",)
    assert exercise.passages == (Passage(LINES[0]),)
    review = asyncio.run(WordingMaker(None).vary(exercise, Random(1)))
    assert review.rubric == exercise.rubric
    assert "It starts with" not in review.text


def test_a_phrase_that_the_learner_has_had_is_passed_over():
    pairs = [("el niño pequeño", "the small boy"), ("buenos días", "good morning")]
    assert made(pairs, SOUND, avoid=(made(pairs, SOUND),)).rubric == ("buenos días",)


@pytest.mark.parametrize(
    "pair",
    [
        ("el nino pequeno", "the small boy"),
        ("pequeño", "the small boy"),
        ("días", "good morning"),
        ("el niño pequeño", "the small"),
        ("buenos días", "the small boy"),
    ],
)
def test_a_pair_that_the_source_does_not_have_whole_is_dropped(pair):
    assert made([pair], SOUND) is None


def test_a_pair_the_wrong_way_round_is_dropped():
    check = SOUND | {"language_of_front": "English"}
    assert made([("the small boy", "el niño pequeño")], check) is None


def test_a_course_on_history_is_not_one_on_the_language():
    assert made([("buenos días", "good morning")], SOUND, topic="the Spanish civil war") is None
