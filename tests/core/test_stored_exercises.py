from dataclasses import fields, replace
from datetime import date

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import KNOTS, TODAY, item, with_queue
from tests.exercises import DOUBLE
from tutor.core.course.units import Origin, ReviewItem, Step, Turn
from tutor.core.exercise import KINDS, PREDICT, Exercise
from tutor.core.formats import exercise_details
from tutor.core.formats.history import Record
from tutor.core.formats.log.log import Log
from tutor.core.formats.pending import Pending

AWKWARD = ["```", "~~", "<!--", "-->", "\n", "\r", " ", "\t", "## Sessions", "key: x", '"', "\x1b"]
AWKWARD += ["- a", "rubric: b", "é", ";", "\\", "<<<<<<< ", "answer:"]
texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
exercises = st.builds(
    Exercise,
    text=st.just("What now?"),
    rubric=st.lists(texts, min_size=1, max_size=2).map(tuple),
    kind=st.sampled_from(KINDS[1:]),
    options=st.lists(texts, max_size=2).map(tuple),
    **dict.fromkeys(exercise_details.TEXTS, texts),
)


def queued(exercise, label="Doubling"):
    return ReviewItem(label, TODAY, due=TODAY, question=exercise, unit="Tides")


def turn_of(exercise):
    return Turn("a1", 3, Step.CHECK, Origin.ITEM, question=exercise, answer="x", answered=TODAY)


@settings(max_examples=50)
@given(exercises)
def test_any_exercise_comes_back_from_every_file(exercise):
    turn = turn_of(exercise)
    log = Log(KNOTS).with_item(None, queued(exercise)).with_turn(turn)
    assert not log.problems
    assert [one.question for one in log.items] == [exercise]
    assert log.turns == [turn]
    assert log.without_turns([turn]).text == Log(KNOTS).with_item(None, queued(exercise)).text

    line = orjson.loads(orjson.dumps(Record(turn, "right").as_json()))
    assert Record.from_json(line).turn.question == exercise
    assert Pending.from_json(Pending((turn,)).as_json()).turns[0].question == exercise


def test_no_field_of_an_exercise_is_left_unstored():
    apart = {"text", "rubric", "kind", "options", "passages", "unchecked"}
    assert {field.name for field in fields(Exercise)} == apart | set(exercise_details.TEXTS)


def test_it_reads_as_code_and_an_edit_takes_effect():
    text = Log(KNOTS).with_item(None, queued(DOUBLE)).text
    assert "  code:\n  ```python\n  def double(n):\n      return n + 2\n  ```\n" in text
    edited = Log(text.replace("== 10", "== 10\n  assert double(0) == 0").replace("\n", "\r\n"))
    assert edited.items[0].question.tests == "assert double(5) == 10\nassert double(0) == 0"
    moved = edited.rescheduled([(edited.items[0], date(2026, 4, 1))])
    assert moved.text == edited.text.replace("due 2026-03-10", "due 2026-04-01")


def test_its_code_moves_and_is_struck_with_it():
    log = Log(with_queue(item("chafe"))).with_item(None, queued(DOUBLE))
    log = log.with_item(log.items[1], replace(log.items[1], passes=1), first=True)
    assert [one.label for one in log.items] == ["Doubling", "chafe"]
    assert log.items[0].question == DOUBLE
    other = replace(DOUBLE, code="pass")
    log = log.with_question(log.items[0], other)
    assert log.items[0].question == other
    log = log.retired(log.items[0], TODAY)
    assert [one.label for one in log.items] == ["chafe"]
    assert not log.problems


def test_two_programs_under_one_question_are_two_items():
    first, second = (Exercise("What does it print?", (n,), PREDICT, code=n) for n in "12")
    log = Log(KNOTS).with_item(None, queued(first, "one")).with_item(None, queued(second, "two"))
    assert log.item("", second).label == "two"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("exercise: program", "exercise: porgram", "kind should be"), ("key:", "~~key:~~", "`key:`")],
)
def test_a_damaged_exercise_is_reported_and_not_asked(old, new, cause):
    log = Log(Log(KNOTS).with_item(None, queued(DOUBLE)).text.replace(old, new))
    assert not log.items
    assert cause in log.problems[0].cause


def test_such_words_under_a_plain_question_stay_the_learners_note():
    log = Log(with_queue(item("chafe") + "\n  exercise: daily\n  key: the blue one"))
    assert log.items[0].question.rubric == ("first alpha", "then beta")
