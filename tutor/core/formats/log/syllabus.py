"""The log's `## Syllabus` section."""

import re

from tutor.core.course.units import Mark, Unit
from tutor.core.formats.log import entries, grounds
from tutor.core.formats.log.document import MarkdownFile, Problem, Splice
from tutor.core.formats.log.entries import Entry
from tutor.core.formats.log.fields import escape, unescape

SECTION = "Syllabus"
_MARK = r"(?:(?P<passed>[✓✔✅☑☒]|\[[xX✓✔]\])|(?P<taught>[◐◑◒◓]|\[[/~-]\])|[☐□⬜]|\[ ?\])\ufe0f?"
_LEADING = re.compile(rf"(?:{_MARK}\s*)+")
_TRAILING = re.compile(r"\s[✓✔✅]\ufe0f?$")


def read(document: MarkdownFile, problems: list[Problem]) -> list[tuple[Unit, Entry]]:
    units: list[tuple[Unit, Entry]] = []
    for entry in entries.read(document, SECTION, problems):
        marks = _LEADING.match(entry.text)
        title, ticked = _TRAILING.subn("", entry.text[marks.end() if marks else 0 :])
        if not title.strip():
            continue
        if entry.number is None and not marks:
            problems.append(
                Problem(entry.start + 1, "a unit needs a number or a mark; kept as it is")
            )
            continue
        mark = Mark.NEW
        if ticked or (marks and marks["passed"]):
            mark = Mark.PASSED
        elif marks and marks["taught"]:
            mark = Mark.TAUGHT
        number = entry.number or (units[-1][0].number + 1 if units else 1)
        drawn_from = grounds.read_sections(entry.details.get(grounds.DRAWN_FROM, ""))
        units.append((Unit(number, unescape(title), mark, entry.question, drawn_from), entry))
    return units


def write(unit: Unit) -> list[str]:
    bullet = f"{unit.number}. "
    lines = [f"{bullet}{unit.mark} {escape(unit.title)}"]
    if unit.drawn_from:
        sections = grounds.write_sections(unit.drawn_from)
        lines.append(entries.under(bullet, f"{grounds.DRAWN_FROM}: {sections}"))
    if unit.question:
        lines += entries.question_lines(bullet, "pass", unit.question)
    return lines


def set_mark(document: MarkdownFile, entry: Entry, mark: Mark) -> Splice:
    rest = document.lines[entry.start][len(entry.bullet) :]
    marks = _LEADING.match(rest)
    line = f"{entry.bullet}{mark} {rest[marks.end() if marks else 0 :]}"
    return Splice(entry.start, entry.start + 1, [line])
