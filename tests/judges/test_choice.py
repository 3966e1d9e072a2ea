import asyncio
import subprocess
import sys

import pytest

from tutor.core.exercise import Exercise
from tutor.core.grading import Confidence, Submission
from tutor.core.reply import read
from tutor.judges import judge_of
from tutor.judges.choice import NO_OPTION
from tutor.judges.judge import Given, Unreadable

KNOT = Exercise.choice("Which makes a loop?", ["a bend", "a bowline", "a hitch", "a coil"], 1)


def reading(typed, exercise=KNOT, repeated=False):
    reply = read(typed, "answer", exercise.model_answer)
    return judge_of(exercise).read(exercise, reply, repeated=repeated)


@pytest.mark.parametrize("typed", ["2", "b", "(B)", "A Bowline"])
def test_an_option_is_named_by_its_number_letter_or_text(typed):
    assert reading(typed) == Given("a bowline")


def test_a_tag_is_taken_off_unless_it_is_part_of_an_option():
    assert reading("2 (sure)") == Given("a bowline", Confidence.SURE)
    amounts = Exercise.choice("How much?", ["one (half)", "one"], 0)
    assert reading("one (half)", amounts) == Given("one (half)")


def test_a_near_miss_is_asked_for_again_with_the_reason():
    reason = "Reply with a number from 1 to 4, `I don't know` or `/skip`."
    assert reading("bowline") == Unreadable(reason)


def test_giving_up_is_read_alike_whatever_the_key_says():
    spanish = Exercise.choice("What is “no sé”?", ["I don't know it", "I am not"], 0)
    assert reading("I don't know", spanish) == Given(NO_OPTION)


def test_an_option_that_is_a_question_is_an_answer():
    asking = Exercise.choice("Which asks for a name?", ["Who are you?", "How are you?"], 0)
    assert reading("How are you?", asking) == Given("How are you?")


def test_a_digit_that_could_mean_two_options_must_be_repeated():
    sums = Exercise.choice("1 + 2?", ["2", "3", "4", "5"], 1)
    assert isinstance(reading("2", sums), Unreadable)
    assert reading("2", sums, repeated=True) == Given("3")


@pytest.mark.parametrize(
    ("answer", "verdict"), [("a bowline", "right"), ("a bend", "wrong"), (NO_OPTION, "wrong")]
)
def test_only_the_key_is_right(answer, verdict):
    grade = asyncio.run(judge_of(KNOT).grade(Submission(KNOT, answer), grader=None))
    assert grade.verdict == verdict


JUDGES_A_CHOICE = """
import asyncio, sys
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission
from tutor.judges import judge_of

exercise = Exercise.choice("Which?", ["this", "that"], 0)
assert asyncio.run(judge_of(exercise).grade(Submission(exercise, "this"), None)).verdict == "right"
print(*sys.modules)
"""


def test_judging_a_choice_loads_no_model_library():
    loaded = subprocess.check_output([sys.executable, "-c", JUDGES_A_CHOICE], text=True).split()
    libraries = {"tutor.models", "pydantic", "pydantic_ai", "litellm", "llama_cpp", "onnxruntime"}
    assert not libraries.intersection(loaded)
