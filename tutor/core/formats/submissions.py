"""Answers to be graded that come from outside a sitting."""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from tutor.core.errors import UsageError
from tutor.core.exercise import EXPRESSION, FORMS, NUMBER, PREDICT, PROGRAM, Exercise
from tutor.core.formats import schema
from tutor.core.formats.schema import Text
from tutor.core.grading import Submission
from tutor.core.language.sentences import sentences
from tutor.core.language.words import words

MAX_REFERENCE = 6000  # characters
MAX_CODE = 100_000  # characters
MAX_CRITERIA = 12
MAX_POINTS = 3
LEAST_WORDS = 3  # of a point that can be judged by itself

KINDS_IN_A_LINE = (NUMBER, EXPRESSION, PREDICT, PROGRAM)

T = TypeVar("T")
_Reference = Annotated[str, Meta(max_length=MAX_REFERENCE)]
_Answer = Annotated[str | int | float, Meta(description="text")]
_Code = Annotated[
    str,
    Meta(pattern=r"\S", max_length=MAX_CODE, description=f"code of up to {MAX_CODE:,} characters"),
]


class _SubmittedLine(msgspec.Struct):
    """A number may stand for a text, as it does in a spreadsheet's export."""

    question: Annotated[Text | int | float, Meta(description="text that isn't blank")]
    answer: _Answer
    reference: Annotated[
        _Reference | int | float, Meta(description=f"text of up to {MAX_REFERENCE:,} characters")
    ] = ""
    rubric: Annotated[
        tuple[Text, ...],
        Meta(max_length=MAX_CRITERIA, description=f"a list of texts, at most {MAX_CRITERIA}"),
    ] = ()


class _MathsLine(msgspec.Struct):
    answer: _Answer
    reference: Annotated[
        _Reference | int | float, Meta(description="a number or a formula, such as 3/8")
    ]
    question: _Answer = ""
    tolerance: Annotated[str | int | float, Meta(description="a number, or a share such as 2%")] = (
        ""
    )
    form: Annotated[str, Meta(description="text")] = ""


class _PredictLine(msgspec.Struct):
    answer: _Answer
    language: Text
    code: _Code
    question: _Answer = ""


class _ProgramLine(msgspec.Struct):
    answer: _Answer
    language: Text
    tests: _Code
    code: Annotated[str, Meta(max_length=MAX_CODE)] = ""  # that the learner started from
    question: _Answer = ""


def submission(record: Any) -> Submission:
    """From an object with `answer`, and a `kind` with its fields or else a question and a key."""
    if not isinstance(record, dict):
        raise UsageError("expected a JSON object")
    given = {key: value for key, value in record.items() if value is not None}
    if not given.get("rubric"):  # an empty cell is no rubric, however it was exported
        given.pop("rubric", None)
    if _is_of_a_kind(given):
        return _of_a_kind(given)
    line = _checked(given, _SubmittedLine)
    reference = str(line.reference)
    if not line.rubric and not reference.strip():
        raise UsageError("give `rubric` or `reference`")
    return Submission(Exercise(str(line.question), line.rubric), str(line.answer), reference)


def _is_of_a_kind(given: dict[str, Any]) -> bool:
    """A line that is whole without its `kind` may be using that field for its own purposes."""
    kind = given.get("kind", "")
    if kind == "" or "rubric" in given:
        return False
    return kind in KINDS_IN_A_LINE or not {"question", "reference"} <= given.keys()


def _of_a_kind(given: dict[str, Any]) -> Submission:
    kind = given["kind"]
    if kind not in KINDS_IN_A_LINE:
        raise UsageError(f"`kind` should be one of {', '.join(KINDS_IN_A_LINE)}, or be left out")
    given = {key: value for key, value in given.items() if value != "" or key == "answer"}

    if kind == PREDICT:
        traced = _checked(given, _PredictLine)
        key = ("Says what the program does",)
        exercise = Exercise(
            str(traced.question), key, kind, language=traced.language, code=traced.code
        )
        return Submission(exercise, str(traced.answer))
    if kind == PROGRAM:
        written = _checked(given, _ProgramLine)
        exercise = Exercise(
            str(written.question),
            ("Passes the tests",),
            kind,
            language=written.language,
            code=written.code,
            tests=written.tests,
        )
        return Submission(exercise, str(written.answer))

    worked = _checked(given, _MathsLine)
    if worked.form not in ("", *FORMS):
        raise UsageError(f"`form` should be one of {', '.join(FORMS)}")
    exercise = Exercise(
        str(worked.question),
        (str(worked.reference),),
        kind,
        tolerance=str(worked.tolerance),
        form=worked.form,
    )
    return Submission(exercise, str(worked.answer))


def _checked(given: dict[str, Any], shape: type[T]) -> T:
    try:
        return schema.checked(given, shape)
    except ValueError as error:
        raise UsageError(str(error)) from None


def points_of(reference: str) -> tuple[str, ...]:
    """A reference's sentences. A bare "Yes." joins the next, and a long text is grouped."""
    points: list[str] = []
    for sentence in sentences(reference):
        if points and (_is_slight(points[-1]) or points[-1].endswith(":")):
            points[-1] += f" {sentence}"
        else:
            points.append(sentence)
    if len(points) > 1 and _is_slight(points[-1]):  # it has no next to join
        _join(points, len(points) - 2)
    while len(points) > MAX_POINTS:
        shortest_pair = min(range(len(points) - 1), key=lambda at: len(points[at] + points[at + 1]))
        _join(points, shortest_pair)
    return tuple(points)


def _is_slight(point: str) -> bool:
    return len(words(point)) < LEAST_WORDS


def _join(points: list[str], at: int) -> None:
    """Make one of the point at this index and the next."""
    points[at : at + 2] = [f"{points[at]} {points[at + 1]}"]
