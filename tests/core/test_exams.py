import pytest

from tutor.core.formats.exam_faults import problems
from tutor.core.formats.exams import BankEntry, UnfinishedBank

PLACE = {"thread": "bends", "level": 3, "q": "Which holds?"}
CHOICE = {
    "type": "multiple_choice",
    **PLACE,
    "options": list("abcd"),
    "answer": 2,
    "explanation": "So.",
}
OPEN = {"type": "open", **PLACE, "rubric": ["Explains that it holds", "Names a bend", "Is short"]}


@pytest.mark.parametrize("row", [CHOICE, OPEN], ids=["choice", "open"])
def test_a_question_is_written_back_as_it_was_read(row):
    assert BankEntry.from_json(row).as_json() == row


def test_the_grader_is_given_statements():
    assert BankEntry.from_json(OPEN).exercise.rubric == ("it holds", "a bend", "Is short")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (CHOICE | {"anwser": 1}, "unknown field `anwser`"),
        (CHOICE | {"thread": "bends\n"}, "`thread` should be in kebab-case"),
        (CHOICE | {"level": 3.0}, "`level` should be a whole number"),
        (CHOICE | {"type": ["open"]}, "`type` should be one of multiple_choice"),
        (CHOICE | {"options": ["a", "a ", "b", "c"]}, "`options` should be distinct"),
        (CHOICE | {"rubric": []}, "`rubric` doesn't belong in multiple choice"),
        (OPEN | {"answer": 0}, "`answer` belongs only in multiple choice"),
        ("Why?", "should be an object"),
    ],
)
def test_a_fault_names_its_question_and_its_cause(row, cause):
    (problem,) = problems({"title": "Knots", "kind": "quiz", "questions": [OPEN, row]})
    assert problem.startswith(f"question 2: {cause}")


def test_an_unfinished_bank_loses_only_what_is_damaged():
    kept = {"threads": ["Bends"], "bends 3": CHOICE}
    damaged = {"bends 5": CHOICE | {"level": 5, "answer": 9}}
    assert UnfinishedBank.from_json(kept | damaged).as_json() == kept
