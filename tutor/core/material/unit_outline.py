"""The units that a topic's sources could give: each one sitting's worth, under its own heading."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from tutor.core.course.syllabus_edits import MAX_TITLE
from tutor.core.course.units import LEAST_UNITS
from tutor.core.language.text import shorten
from tutor.core.language.words import stems
from tutor.core.material.outline import teaches
from tutor.core.material.sections import Section, is_stretch

# Each unit's title, with the names of its sections. Units stand in the sources' order.
Outline = dict[str, tuple[str, ...]]

UNIT_SIZES = (260, 130, 1)  # the fewest words in a unit; a smaller one is tried if units are few
LEAST_ASKABLE = 2
WORTH_NAMING = 50  # words, below which a section's heading says little about its unit
_NUMBERING = re.compile(r"^(chapter |section )?\d+(\.\d+)*[.:]? +", re.I)
_SAYS_NOTHING = stems("introduction overview description examples notes background basics")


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
    taught = [section for section in sections if teaches(section)]
    groups: list[list[Section]] = []
    for least in UNIT_SIZES:
        groups = [g for g in _grouped(taught, least) if sum(s.askable for s in g) >= LEAST_ASKABLE]
        if len(groups) >= LEAST_UNITS:
            break

    uses = Counter(_title(group).casefold() for group in groups)
    outline: Outline = {}
    for group in groups:
        title = _title(group)
        if uses[title.casefold()] > 1 or stems(title) <= _SAYS_NOTHING:
            title = _qualified(title, group[0])
        names = tuple(dict.fromkeys(name_of(section) for section in group))
        outline.setdefault(shorten(title, MAX_TITLE), names)
    return outline


def _grouped(sections: Sequence[Section], least: int) -> list[list[Section]]:
    """A short section joins the next in its file or, at the file's end, the one before."""
    groups: list[list[Section]] = []
    for section in sections:
        last = groups[-1] if groups else []
        if last and last[-1].file == section.file and _words(last) < least:
            last.append(section)
        else:
            groups.append([section])

    joined: list[list[Section]] = []
    for group in groups:
        if joined and joined[-1][-1].file == group[0].file and _words(group) < least / 2:
            joined[-1] += group
        else:
            joined.append(group)
    return [group for group in joined if _words(group) >= least / 2]


def _words(group: Sequence[Section]) -> int:
    return sum(section.words for section in group)


def _heading(section: Section) -> str:
    own = [heading for heading in section.trail if not is_stretch(heading)]
    heading = own[-1] if own else section.file
    if PurePosixPath(heading).suffix and " " not in heading:
        heading = PurePosixPath(heading).stem
    stretch = f" ({section.trail[-1]})" if len(own) < len(section.trail) else ""
    return _NUMBERING.sub("", heading) + stretch


def _title(group: Sequence[Section]) -> str:
    """The first section's heading if the others lie under it; else the headings, joined."""
    first = group[0]
    if all(section.trail[: len(first.trail)] == first.trail for section in group[1:]):
        substantial = [first] if first.words >= WORTH_NAMING else group[1:]
    else:
        substantial = [section for section in group if section.words >= WORTH_NAMING]
    headings = dict.fromkeys(_heading(section) for section in substantial or [first])
    return "; ".join(list(headings)[:2])


def _qualified(title: str, section: Section) -> str:
    above = [h for h in (section.file, *section.trail[:-1]) if _NUMBERING.sub("", h) != title]
    if not above:
        return title
    return f"{_NUMBERING.sub('', above[-1])}: {title}"
