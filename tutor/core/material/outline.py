"""A source's sections gathered into units of a course, and into sittings of a study plan."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePosixPath

from tutor.core.course.syllabus_edits import MAX_TITLE, MAX_UNITS
from tutor.core.course.units import LEAST_UNITS, MOST_UNITS
from tutor.core.language.text import shorten
from tutor.core.material.sections import Section, is_stretch

LEAST_ASKABLE = 3  # sentences, for a part to be a unit of its own
DEPTHS = (1, 2, 3, 4)  # how many headings it may take to tell a unit from the others
UNIT_WORDS = 900
ASIDE_WORDS = 250  # a shorter section of a long part goes with the unit before it
_RECAP = re.compile(r"[\d.\s]*(summary|glossary|cheat ?sheet|highlights|conclusions?|recap)$", re.I)


@dataclass(frozen=True)
class Part:
    """A heading with all that is under it."""

    path: tuple[str, ...]  # the file, then the headings
    sections: tuple[Section, ...]

    @property
    def words(self) -> int:
        return sum(section.words for section in self.sections)

    @property
    def askable(self) -> int:
        return sum(section.askable for section in self.sections)

    def divided(self) -> list["Part"]:
        """Its own opening, then each heading one level down."""
        depth = len(self.path) + 1
        runs = groupby(self.sections, lambda section: _path(section)[:depth])
        parts = [Part(path, tuple(run)) for path, run in runs]
        only_child = len(parts) == 1 and parts[0].path != self.path
        return parts[0].divided() if only_child else parts

    def named(self) -> "Part":
        """Under the heading that covers it all, in place of a file's name."""
        depth = len(self.path) + 1
        paths = {_path(section)[:depth] for section in self.sections}
        return Part(paths.pop(), self.sections) if depth == 2 and len(paths) == 1 else self


def _path(section: Section) -> tuple[str, ...]:
    return (section.file, *section.trail)


def _name(path: tuple[str, ...], depth: int = 1) -> str:
    *folders, file = PurePosixPath(path[0]).parts
    names = ("/".join(folders), PurePosixPath(file).stem, *path[1:])[not folders :]
    return shorten(": ".join(names[-depth:]), MAX_TITLE)


def teaches(section: Section) -> bool:
    """Whether it sets an idea out. A summary, a glossary or a skill's index only repeats them."""
    names = (PurePosixPath(section.file).stem, *section.trail)
    return section.file != "SKILL.md" and not any(map(_RECAP.match, names))


def units(sections: Sequence[Section]) -> list[tuple[str, Part]]:
    """In the source's order. The longest part is divided for as long as there is room."""
    taught = [section for section in sections if section.askable]
    taught = list(filter(teaches, taught)) or taught

    def sound(parts: list[Part]) -> list[Part]:
        return [part.named() for part in parts if part.askable >= LEAST_ASKABLE]

    whole = Part((), tuple(taught)).divided()
    parts = sound(whole) or whole
    settled: set[Part] = set()
    while open_parts := [part for part in parts if part not in settled]:
        longest = max(open_parts, key=lambda part: part.words)
        pieces = sound(longest.divided())
        if longest.words > UNIT_WORDS:
            pieces[1:] = [piece for piece in pieces[1:] if piece.words >= ASIDE_WORDS]
        wanted = len(parts) < LEAST_UNITS or longest.words > UNIT_WORDS
        room = MOST_UNITS if len(parts) >= LEAST_UNITS else MAX_UNITS
        if wanted and 1 < len(pieces) <= room - len(parts) + 1:
            at = parts.index(longest)
            parts[at : at + 1] = pieces
        else:
            settled.add(longest)
    uses = Counter((depth, _name(part.path, depth)) for part in parts for depth in DEPTHS)

    def title(part: Part) -> str:
        unique = (depth for depth in DEPTHS if uses[depth, _name(part.path, depth)] == 1)
        return _name(part.path, next(unique, DEPTHS[-1]))

    return list({title(part): part for part in parts}.items())


def sections_of(title: str, titles: Sequence[str], sections: Sequence[Section]) -> list[Section]:
    """A section belongs to the unit that is named after the nearest heading above it."""
    by_name = {_key(other): other for other in titles}

    def owner(section: Section) -> str | None:
        path = _path(section)
        names = (
            _name(path[:end], depth) for end in range(len(path), 0, -1) for depth in DEPTHS[::-1]
        )
        return next((by_name[n.casefold()] for n in names if n.casefold() in by_name), None)

    own: list[Section] = []
    before: tuple[str | None, str] = (None, "")
    for section in sections:
        unit = owner(section)
        opens = section.trail[-1:] and owner(replace(section, trail=section.trail[:-1])) != unit
        if not opens and section.words < ASIDE_WORDS and before[1] == section.file and unit:
            unit = before[0] or unit
        before = (unit, section.file)
        own += [section] if unit == title else []
    return own


def _key(title: str) -> str:
    """A part with no heading is titled by a model, with its label after that in brackets."""
    label = title.removesuffix(")").rpartition(" (")[2]
    return (label if is_stretch(label.rpartition(": ")[2]) else title).casefold()
