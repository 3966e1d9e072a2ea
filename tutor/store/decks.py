"""Deck files: the bundled ones, and the learner's own beside them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from tutor.core.formats import deck_faults
from tutor.core.formats.deck_faults import Fault
from tutor.core.formats.decks import Deck
from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.settings import Settings

BUNDLED = Path(__file__).parents[1] / "courses"
MOST_FAULTS = 50


class DeckError(StoreError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__(problems[0])
        self.problems = problems


@dataclass
class Catalogue:
    decks: dict[str, Deck] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)  # by deck id
    problems: dict[Path, list[str]] = field(default_factory=dict)  # as `file:line: cause`

    @property
    def skipped(self) -> list[str]:
        """A sentence for each file that is left out."""
        return [
            f"{first.rstrip('.')}. That deck is skipped"
            + ("; `tutor check` lists more." if more else ".")
            for first, *more in self.problems.values()
        ]


def files_in(folder: Path) -> list[Path]:
    """Each JSON file below a folder, once, however it is linked. Hidden ones are left out."""
    found, visited = [], set()
    for root, folders, names in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(root))
        shown = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in shown if os.path.realpath(Path(root, name)) not in visited]
        named = (name for name in sorted(names) if name.casefold().endswith(".json"))
        found += [Path(root, name) for name in named if not name.startswith(".")]
    return found


def shelves(settings: Settings) -> list[list[Path]]:
    """The bundled decks' files, then the learner's."""
    own = [path for path in files_in(settings.courses_dir) if path != settings.state_file]
    return [files_in(BUNDLED), own]


def load(shelved: Iterable[Sequence[Path]]) -> Catalogue:
    """A deck replaces one of its id from an earlier shelf. Any other clash of ids is a fault."""
    catalogue = Catalogue()
    for shelf in shelved:
        read: dict[str, tuple[Path, str, Deck]] = {}
        for path in shelf:
            try:
                text = _text(path, files.read(path))
                deck = Deck.from_json(_valid(path, text))
                if deck.id in read:
                    cause = f"{read[deck.id][0]} has the deck id `{deck.id}` already"
                    raise DeckError(_located(path, text, [Fault(("id",), cause)]))
                read[deck.id] = path, text, deck
            except StoreError as error:
                listed = error.problems if isinstance(error, DeckError) else [str(error)]
                catalogue.problems[path] = listed
        _shelve(catalogue, read)
    return catalogue


def _shelve(catalogue: Catalogue, read: dict[str, tuple[Path, str, Deck]]) -> None:
    staying = (deck for deck in catalogue.decks.values() if deck.id not in read)
    owners = {card.id: deck.id for deck in staying for card in deck.cards}
    for path, text, deck in read.values():
        if clashes := list(_clashes(deck, owners)):
            catalogue.problems[path] = _located(path, text, clashes)
        else:
            catalogue.decks[deck.id], catalogue.paths[deck.id] = deck, path
        if kept := catalogue.decks.get(deck.id):
            owners.update((card.id, kept.id) for card in kept.cards)


def _clashes(deck: Deck, owners: dict[str, str]) -> Iterator[Fault]:
    for index, card in enumerate(deck.cards):
        if card.id in owners:
            cause = f"card {index + 1}: the deck `{owners[card.id]}` has the id `{card.id}` already"
            yield Fault(("cards", index, "id"), cause)


def _text(path: Path, text: str | None) -> str:
    if text is None:
        raise StoreError(f"{path}: no such file")
    return text.removeprefix("\ufeff")


def _valid(path: Path, text: str) -> dict[str, Any]:
    try:
        deck: dict[str, Any] = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg} at column {error.colno}"
        raise DeckError([f"{path}:{error.lineno}: {cause}"]) from None
    if problems := _located(path, text, deck_faults.faults(deck)):
        raise DeckError(problems)
    return deck


def _located(path: Path, text: str, faults: Iterable[Fault]) -> list[str]:
    rest = iter(faults)
    found = [
        f"{path}:{deck_faults.line_of(text, place)}: {cause}"
        for place, cause in islice(rest, MOST_FAULTS)
    ]
    more = sum(1 for _ in rest)
    return found + ([f"{path}: and {more} more"] if more else [])


def read(path: Path) -> dict[str, Any] | None:
    """A valid deck as it is written; None if there is no such file."""
    text = files.read(path)
    return None if text is None else _valid(path, _text(path, text))


def update(path: Path, change: Callable[[dict[str, Any] | None], dict[str, Any]]) -> None:
    """Change a deck as it now stands. One that has faults is left as it is."""

    def changed(text: str | None) -> str:
        deck = change(None if text is None else _valid(path, _text(path, text)))
        return orjson.dumps(deck, option=orjson.OPT_INDENT_2).decode() + "\n"

    files.update(path, path.with_name(f".{path.name}.lock"), changed)
