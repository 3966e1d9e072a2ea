"""What a stored exercise has beyond its text and its rubric: its kind, its code, its tests.

A question that is answered in the learner's own words has none of these, and is stored as format
version 1 stored it. Every other field is found by its type, so that a new one can't be forgotten.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from tutor.core.exercise import KINDS, Exercise
from tutor.core.formats import schema

TEXTS = tuple(
    field.name
    for field in fields(Exercise)
    if field.type is str and field.name not in ("text", "kind")
)


def of(exercise: Exercise) -> dict[str, Any]:
    """Its kind and the fields that it uses, as JSON; empty for a plain question."""
    if exercise == Exercise(exercise.text, exercise.rubric):
        return {}
    details: dict[str, Any] = {"kind": exercise.kind}
    for name in (*TEXTS, "options"):
        if value := getattr(exercise, name):
            details[name] = value
    return details


def exercise_from(text: str, rubric: tuple[str, ...], details: Mapping[str, Any]) -> Exercise:
    """Raises `ValueError` with the cause. A field that a later version added is passed over."""
    if not details:
        return Exercise(text, rubric)
    kind = details.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"an exercise's kind should be one of {', '.join(KINDS)}")
    options = schema.checked(details.get("options", ()), tuple[str, ...])
    texts: dict[str, Any] = {name: schema.checked(details.get(name, ""), str) for name in TEXTS}
    return Exercise(text, rubric, kind, options, **texts)
