"""Reading and adding to a level topic's Markdown files, with every other line left as it is."""

import re

from tutor.core.formats.log.document import Document, Splice
from tutor.core.formats.log.fields import split_on


def _section(document: Document, name: str) -> range | None:
    """The lines under a heading, up to the next of its rank."""
    headings = document.headings
    for at, (line, depth, text) in enumerate(headings):
        if text.strip("*_ ").casefold() == name.casefold():
            ends = (n for n, other, _ in headings[at + 1 :] if other <= depth)
            return range(line + 1, next(ends, len(document.lines)))
    return None


def section(text: str, name: str) -> str:
    document = Document(text)
    return "\n".join(document.lines[n] for n in _section(document, name) or []).strip()


def title(text: str) -> str:
    return next((title for _, depth, title in Document(text).headings if depth == 1), "")


def _appended(document: Document, name: str, lines: list[str]) -> str:
    end = len(document.lines)
    gap = [""] if end and document.lines[-1].strip() else []
    return document.spliced([Splice(end, end, [*gap, f"## {name}", *lines])])


def with_row(text: str, name: str, row: dict[str, str]) -> str:
    """With a row at the end of that section's table, by its own columns, unless it is there."""
    document = Document(text)

    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    whole = [line(list(row)), "|" + "---|" * len(row), line(list(row.values()))]
    if (lines := _section(document, name)) is None:
        return _appended(document, name, whole)
    table = [n for n in lines if "|" in document.lines[n] and n not in document.opaque]
    if not table:
        return document.spliced([Splice(lines.start, lines.start, whole)])
    header = [
        cell.strip("* ").casefold()
        for cell in split_on("|", document.lines[table[0]].strip().strip("|"))
    ]
    cells = {column.casefold(): cell for column, cell in row.items()}
    new = (
        line([cells.get(column, "") for column in header])
        if set(cells) <= set(header)
        else whole[-1]
    )
    if any(document.lines[n].strip() == new for n in table):
        return text
    return document.spliced([Splice(table[-1] + 1, table[-1] + 1, [new])])


def with_record(text: str, day: str, what: str, body: str) -> str:
    """With an entry at the top of `## Record`, numbered after the last, unless it is there."""
    if body in text:
        return text
    document = Document(text)
    numbers = re.findall(r"(?m)^###\s+(\d{1,6})\b", section(text, "Record"))
    entry = [f"### {max(map(int, numbers), default=0) + 1:04} — {day} — {what}", body]
    if (lines := _section(document, "Record")) is None:
        return _appended(document, "Record", ["", *entry])
    at = next((n for n, _, _ in document.headings if n in lines), lines.stop)
    gap = [""] if document.lines[at - 1].strip() else []
    return document.spliced([Splice(at, at, [*gap, *entry, *[""] * (at < len(document.lines))])])
