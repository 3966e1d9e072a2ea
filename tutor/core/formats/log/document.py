"""A Markdown file as lines and sections, so that an untouched line comes back byte for byte."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

SECTIONS = ("Learner", "Syllabus", "Review queue", "Sources", "In progress", "Sessions")
_HEADING = re.compile(r" {0,1}(#{1,6})\s*([^#\s].*)")
_FENCE = re.compile(r"(\s*)(`{3,}(?!.*`)|~{3,}(?!.*~))(.*)")
_CONFLICT = re.compile(r"(<{7}|>{7})(\s|$)")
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


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._raw: list[str] = re.findall(
            r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text[len(self._bom) :]
        )
        self.lines = [line.rstrip("\r\n") for line in self._raw]

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The text after some changes that don't overlap, in the file's own line endings."""
        newline = found[0] if (found := re.search(r"\r\n|\r|\n", self.text)) else "\n"
        out: list[str] = []
        position = 0
        for splice in sorted(splices, key=lambda s: (s.start, s.end)):
            out += self._raw[position : splice.start]
            if splice.lines and out and not out[-1].endswith(("\r", "\n")):
                out[-1] += newline
            # A line that is written back unchanged keeps its own ending.
            old = {self.lines[n]: self._raw[n] for n in range(splice.start, splice.end)}
            for line in splice.lines:
                kept = old.get(line, "")
                out.append(kept if kept.endswith(("\r", "\n")) else line + newline)
            position = splice.end
        return self._bom + "".join(out + self._raw[position:])

    @cached_property
    def conflicts(self) -> list[int]:
        return [n + 1 for n, line in enumerate(self.lines) if _CONFLICT.match(line)]

    @cached_property
    def opaque(self) -> set[int]:
        """Lines of front matter, fenced code and comments, which mean nothing to the tutor."""
        hidden: set[int] = set()
        unclosed: set[str] = set()
        for n, line in enumerate(self.lines):
            if n in hidden:
                continue
            if n == 0 and line.strip() == "---":
                closer = r"(---|\.\.\.)\s*"
            elif fence := _FENCE.fullmatch(line):
                closer = rf"{fence[1]}{fence[2]}+\s*"
            elif line.lstrip().startswith("<!--") and "-->" not in line:
                closer = r".*-->.*"
            else:
                continue
            later = range(0) if closer in unclosed else range(n + 1, len(self.lines))
            end = next((m for m in later if re.fullmatch(closer, self.lines[m])), None)
            if end is None:
                unclosed.add(closer)
            else:
                hidden.update(range(n, end + 1))
        return hidden

    @cached_property
    def headings(self) -> list[tuple[int, int, str]]:
        """Each heading's line, depth and text."""
        found = []
        for n, line in enumerate(self.lines):
            if n not in self.opaque and (match := _HEADING.fullmatch(line)):
                text = re.sub(r"\s#+\Z", "", match[2].split(" <!--")[0].strip())
                if line.lstrip("# ") != line.lstrip("#") or _section_name(text):  # not a #tag
                    found.append((n, len(match[1]), text))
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
        later = [
            s.start for other in SECTIONS[SECTIONS.index(name) :] if (s := self.section(other))
        ]
        at = min(later, default=len(self.lines))
        gap = [""] if at and self.lines[at - 1].strip() else []
        return Splice(at, at, [*gap, f"## {name}", *lines, *([""] if later else [])])


def _section_name(heading: str) -> str:
    plain = " ".join(re.findall(r"\w+", heading.split("<!--")[0])).strip("_").casefold()
    return next((name for name in SECTIONS if name.casefold() == plain), "")
