"""A source's sections gathered into units of a course."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tutor.core.course.syllabus_edits import MAX_TITLE, MAX_UNITS
from tutor.core.course.units import LEAST_UNITS, MOST_UNITS
from tutor.core.language.text import shorten
from tutor.core.material.sections import Section
from tutor.core.passage import is_stretch

LEAST_ASKABLE = 3  # sentences, for a part to be a unit of its own
DEPTHS = (1, 2, 3, 4)  # how many headings it may take to tell a unit from the others
UNIT_WORDS = 900  # a longer part is divided, if there is room
ASIDE_WORDS = 250  # a shorter section of a long part goes with the unit before it
_RECAP = re.compile(
    r"[\d.\s]*((section |chapter )?summary|key (concepts|equations|points)( and summary)?"
    r"|glossary|cheat ?sheet|highlights|conclusions?|recap|summing up.*)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Division:
    """A heading with all that is under it."""

    path: tuple[str, ...]  # the file, then the headings
    sections: tuple[Section, ...]

    @property
    def words(self) -> int:
        return sum(section.words for section in self.sections)

    @property
    def askable(self) -> int:
        return sum(section.askable for section in self.sections)

    def divided(self) -> list["Division"]:
        """Its own text, and each heading one level down. An only child is divided in its turn."""
        # Gathered by path, since a heading's own text may go on after a box with a title.
        under: dict[tuple[str, ...], list[Section]] = {}
        for section in self.sections:
            under.setdefault(_path(section)[: len(self.path) + 1], []).append(section)
        parts = [Division(path, tuple(sections)) for path, sections in under.items()]
        if len(parts) == 1 and parts[0].path != self.path:
            return parts[0].divided()
        return parts

    def named(self) -> "Division":
        """A whole file goes by the heading that covers it all, if one does."""
        tops = {_path(section)[:2] for section in self.sections}
        is_a_file = len(self.path) == 1
        if is_a_file and len(tops) == 1:
            return Division(tops.pop(), self.sections)
        return self


def teaches(section: Section) -> bool:
    """Whether it sets an idea out. A summary, a glossary or a skill's index only repeats them."""
    names = (PurePosixPath(section.file).stem, *section.trail)
    return section.file != "SKILL.md" and not any(map(_RECAP.match, names))


def units(sections: Sequence[Section]) -> list[tuple[str, Division]]:
    """Each unit with its title, in the source's order.

    The source is divided once. Then its longest part is divided, for as long as there is room.
    """
    askable = [section for section in sections if section.askable]
    taught = [section for section in askable if teaches(section)] or askable
    top_level = Division((), tuple(taught)).divided()
    parts = _fit_for_units(top_level) or top_level
    settled: set[Division] = set()
    while unsettled := [part for part in parts if part not in settled]:
        longest = max(unsettled, key=lambda part: part.words)
        pieces = _pieces(longest, units_so_far=len(parts))
        if pieces:
            place = parts.index(longest)
            parts[place : place + 1] = pieces
        else:
            settled.add(longest)
    return list(_titled(parts).items())


def _fit_for_units(parts: list[Division]) -> list[Division]:
    return [part.named() for part in parts if part.askable >= LEAST_ASKABLE]


def _pieces(part: Division, units_so_far: int) -> list[Division]:
    """The units to put in a part's place; none if it should stay whole."""
    is_long = part.words > UNIT_WORDS
    too_few = units_so_far < LEAST_UNITS
    if not is_long and not too_few:
        return []
    pieces = _fit_for_units(part.divided())
    if is_long:
        pieces[1:] = [piece for piece in pieces[1:] if piece.words >= ASIDE_WORDS]
    most = MAX_UNITS if too_few else MOST_UNITS
    has_room = units_so_far - 1 + len(pieces) <= most
    return pieces if len(pieces) > 1 and has_room else []


def _titled(parts: list[Division]) -> dict[str, Division]:
    """Each part under the shortest name that no other has."""
    uses = Counter((depth, _name(part.path, depth)) for part in parts for depth in DEPTHS)
    titled = {}
    for part in parts:
        unique = [depth for depth in DEPTHS if uses[depth, _name(part.path, depth)] == 1]
        titled[_name(part.path, min(unique, default=DEPTHS[-1]))] = part
    return titled


def sections_of(title: str, titles: Sequence[str], sections: Sequence[Section]) -> list[Section]:
    """The sections of the unit with this title, in a course whose units have these `titles`.

    A section belongs to the unit that is named after the nearest heading above it. But a short one
    that opens no unit stays with what came before it in its file.
    """
    by_name = {_key(other): other for other in titles}
    own = []
    unit_before, file_before = None, ""
    for section in sections:
        unit = _nearest_unit(section, by_name)
        parent = replace(section, trail=section.trail[:-1])
        opens_its_unit = _nearest_unit(parent, by_name) != unit
        is_aside = section.words < ASIDE_WORDS and not opens_its_unit
        if unit and unit_before and is_aside and section.file == file_before:
            unit = unit_before
        if unit == title:
            own.append(section)
        unit_before, file_before = unit, section.file
    return own


def _nearest_unit(section: Section, by_name: dict[str, str]) -> str | None:
    """The title of the unit named after the section's heading, or else the nearest above it."""
    path = _path(section)
    for end in range(len(path), 0, -1):
        for depth in reversed(DEPTHS):
            name = _name(path[:end], depth).casefold()
            if name in by_name:
                return by_name[name]
    return None


def _path(section: Section) -> tuple[str, ...]:
    return (section.file, *section.trail)


def _name(path: tuple[str, ...], depth: int) -> str:
    """The last `depth` of a path's folder, file and headings, as a title."""
    file, *headings = path
    *folders, _ = PurePosixPath(file).parts
    names = [PurePosixPath(file).stem, *headings]
    if folders:
        names.insert(0, "/".join(folders))
    return shorten(": ".join(names[-depth:]), MAX_TITLE)


def _key(title: str) -> str:
    """The name that a unit's title stands for.

    A part with no heading is titled by a model, with its label after that: "Tides (part 2)".
    """
    label = title.removesuffix(")").rpartition(" (")[2]
    if is_stretch(label.rpartition(": ")[2]):
        return label.casefold()
    return title.casefold()
