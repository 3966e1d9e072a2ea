"""What is wrong with a deck, and on which line of its file."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tutor.core.formats.decks import ALL, DUE, QUIZ, TYPES
from tutor.core.language.text import shorten

LEAST_CHOICES, MOST_CHOICES = 2, 6
Place = tuple[str | int, ...]  # the keys and indexes that lead to a value
_GAP = re.compile(r"[\s,:]*")


class Fault(NamedTuple):
    place: Place
    cause: str


def faults(deck: Any) -> Iterator[Fault]:
    if not isinstance(deck, dict):
        yield Fault((), "a deck is an object with `id`, `course`, `name` and `cards`")
        return
    for key, cause in _texts(deck, ("id", "course", "name"), optional="description"):
        yield Fault((key,), cause)
    if str(deck.get("course")).strip().casefold() in (ALL, DUE):
        yield Fault(("course",), f"`{ALL}` and `{DUE}` are reserved; name the course otherwise")
    if not isinstance(cards := deck.get("cards"), list) or not cards:
        yield Fault(("cards",), "`cards` should be a list of at least one card")
        return
    numbers: dict[str, int] = {}
    for index, card in enumerate(cards):
        if not isinstance(card, dict):
            yield Fault(("cards", index), f"card {index + 1} should be an object")
            continue
        causes, name = list(_card_faults(card)), f"card {index + 1}"
        if _is_text(card.get("id")):
            name += f" ({shorten(card['id'], 40)})"
            if (first := numbers.setdefault(card["id"], index)) != index:
                causes.append(("id", f"card {first + 1} has that id already"))
        yield from (Fault(("cards", index, key), f"{name}: {cause}") for key, cause in causes)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _texts(
    owner: Mapping[str, Any], needed: tuple[str, ...], optional: str
) -> Iterator[tuple[str, str]]:
    for key in needed:
        if key not in owner:
            yield key, f"`{key}` is missing"
        elif not _is_text(owner[key]):
            yield key, f"`{key}` should be text in quotes, and not blank"
    if not isinstance(owner.get(optional), str | None):
        yield optional, f"`{optional}` should be text in quotes"


def _card_faults(card: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield from _texts(card, ("id", "prompt", "explanation"), optional="hint")
    tags = card.get("tags")
    if tags is not None and not (isinstance(tags, list) and all(isinstance(t, str) for t in tags)):
        yield "tags", "`tags` should be a list of texts"
    if card.get("type") not in tuple(TYPES):
        yield "type", f"`type` should be one of {', '.join(TYPES)}"
    elif card["type"] == QUIZ:
        yield from _quiz_faults(card.get("choices"), card.get("answer"))
    elif not _is_text(card.get("answer")):
        yield "answer", "`answer` should be text in quotes, and not blank"


def _quiz_faults(choices: Any, answer: Any) -> Iterator[tuple[str, str]]:
    listed = isinstance(choices, list) and all(map(_is_text, choices))
    if not listed or not LEAST_CHOICES <= len(choices) <= MOST_CHOICES:
        yield "choices", f"a quiz needs `choices`: {LEAST_CHOICES} to {MOST_CHOICES} texts"
    elif type(answer) is not int or not 0 <= answer < len(choices):
        yield "answer", f"`answer` should be the right choice's index, 0 to {len(choices) - 1}"


def line_of(text: str, place: Place) -> int:
    """The line of a value in valid JSON; if it is missing, that of whatever should hold it."""
    at = _after_gap(text, 0)
    for step in place:
        if (inner := next((n for key, n in _members(text, at) if key == step), None)) is None:
            break
        at = inner
    return len(re.findall(r"\r\n|\r|\n", text[:at])) + 1


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _members(text: str, start: int) -> Iterator[tuple[str | int, int]]:
    """Each key or index of the object or list at `start`, and where its value begins."""
    decode, at, index = json.JSONDecoder().raw_decode, _after_gap(text, start + 1), 0
    while text[start] in "{[" and text[at] not in "}]":
        key: str | int = index
        if text[start] == "{":
            key, end = decode(text, at)
            at = _after_gap(text, end)
        yield key, at
        at, index = _after_gap(text, decode(text, at)[1]), index + 1
