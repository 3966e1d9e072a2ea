"""The lines of a log that hold an exercise's kind, code and key, under its question.

    ask: What does this program print? · unit: Moves
    exercise: predict
    language: rust
    code:
    ```rust
    fn main() { println!("{}", 2 + 3); }
    ```
    key: 5

They take the place of `rubric:`, whose one line can't hold a program.
"""

import re
from collections.abc import Sequence
from typing import Any

from tutor.core.exercise import PROGRAM, Exercise
from tutor.core.formats import exercise_details
from tutor.core.formats.log import verbatim
from tutor.core.formats.log.document import MarkdownFile

KIND, KEY, OPTION = "exercise", "key", "option"
OPENING = re.compile(rf"\s+{KIND}:\s*\w+\s*")
_LABEL = re.compile(rf"\s+({'|'.join((KIND, KEY, OPTION, *exercise_details.TEXTS))}):")
_SOURCE_CODE = ("code", "tests")


def label_of(line: str) -> str:
    """Empty unless it could be one of these lines."""
    found = _LABEL.match(line)
    return found[1] if found else ""


def write(exercise: Exercise) -> list[str]:
    """Not yet indented. A plain question has none."""
    details = exercise_details.of(exercise)
    if not details:
        return []
    lines = [f"{KIND}: {exercise.kind}"]
    for name in exercise_details.TEXTS:
        if name in details and name in _SOURCE_CODE:
            lines += verbatim.write_block(name, details[name], exercise.language)
        elif name in details:
            lines += verbatim.write(name, details[name])
    for option in exercise.options:
        lines += verbatim.write(OPTION, option)
    for key in exercise.rubric:
        if exercise.kind == PROGRAM:
            lines += verbatim.write_block(KEY, key, exercise.language)
        else:
            lines += verbatim.write(KEY, key)
    return lines


def read(document: MarkdownFile, text: str, labelled: Sequence[int]) -> Exercise:
    """The exercise whose labels are on these lines. Raises `ValueError` with the cause."""
    details: dict[str, Any] = {}
    lists: dict[str, list[str]] = {KEY: [], OPTION: []}
    for n in labelled:
        label = label_of(document.lines[n])
        try:
            value = verbatim.read(document, n)
        except ValueError:
            raise ValueError(f"`{label}:` opens a quotation that is no JSON string") from None
        if label in lists:
            lists[label].append(value)
        else:
            details[label] = value
    if not text or not lists[KEY]:
        raise ValueError("an exercise needs a question and a `key:`")
    details |= {"kind": details.get(KIND, "").casefold(), "options": lists[OPTION]}
    return exercise_details.exercise_from(text, tuple(lists[KEY]), details)
