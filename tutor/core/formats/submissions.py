"""Answers to be graded that come from outside a sitting."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from tutor.core.errors import UsageError
from tutor.core.exercise import Exercise
from tutor.core.formats import schema
from tutor.core.formats.schema import Text
from tutor.core.grading import Submission
from tutor.core.language.sentences import sentences
from tutor.core.language.words import words

MAX_REFERENCE = 6000  # characters
MAX_CRITERIA = 12
MAX_POINTS = 3
LEAST_WORDS = 3  # of a point that can be judged by itself

_Reference = Annotated[str, Meta(max_length=MAX_REFERENCE)]


class _SubmittedLine(msgspec.Struct):
    """A number may stand for a text, as it does in a spreadsheet's export."""

    question: Annotated[Text | int | float, Meta(description="text that isn't blank")]
    answer: Annotated[str | int | float, Meta(description="text")]
    reference: Annotated[
        _Reference | int | float, Meta(description=f"text of up to {MAX_REFERENCE:,} characters")
    ] = ""
    rubric: Annotated[
        tuple[Text, ...],
        Meta(max_length=MAX_CRITERIA, description=f"a list of texts, at most {MAX_CRITERIA}"),
    ] = ()


def submission(record: Any) -> Submission:
    """From an object with `question`, `answer`, and `rubric`, `reference` or both."""
    if not isinstance(record, dict):
        raise UsageError("expected a JSON object")
    given = {key: value for key, value in record.items() if value is not None}
    if not given.get("rubric"):  # an empty cell is no rubric, however it was exported
        given.pop("rubric", None)
    try:
        line = schema.checked(given, _SubmittedLine)
    except ValueError as error:
        raise UsageError(str(error)) from None
    reference = str(line.reference)
    if not line.rubric and not reference.strip():
        raise UsageError("give `rubric` or `reference`")
    return Submission(Exercise(str(line.question), line.rubric), str(line.answer), reference)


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
