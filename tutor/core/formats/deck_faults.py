"""The shape of a deck's file, and all that is wrong with one.

Fields that aren't named here are allowed, since other tools read and write the same files.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from tutor.core.formats import schema
from tutor.core.formats.decks import ALL, DUE, QUIZ, TYPES
from tutor.core.formats.schema import Fault
from tutor.core.language.text import shorten

# Decks are written by hand, where a number without its quotes is the usual slip.
_Text = Annotated[str, Meta(pattern=r"\S", description="text in quotes, and not blank")]
_OptionalText = Annotated[str | None, Meta(description="text in quotes")]


class _DeckShape(Struct):
    id: _Text
    course: _Text
    name: _Text
    cards: Annotated[list[Any], Meta(min_length=1, description="a list of at least one card")]
    description: _OptionalText = None


class _CardShape(Struct, kw_only=True):
    id: _Text
    type: Annotated[
        Literal["vocab", "quiz", "concept", "tip"], Meta(description=f"one of {', '.join(TYPES)}")
    ]
    prompt: _Text
    explanation: _Text
    hint: _OptionalText = None
    tags: Annotated[list[str] | None, Meta(description="a list of texts")] = None


class _RecallShape(_CardShape):
    answer: _Text


class _QuizShape(_CardShape):
    choices: Annotated[list[_Text], Meta(min_length=2, max_length=6, description="2 to 6 texts")]


def faults(deck: Any) -> Iterator[Fault]:
    """Every fault of a parsed file, so that its owner can mend them all at once."""
    if not isinstance(deck, dict):
        yield Fault((), "a deck is an object with `id`, `course`, `name` and `cards`")
        return
    yield from _misfits(deck, _DeckShape)
    if str(deck.get("course")).strip().casefold() in (ALL, DUE):
        yield Fault(("course",), f"`{ALL}` and `{DUE}` are reserved; name the course otherwise")
    if isinstance(deck.get("cards"), list):
        yield from _faults_of_cards(deck["cards"])


def _faults_of_cards(cards: list[Any]) -> Iterator[Fault]:
    first_with_id: dict[str, int] = {}
    for index, card in enumerate(cards):
        if not isinstance(card, dict):
            yield Fault(("cards", index), f"card {index + 1} should be an object")
            continue
        found = _card_faults(card)
        card_id = _id_of(card)
        if card_id in first_with_id:
            found.append(Fault(("id",), f"card {first_with_id[card_id] + 1} has that id already"))
        elif card_id:
            first_with_id[card_id] = index
        for place, cause in found:
            label = f" ({shorten(card_id, 40)})" if card_id else ""
            yield Fault(("cards", index, *place), f"card {index + 1}{label}: {cause}")


def _id_of(card: dict[str, Any]) -> str:
    """Empty if the card has no usable id."""
    card_id = card.get("id")
    if isinstance(card_id, str) and card_id.strip():
        return card_id
    return ""


def _card_faults(card: dict[str, Any]) -> list[Fault]:
    """What the answer should be depends on the card's type, so without one it isn't checked."""
    card_type = card.get("type")
    if card_type == QUIZ:
        return _quiz_faults(card)
    if isinstance(card_type, str) and card_type in TYPES:
        return _misfits(card, _RecallShape)
    return _misfits(card, _CardShape)


def _quiz_faults(card: dict[str, Any]) -> list[Fault]:
    found = _misfits(card, _QuizShape)
    if any(fault.place == ("choices",) for fault in found):
        return found
    answer, last = card.get("answer"), len(card["choices"]) - 1
    if type(answer) is not int or not 0 <= answer <= last:  # `isinstance` lets `true` through
        found.append(
            Fault(("answer",), f"`answer` should be the right choice's index, 0 to {last}")
        )
    return found


def _misfits(value: dict[str, Any], shape: type[Struct]) -> list[Fault]:
    """Every card is checked at every draw, so only a bad one is gone through field by field."""
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return schema.faults(value, shape)
    return []
