"""The units that a topic's sources could give: each one sitting's worth, under its own heading."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from pathlib import PurePosixPath
from string import capwords

from tutor.core.course.syllabus_edits import MAX_TITLE
from tutor.core.course.units import LEAST_UNITS
from tutor.core.language import askable, signposts
from tutor.core.language.text import shorten
from tutor.core.language.words import stems
from tutor.core.material.outline import teaches
from tutor.core.material.sections import Section
from tutor.core.passage import is_stretch

# Each unit's title, with the names of its sections. Units stand in the sources' order.
Outline = dict[str, tuple[str, ...]]

# In words: the least for a unit, and the most that a heading keeps together with those under it.
# Where that gives too few units, the next pair is tried.
UNIT_SIZES = ((360, 1000), (240, 800), (130, 400), (1, 0))
LONGEST_PAGE = 1800  # words of a page with no headings, that make one unit
LEAST_ASKABLE = 2
WORTH_NAMING = 40  # words, below which a section's heading says little about its unit
_NUMBERING = re.compile(r"^(chapter |section )?\d+(\.\d+)*[.:]? +", re.I)
_SAYS_NOTHING = re.compile(r"introduction|overview|description|examples|notes|background", re.I)
_NAME_FROM_CODE = re.compile(r"\w*([_.]\w|[a-z][A-Z])[\w.]*")


@dataclass(frozen=True)
class _Part:
    """The sections under one heading, or under a few short ones."""

    path: tuple[str, ...]  # the file, then the headings
    sections: tuple[Section, ...]
    joined: tuple["_Part", ...] = ()  # what it was made of, if of several

    @property
    def words(self) -> int:
        return sum(section.words for section in self.sections)

    def __add__(self, other: "_Part") -> "_Part":
        pieces = (*(self.joined or [self]), *(other.joined or [other]))
        return _Part(self.path, self.sections + other.sections, pieces)


def name_of(section: Section) -> str:
    """As the log has it. It outlasts a new reading of the source, as a number would not."""
    return " › ".join(dict.fromkeys((section.file, *section.trail)))


def named(names: Sequence[str], sections: Sequence[Section]) -> list[Section]:
    return [section for section in sections if name_of(section) in names]


def under_headings_on(topic: str, sections: Sequence[Section]) -> list[Section]:
    """Of one long text, the sections under the headings that have most of the topic's words.

    A word that heads over half of them is the book's own subject, and picks nothing out.
    """
    headed = [stems(" ".join((section.file, *section.trail))) for section in sections]
    wanted = {s for s in stems(topic) if sum(s in own for own in headed) <= len(headed) / 2}
    most = max((len(wanted & own) for own in headed), default=0)
    if most == 0 or most < len(wanted) / 2:
        return []
    return [
        section for section, own in zip(sections, headed, strict=True) if len(wanted & own) == most
    ]


def outline_of(sections: Sequence[Section]) -> Outline:
    pages = _under(_Part((), tuple(sections)))
    # Entries to look up and a chapter's opening anecdote are taught only for want of anything else.
    lessons = [page for page in pages if not _is_reference(page) and not _opens_a_chapter(page)]
    parts: list[_Part] = []
    for (least, most), chosen in product(UNIT_SIZES, (lessons, pages)):
        parts = [part for page in chosen for part in _units(_taught(page), least, most)]
        parts = [part for part in parts if _can_be_taught(part, least)]
        if len(parts) >= LEAST_UNITS:
            break

    uses = Counter(_title(part).casefold() for part in parts)
    outline: Outline = {}
    for part in parts:
        title = _title(part)
        if uses[title.casefold()] > 1 or _SAYS_NOTHING.fullmatch(title):
            title = _qualified(title, part)
        names = tuple(dict.fromkeys(name_of(section) for section in part.sections))
        outline.setdefault(shorten(title, MAX_TITLE), names)
    return outline


def _path(section: Section) -> tuple[str, ...]:
    """A worked example belongs with the text that it stands in."""
    path = tuple(dict.fromkeys((section.file, *section.trail)))
    return (path[0], *takewhile(lambda heading: not signposts.heads_an_example(heading), path[1:]))


def _under(whole: _Part) -> list[_Part]:
    """Its own text, and each heading one level down."""
    # Gathered by path, since a heading's own text may go on after a box with a title.
    gathered: dict[tuple[str, ...], list[Section]] = {}
    for section in whole.sections:
        gathered.setdefault(_path(section)[: len(whole.path) + 1], []).append(section)
    return [_Part(path, tuple(sections)) for path, sections in gathered.items()]


def _taught(page: _Part) -> _Part:
    kept = (s for s in page.sections if teaches(s) and askable.is_taught(s.trail, s.askable))
    return _Part(page.path, tuple(kept))


def _is_reference(page: _Part) -> bool:
    entries = [section for section in page.sections if _NAME_FROM_CODE.fullmatch(section.title)]
    return len(entries) > len(page.sections) / 2


def _opens_a_chapter(page: _Part) -> bool:
    """A textbook's first page on a subject lists what is to come, and has no headings."""
    taught = _taught(page).sections
    has_objectives = len(taught) < len(page.sections)
    is_introduction = page.path[0].casefold().startswith("introduction")
    return is_introduction and has_objectives and len({_path(s) for s in taught}) == 1


