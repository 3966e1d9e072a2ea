"""The line on which a value stands in a JSON text. Parsers give one only for a syntax error."""

import json
import re
from collections.abc import Iterator

from tutor.core.formats.schema import Place

_GAP = re.compile(r"[\s,:]*")  # whatever lies between two values
_LINE_END = re.compile(r"\r\n|\r|\n")


def line_of(text: str, place: Place) -> int:
    """The line of a value in valid JSON; if it is missing, that of whatever should hold it."""
    at = _after_gap(text, 0)
    for step in place:
        starts = (start for key, start in _members(text, at) if key == step)
        inner = next(starts, None)
        if inner is None:
            break
        at = inner
    return len(_LINE_END.findall(text, 0, at)) + 1


def _members(text: str, start: int) -> Iterator[tuple[str | int, int]]:
    """Each key or index of the object or list at `start`, and where its value begins."""
    if text[start] not in "{[":
        return
    decode = json.JSONDecoder().raw_decode
    at = _after_gap(text, start + 1)
    index = 0
    while text[at] not in "}]":
        key: str | int = index
        if text[start] == "{":
            key, end = decode(text, at)
            at = _after_gap(text, end)
        yield key, at
        _, end = decode(text, at)
        at = _after_gap(text, end)
        index += 1


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
