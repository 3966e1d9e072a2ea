"""The rows of an SQL query, and whether their order is the query's or SQLite's accident."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tutor.judges.code.fragments import masked, statements, without_comments
from tutor.judges.code.running import Ending, Outcome, run
from tutor.judges.code.toolchains import SQL

Row = tuple[str, ...]
_BACKWARDS = "PRAGMA reverse_unordered_selects = ON;\n"


@dataclass(frozen=True)
class QueryResult:
    outcome: Outcome
    is_ordered: bool
    has_ties: bool = False  # an order is asked for, but leaves some rows' places open

    def has(self, rows: Sequence[Row]) -> bool:
        own = rows_of(self.outcome.output)
        return own == list(rows) if self.is_ordered else Counter(own) == Counter(rows)


def cell(text: str) -> str:
    """One spelling for a value: 2.0 is 2 to SQL, and sums differ in their last digits."""
    if re.fullmatch(r"-?\d+\.\d+", text):
        return f"{float(text):.12g}"
    return text


def rows_of(output: str) -> list[Row]:
    return [tuple(map(cell, line.split(" | "))) for line in output.splitlines()]


def script(sql: str) -> list[str]:
    """Its statements, with no comments."""
    return statements(without_comments(SQL, sql))


async def result_of(sql: str) -> QueryResult:
    """It is run twice, once with every table read backwards, to see what depends on that."""
    forwards = await run(SQL.name, sql)
    if forwards.ending is not Ending.RAN:
        return QueryResult(forwards, is_ordered=False)
    backwards = await run(SQL.name, _BACKWARDS + sql)
    varies = Counter(rows_of(forwards.output)) != Counter(rows_of(backwards.output))
    extremes = _with_ties_broken(sql, forwards.output)
    if not extremes:
        return QueryResult(replace(forwards, varies=varies), is_ordered=False)
    rising, falling = [await run(SQL.name, extreme) for extreme in extremes]
    has_ties = not rising.output == falling.output == forwards.output
    varies |= Counter(rows_of(rising.output)) != Counter(rows_of(falling.output))
    return QueryResult(replace(forwards, varies=varies), not has_ties, has_ties)


def _with_ties_broken(sql: str, output: str) -> list[str]:
    """The script with its last query's ties sorted up, and down. Empty if it asks for no order."""
    *earlier, query = script(sql) or [""]
    outermost = masked(SQL, query)
    while (outer := re.sub(r"\([^()]*\)", lambda part: " " * len(part[0]), outermost)) != outermost:
        outermost = outer
    order = re.search(r"(?is)\border\s+by\b.*?(?=\blimit\b|;)", outermost)
    if order is None or not output:
        return []
    columns = range(1, len(rows_of(output)[-1]) + 1)
    scripts = []
    for way in ("ASC", "DESC"):
        terms = "".join(f", {column} {way} " for column in columns)
        scripts.append("\n".join([*earlier, query[: order.end()] + terms + query[order.end() :]]))
    return scripts
