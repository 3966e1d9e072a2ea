"""Deck files: the bundled ones, and the learner's own beside them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tutor.core.formats import deck_faults
from tutor.core.formats.decks import Deck
from tutor.core.formats.json_place import line_of
from tutor.core.formats.schema import Fault
from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.settings import Settings

BUNDLED = Path(__file__).parents[1] / "courses"
MOST_FAULTS = 50  # listed for one file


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
        sentences = []
        for first, *more in self.problems.values():
            ending = "; `tutor check` lists more." if more else "."
            sentences.append(f"{first.rstrip('.')}. That deck is skipped{ending}")
        return sentences


class _DeckFile(NamedTuple):
    path: Path
    text: str  # kept so that a clash with another file can be given its line
    deck: Deck


def files_in(folder: Path) -> list[Path]:
    """Each JSON file below a folder, once, however it is linked. Hidden ones are left out."""
    found, visited = [], set()
    for root, folders, names in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(root))
        # The walk enters only the folders that stay in this list.
        folders[:] = [
            name for name in _shown(folders) if os.path.realpath(Path(root, name)) not in visited
        ]
        found += [Path(root, name) for name in _shown(names) if name.casefold().endswith(".json")]
    return found


def _shown(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def shelves(settings: Settings) -> list[list[Path]]:
    """The bundled decks' files, then the learner's."""
    own = [path for path in files_in(settings.courses_dir) if path != settings.state_file]
    return [files_in(BUNDLED), own]


def load(shelved: Iterable[Sequence[Path]]) -> Catalogue:
    """A deck replaces one of its id from an earlier shelf. Any other clash of ids is a fault."""
    catalogue = Catalogue()
    for shelf in shelved:
        _shelve(catalogue, _read_shelf(shelf, catalogue.problems))
    return catalogue


def _read_shelf(paths: Sequence[Path], problems: dict[Path, list[str]]) -> dict[str, _DeckFile]:
    """The sound files by deck id. What is wrong with each of the others goes into `problems`."""
    shelf: dict[str, _DeckFile] = {}
    for path in paths:
        try:
            text = _text(path, files.read(path))
            deck = Deck.from_json(_valid(path, text))
        except DeckError as error:
            problems[path] = error.problems
            continue
        except StoreError as error:
            problems[path] = [str(error)]
            continue
        if deck.id in shelf:
            cause = f"{shelf[deck.id].path} has the deck id `{deck.id}` already"
            problems[path] = _located(path, text, [Fault(("id",), cause)])
        else:
            shelf[deck.id] = _DeckFile(path, text, deck)
    return shelf


def _shelve(catalogue: Catalogue, shelf: dict[str, _DeckFile]) -> None:
    """Add a shelf's decks, but for any that reuses a card's id: progress is kept by that id."""
    staying = (deck for deck in catalogue.decks.values() if deck.id not in shelf)
    owners = {card.id: deck.id for deck in staying for card in deck.cards}
    for path, text, deck in shelf.values():
        if clashes := list(_clashes(deck, owners)):
            catalogue.problems[path] = _located(path, text, clashes)
        else:
            catalogue.decks[deck.id] = deck
            catalogue.paths[deck.id] = path
        # This is the new deck, or else the one that it failed to replace.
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


def _if_there(path: Path, text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    return _valid(path, _text(path, text))


def _located(path: Path, text: str, faults: Iterable[Fault]) -> list[str]:
    """Each fault as `file:line: cause`."""
    rest = iter(faults)
    found = [
        f"{path}:{line_of(text, place)}: {cause}" for place, cause in islice(rest, MOST_FAULTS)
    ]
    if more := sum(1 for _ in rest):
        found.append(f"{path}: and {more} more")
    return found


def read(path: Path) -> dict[str, Any] | None:
    """A valid deck as it is written; None if there is no such file."""
    return _if_there(path, files.read(path))


def update(path: Path, change: Callable[[dict[str, Any] | None], dict[str, Any]]) -> None:
    """Change a deck as it now stands. One that has faults is left as it is."""

    def changed(text: str | None) -> str:
        deck = change(_if_there(path, text))
        return orjson.dumps(deck, option=orjson.OPT_INDENT_2).decode() + "\n"

    files.update(path, path.with_name(f".{path.name}.lock"), changed)
