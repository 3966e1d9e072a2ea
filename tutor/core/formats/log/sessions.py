"""The log's `## Sessions` table."""

import re
from dataclasses import dataclass

from tutor.core.course.units import Session
from tutor.core.formats.log.document import Document, Problem, Splice
from tutor.core.formats.log.fields import escape, live, read_date, split_on, unescape

SECTION = "Sessions"
HEADER = (
    "| # | Date | Unit | Warm-up | Check | Notes |",
    "|---|------|------|---------|-------|-------|",
)
_COLUMNS = ("#", "date", "unit", "warmup", "check", "notes")


@dataclass(frozen=True)
class Table:
    """The learner may have added columns or moved them, so cells go by the header."""

    columns: tuple[str, ...]
    rows: list[tuple[Session, int]]
    end: int | None


def _cells(line: str) -> list[str]:
    cells = split_on("|", line.strip().removeprefix("|"))
    return cells if cells[-1].strip() else cells[:-1]


def read(document: Document, problems: list[Problem]) -> Table:
    columns: tuple[str, ...] = _COLUMNS
    rows: list[tuple[Session, int]] = []
    end = None
    for n, line in document.content(SECTION):
        if "|" not in line:
            if live(line).strip():
                problems.append(Problem(n + 1, "not a row of the Sessions table; kept as it is"))
            continue
        end = n + 1
        cells = [unescape(cell) for cell in _cells(live(line))]
        names = tuple(re.sub(r"[^\w#]", "", cell.casefold()) for cell in cells)
        if "date" in names and not rows:
            columns = names
        elif any(names):
            row = dict(zip(columns, cells, strict=False))
            day = read_date(row.get("date", ""))
            if day is None:
                problems.append(Problem(n + 1, "this sitting's date is not written as YYYY-MM-DD"))
            digits = re.search(r"\d{1,9}", row.get("#", ""))
            number = int(digits[0]) if digits else len(rows) + 1
            rows.append((Session(number, day, *(row.get(c, "") for c in _COLUMNS[2:])), n))
    return Table(columns, rows, end)


def _values(session: Session) -> dict[str, str]:
    texts = (session.unit, session.warm_up, session.check, session.notes)
    cells = (str(session.number), str(session.day or ""), *texts)
    return dict(zip(_COLUMNS, (escape(cell).replace("|", r"\|") for cell in cells), strict=True))


def put(document: Document, table: Table, session: Session) -> Splice:
    """Add the session's row, or rewrite the cells of it that have changed."""
    values = _values(session)
    for old, n in reversed(table.rows):
        if old.number == session.number:
            cells = _cells(document.lines[n])
            cells += [" "] * (len(table.columns) - len(cells))
            for index, column in enumerate(table.columns):
                if values.get(column) != _values(old).get(column):
                    cells[index] = f" {values[column]} "
            return Splice(
                n, n + 1, [document.lines[n] if old == session else f"|{'|'.join(cells)}|"]
            )
    row = "|" + "".join(f" {values[c]} |" if values.get(c) else " |" for c in table.columns)
    if table.end is None:
        return document.append(SECTION, [*HEADER, row])
    return Splice(table.end, table.end, [row])
