"""Commands that change a list of unit titles."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tutor.core.errors import UsageError
from tutor.core.language.text import one_line

MAX_UNITS = 40
MAX_TITLE = 200
HELP = "`move 4 to 2`, `swap 2 3`, `cut 5`, `add TITLE [after 3]`, `reword 3 TITLE`, `undo`"
_UNIT = r"(?:units? |#)?(\d{1,4})"
_MOVE = rf"move {_UNIT} (?:(before|after) |to )?{_UNIT}"
_SWAP = rf"swap {_UNIT},? (?:and |with )?{_UNIT}"
_CUT = r"(?:cut|drop|remove|delete) (?:units? )?(\d(?:[\d, -]|and)*)"
_REWORD = rf"(?:reword|rename) {_UNIT}(?::| to| as)? (.+?)"
_ADD = rf"add:? (?:a unit (?:on|about) )?(.+?)(?: (after|before|at) {_UNIT})?"
# "Add something on tides" names no title, so it is left to the planner.
_NO_TITLE = re.compile(r"(something|some|more|a few|another|\w+ (more )?units)\b", re.I)
_QUOTES = '"“”'


class DropSource(NamedTuple):
    number: int  # as the sources were listed


class AddSource(NamedTuple):
    address: str


SourceEdit = DropSource | AddSource


def source_edit(command: str) -> SourceEdit | None:
    """None if it isn't one. "add source control" adds a unit, since it names no file or site."""
    text = one_line(command).removeprefix("/")
    if found := re.fullmatch(r"(?:drop|cut|remove|delete) source (\d{1,3})\.?", text, re.I):
        return DropSource(int(found[1]))
    found = re.fullmatch(r"add source:? (.*(?:[/\\]|\.\w).*)", text, re.I)
    return AddSource(found[1].strip(_QUOTES)) if found else None


def is_undo(command: str) -> bool:
    return command.strip().casefold().removeprefix("/") == "undo"


def renaming(before: Sequence[str], after: Sequence[str]) -> tuple[str, str] | None:
    """The old title and the new, if the two lists differ in just one."""
    if len(before) != len(after):
        return None
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return changed[0] if len(changed) == 1 else None


def edited(titles: Sequence[str], command: str) -> list[str] | None:
    """The titles after a command; None if it isn't one, and so is a wish in plain words."""
    text = one_line(command).removeprefix("/")
    for pattern, edit in _EDITS:
        if found := re.fullmatch(pattern + r"\.?", text, re.I):
            result = edit(list(titles), *found.groups(default=""))
            return None if result is None else checked(result)
    return None


def _move(titles: list[str], number: str, side: str, to: str) -> list[str]:
    source, target = _index(titles, number), _index(titles, to)
    if side and source != target:
        if side.casefold() == "after":
            target += 1
        if source < target:
            target -= 1  # taking the unit out shifts the later ones up
    titles.insert(target, titles.pop(source))
    return titles


def _swap(titles: list[str], one: str, other: str) -> list[str]:
    first, second = _index(titles, one), _index(titles, other)
    titles[first], titles[second] = titles[second], titles[first]
    return titles


def _cut(titles: list[str], numbers: str) -> list[str]:
    """`numbers` may hold ranges, as in `2, 4-6`."""
    gone: set[int] = set()
    for low, high in re.findall(r"(\d{1,4})(?: ?- ?(\d{1,4}))?", numbers):
        gone.update(range(_index(titles, low), _index(titles, high or low) + 1))
    return [title for index, title in enumerate(titles) if index not in gone]


def _reword(titles: list[str], number: str, title: str) -> list[str]:
    titles[_index(titles, number)] = title.strip(_QUOTES)
    return titles


def _add(titles: list[str], title: str, side: str, number: str) -> list[str] | None:
    if _NO_TITLE.match(title):
        return None
    at = _index(titles, number) if number else len(titles)
    if side.casefold() == "after":
        at += 1
    titles.insert(at, title.strip(_QUOTES))
    return titles


# Each edit is given the titles, and then its pattern's groups.
_EDITS: tuple[tuple[str, Callable[..., list[str] | None]], ...] = (
    (_MOVE, _move),
    (_SWAP, _swap),
    (_CUT, _cut),
    (_REWORD, _reword),
    (_ADD, _add),
)


def _index(titles: list[str], number: str) -> int:
    if not 1 <= int(number) <= len(titles):
        raise UsageError(f"There is no unit {number}: the list goes from 1 to {len(titles)}.")
    return int(number) - 1


def checked(titles: list[str]) -> list[str]:
    """The titles, if they can be a syllabus. Raises `UsageError`, which says why not."""
    if not 1 <= len(titles) <= MAX_UNITS:
        raise UsageError(f"A syllabus has 1 to {MAX_UNITS} units.")
    if not all(0 < len(title.strip()) <= MAX_TITLE for title in titles):
        raise UsageError(f"A unit's title has 1 to {MAX_TITLE} characters.")
    if len({title.casefold() for title in titles}) < len(titles):
        raise UsageError("Two units would have the same title.")
    return titles
