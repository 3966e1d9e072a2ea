"""The shape of an `exam.json`, and all that is wrong with one.

An unknown field is a fault, so that a misspelt one is not passed over in silence.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from tutor.core.formats import schema
from tutor.core.formats.schema import Text
from tutor.core.language.text import shorten

MULTIPLE_CHOICE = "multiple_choice"
TYPES = (MULTIPLE_CHOICE, "open", "oral", "practical")
MAX_QUESTIONS = 2000


class _ExamShape(Struct):
    title: Text
    questions: Annotated[
        list[Any],
        Meta(
            min_length=1,
            max_length=MAX_QUESTIONS,
            description=f"a list of 1 to {MAX_QUESTIONS:,} questions",
        ),
    ]
    kind: Annotated[Literal["quiz"], Meta(description='"quiz", or left out')] = "quiz"


# A question's fields come in groups: those of every question, those of a question in a quiz, and
# those of either multiple choice or an open question.


class _QuestionFields(Struct):
    q: Text
    type: Annotated[
        Literal["multiple_choice", "open", "oral", "practical"],
        Meta(description=f"one of {', '.join(TYPES)}"),
    ] = "multiple_choice"


class _QuizFields(Struct):
    thread: Annotated[
        str,
        Meta(
            pattern=r"\A[a-z0-9]+(-[a-z0-9]+)*\Z",
            description="in kebab-case, such as `status-codes`",
        ),
    ]
    level: Annotated[int, Meta(ge=1, le=5, description="a whole number from 1 to 5")]


class _ChoiceFields(Struct):
    options: Annotated[
        list[Text],
        Meta(min_length=4, max_length=4, description="exactly four texts that aren't blank"),
    ]
    answer: Annotated[int, Meta(ge=0, le=3, description="a whole number from 0 to 3")]
    explanation: Text


class _OpenFields(Struct):
    rubric: Annotated[
        list[Text],
        Meta(min_length=3, max_length=5, description="a list of 3 to 5 texts that aren't blank"),
    ]


def problems(document: dict[str, Any]) -> list[str]:
    """Every fault of a parsed file. That of a question opens with its number, counted from 1."""
    found = _unknown(document, [_ExamShape]) + _misfits(document, _ExamShape)
    questions = document.get("questions")
    if not isinstance(questions, list) or len(questions) > MAX_QUESTIONS:
        return found
    for number, row in enumerate(questions, 1):
        causes = question_problems(row, in_quiz="kind" in document)
        found += [f"question {number}: {cause}" for cause in causes]
    return found


def question_problems(row: Any, *, in_quiz: bool) -> list[str]:
    if not isinstance(row, dict):
        return ["should be an object"]
    found = _unknown(row, [_QuestionFields, _QuizFields, _ChoiceFields, _OpenFields])
    found += _misfits(row, _QuestionFields)

    if in_quiz:
        found += _misfits(row, _QuizFields)
    else:
        found += _misplaced(row, _QuizFields, "belongs only in a quiz")

    question_type = row.get("type", MULTIPLE_CHOICE)
    if question_type == MULTIPLE_CHOICE:
        found += _misfits(row, _ChoiceFields)
        if _has_repeats(row.get("options")):
            found.append("`options` should be distinct")
        found += _misplaced(row, _OpenFields, "doesn't belong in multiple choice")
    elif question_type in TYPES:
        found += _misfits(row, _OpenFields)
        found += _misplaced(row, _ChoiceFields, "belongs only in multiple choice")
    return found


def _misfits(value: dict[str, Any], shape: type[Struct]) -> list[str]:
    """A bank is checked at every reading, so only a bad row is gone through field by field."""
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return [fault.cause for fault in schema.faults(value, shape)]
    return []


def _unknown(value: dict[str, Any], shapes: Iterable[type[Struct]]) -> list[str]:
    known = {name for shape in shapes for name in shape.__struct_fields__}
    return [f"unknown field `{shorten(key, 40)}`" for key in value if key not in known]


def _misplaced(row: dict[str, Any], group: type[Struct], why: str) -> list[str]:
    return [f"`{name}` {why}" for name in group.__struct_fields__ if name in row]


def _has_repeats(options: Any) -> bool:
    if not isinstance(options, list):
        return False
    texts = [option.strip() for option in options if isinstance(option, str) and option.strip()]
    return len(set(texts)) < len(texts)
