"""Answers to be graded that come from outside a sitting."""

from typing import Any

from tutor.core.errors import UsageError
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission
from tutor.core.language.text import sentences, words

MAX_REFERENCE = 6000  # characters
MAX_CRITERIA = 12
MAX_POINTS = 3


def points_of(reference: str) -> tuple[str, ...]:
    """A reference's sentences. A bare "Yes." joins the next, and a long text is grouped."""
    parts: list[str] = []
    for sentence in sentences(reference):
        if parts and (len(words(parts[-1])) < 3 or parts[-1].endswith(":")):
            parts[-1] += f" {sentence}"
        else:
            parts.append(sentence)
    while len(parts) > MAX_POINTS or (parts[1:] and len(words(parts[-1])) < 3):
        short_last = len(words(parts[-1])) < 3
        pairs = range(len(parts) - 1)
        at = pairs[-1] if short_last else min(pairs, key=lambda i: len(parts[i] + parts[i + 1]))
        parts[at : at + 2] = [" ".join(parts[at : at + 2])]
    return tuple(parts)


def submission(record: Any) -> Submission:
    """From an object with `question`, `answer`, and `rubric`, `reference` or both."""
    if not isinstance(record, dict):
        raise UsageError("expected a JSON object")
    question, answer = _text(record, "question"), _text(record, "answer")
    reference = _text(record, "reference") if record.get("reference") is not None else ""
    rubric = record.get("rubric") or []
    if not isinstance(rubric, list) or not all(isinstance(c, str) and c.strip() for c in rubric):
        raise UsageError("`rubric` should be a list of texts")
    if len(rubric) > MAX_CRITERIA or len(reference) > MAX_REFERENCE:
        raise UsageError(
            f"a rubric can have {MAX_CRITERIA} criteria, and a reference 6,000 characters"
        )
    if not question.strip():
        raise UsageError("`question` is empty")
    if not rubric and not reference.strip():
        raise UsageError("give `rubric` or `reference`")
    return Submission(Exercise(question, tuple(rubric)), answer, reference)


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UsageError(f"`{key}` is missing" if value is None else f"`{key}` should be text")
    return str(value)