def _can_be_taught(part: _Part, least: int) -> bool:
    return part.words >= least / 2 and sum(s.askable for s in part.sections) >= LEAST_ASKABLE


def _units(whole: _Part, least: int, most: int) -> list[_Part]:
    """It stays whole if it is short. Otherwise each heading under it is divided in its turn."""
    parts = _under(whole)
    if all(part.path == whole.path for part in parts):
        return [whole]
    has_no_headings = all(is_stretch(part.path[-1]) for part in parts)
    if whole.words <= (LONGEST_PAGE if has_no_headings and most else most):
        return [whole]

    units: list[_Part] = []
    for part in parts:
        pieces = [part] if part.path == whole.path else _units(part, least, most)
        # A short one goes with the next, as a rule does with its use.
        if units and units[-1].words < least:
            pieces[0] = units.pop() + pieces[0]
        units += pieces
    if len(units) > 1 and units[-1].words < least / 2:
        units[-2:] = [units[-2] + units[-1]]
    return units


def _heading(path: tuple[str, ...]) -> str:
    own = [heading for heading in path if not is_stretch(heading)] or list(path)
    heading = _NUMBERING.sub("", own[-1]).removesuffix(".")
    if len(own) == 1 and PurePosixPath(heading).suffix and " " not in heading:
        heading = PurePosixPath(heading).stem
    if heading.isupper() and len(heading.split()) > 2:  # fewer words may be SQL's, or initials
        heading = capwords(heading)
    return heading + (f" ({path[-1]})" if len(own) < len(path) else "")


def _title(part: _Part) -> str:
    """Of several headings, the first and the longest other. A mere lead-in names nothing."""
    named = list(part.joined or [part])
    first = named[0]
    leads_in = len(named) > 1 and named[1].path[: len(first.path)] == first.path
    if leads_in and first.words < named[1].words:
        named.remove(first)
    named = [piece for piece in named if piece.words >= WORTH_NAMING] or named
    longest_of_the_rest = sorted(named[1:], key=lambda piece: piece.words)[-1:]
    headings = [_heading(piece.path) for piece in (named[0], *longest_of_the_rest)]
    return "; ".join(dict.fromkeys(headings))


def _qualified(title: str, part: _Part) -> str:
    above = [_heading(part.path[:depth]) for depth in range(1, len(part.path) + 1)]
    others = [heading for heading in above if heading != title]
    return f"{others[-1]}: {title}" if others else title
