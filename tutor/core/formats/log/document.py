"""A Markdown file as lines and sections, so that an untouched line comes back byte for byte."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

SECTIONS = ("Learner", "Syllabus", "Review queue", "Sources", "In progress", "Sessions")
_HEADING = re.compile(r" {0,1}(#{1,6})\s*([^#\s].*)")
_FENCE = re.compile(r"(\s*)(`{3,}(?!.*`)|~{3,}(?!.*~))(.*)")
_CONFLICT = re.compile(r"(<{7}|>{7})(\s|$)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")  # with its ending
_ENDINGS = ("\r", "\n")
_RULE = re.compile(r"\s*([-*_])\1{2,}\s*")


@dataclass(frozen=True, order=True)
class Problem:
    line: int  # from 1
    cause: str


@dataclass(frozen=True)
class Splice:
    """Lines `start` up to `end` give way to `lines`."""

    start: int
    end: int
    lines: Sequence[str] = ()


class MarkdownFile:
    """A line is known by its index in `lines`, from 0. Only what is shown counts from 1."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._raw: list[str] = _LINE.findall(text.removeprefix(self._bom))
        self.lines = [line.rstrip("\r\n") for line in self._raw]

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The text after some changes that don't overlap, in the file's own line endings."""
        first_ending = re.search(r"\r\n|\r|\n", self.text)
        newline = first_ending[0] if first_ending else "\n"
        out: list[str] = []
        position = 0
        for splice in sorted(splices, key=lambda s: (s.start, s.end)):
            out += self._raw[position : splice.start]
            if splice.lines and out and not out[-1].endswith(_ENDINGS):
                out[-1] += newline
            # A line that is written back unchanged keeps its own ending.
            old = {self.lines[n]: self._raw[n] for n in range(splice.start, splice.end)}
            for line in splice.lines:
                kept = old.get(line, "")
                out.append(kept if kept.endswith(_ENDINGS) else line + newline)
            position = splice.end
        return self._bom + "".join(out + self._raw[position:])

    @cached_property
    def conflicts(self) -> list[int]:
        """The numbers, from 1, of the lines that are git's conflict markers."""
        return [n + 1 for n, line in enumerate(self.lines) if _CONFLICT.match(line)]

    @cached_property
    def opaque(self) -> set[int]:
        """Lines of front matter, fenced code and comments, which mean nothing to the tutor."""
        hidden: set[int] = set()
        never_closed: set[str] = set()  # or a file full of openings would take quadratic time
        for n in range(len(self.lines)):
            closer = None if n in hidden else self._closer(n)
            if closer is None or closer in never_closed:
                continue
            for end in range(n + 1, len(self.lines)):
                if re.fullmatch(closer, self.lines[end]):
                    hidden.update(range(n, end + 1))
                    break
            else:
                never_closed.add(closer)
        return hidden

    def fence_at(self, n: int) -> range:
        """The lines of the fenced code that opens on line `n`; empty if none does."""
        opens = n in self.opaque and _FENCE.fullmatch(self.lines[n])
        if opens and (closer := self._closer(n)):
            for end in range(n + 1, len(self.lines)):
                if re.fullmatch(closer, self.lines[end]):
                    return range(n, end + 1)
        return range(n, n)

    def _closer(self, n: int) -> str | None:
        """The pattern of the line that ends the block which line `n` opens, if it opens one."""
        line = self.lines[n]
        if n == 0 and line.strip() == "---":
            return r"(---|\.\.\.)\s*"
        if fence := _FENCE.fullmatch(line):
            return rf"{fence[1]}{fence[2]}+\s*"
        if line.lstrip().startswith("<!--") and "-->" not in line:
            return r".*-->.*"
        return None

    @cached_property
    def headings(self) -> list[tuple[int, int, str]]:
        """Each heading's line, depth and text."""
        found = []
        for n, line in enumerate(self.lines):
            heading = _HEADING.fullmatch(line)
            if not heading or n in self.opaque:
                continue
            text = re.sub(r"\s#+\Z", "", heading[2].split(" <!--")[0].strip())
            spaced = line.lstrip("#").startswith(" ")
            if spaced or _section_name(text):  # not a #tag
                found.append((n, len(heading[1]), text))
        return found

    @cached_property
    def _sections(self) -> dict[str, list[range]]:
        named = [(n, depth, _section_name(text)) for n, depth, text in self.headings]
        top = {name for _, depth, name in named if depth <= 2}
        # A deeper heading is the learner's own grouping, unless it is the only one of its name.
        bounds = [(n, name) for n, depth, name in named if depth <= 2 or (name and name not in top)]
        sections: dict[str, list[range]] = {}
        ends = [*(n for n, _ in bounds[1:]), len(self.lines)]
        for (start, name), end in zip(bounds, ends, strict=False):
            sections.setdefault(name, []).append(range(start, end))
        return sections

    def section(self, name: str) -> range | None:
        """A section's lines, its heading first."""
        return next(iter(self._sections.get(name, [])), None)

    def content(self, name: str) -> Iterator[tuple[int, str]]:
        """The lines of a section that may mean something. Quotes are the learner's notes."""
        for section in self._sections.get(name, []):
            for n in section[1:]:
                line = self.lines[n]
                skipped = line.lstrip().startswith(("#", ">")) or _RULE.fullmatch(line)
                if line.strip() and n not in self.opaque and not skipped:
                    yield n, line

    def append(self, name: str, lines: Sequence[str]) -> Splice:
        """Add lines at the end of a section, making the section in its place if it is missing."""
        if section := self.section(name):
            end = max(n for n in section if self.lines[n].strip()) + 1
            return Splice(end, end, lines)

        starts = []  # of the sections that belong after it
        for later in SECTIONS[SECTIONS.index(name) :]:
            if section := self.section(later):
                starts.append(section.start)
        at = min(starts, default=len(self.lines))
        added = [f"## {name}", *lines]
        if at > 0 and self.lines[at - 1].strip():
            added.insert(0, "")
        if starts:
            added.append("")
        return Splice(at, at, added)


def _section_name(heading: str) -> str:
    """The section that a heading opens, however it is cased or decorated; else empty."""
    plain = " ".join(re.findall(r"\w+", heading.split("<!--")[0])).strip("_").casefold()
    return next((name for name in SECTIONS if name.casefold() == plain), "")
