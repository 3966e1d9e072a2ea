"""The exercises that one query gives: predict its rows, mend it, fill its gap or write it."""

import re
from collections.abc import AsyncIterator, Sequence
from random import Random

from tutor.agents.makers.code.forms import is_sound
from tutor.agents.makers.code.made_up import ROWS, tables_for, tables_in
from tutor.agents.makers.code.seed import Seed
from tutor.core.exercise import PREDICT, PROGRAM, Exercise
from tutor.core.markup import quoted
from tutor.judges.code import queries
from tutor.judges.code.fragments import GAP, masked
from tutor.judges.code.program import NEXT_CASE
from tutor.judges.code.running import Ending
from tutor.judges.code.toolchains import SQL

MOST_ROWS = 9
MOST_VALUES = 36
MOST_CHARACTERS = 400  # of a query
DRAWS = 4  # of made-up rows

_JOIN = re.compile(r"\b(?:(?:left|right|full)(?:\s+outer)?\s+|inner\s+)?join\b", re.IGNORECASE)
_JOIN_WITH_ITS_KIND = re.compile(r"(?i)\b((natural|cross|inner|left|right|full|outer)\s+)+join\b")
_CLAUSE = re.compile(
    r"\b(?P<keyword>on|where|having|limit|(?:group|order)\s+by)\s+"
    r"(?P<part>[^;()]+?(?:\([^()]*\)[^;()]*?)*)"
    r"(?=\s*;|\s+(?:where|group|having|order|limit|union|left|right|full|inner|cross|join)\b)",
    re.IGNORECASE,
)
_UNSTEADY = re.compile(r"(?i)random|\bnow\b|current_|sqlite_|group_concat")
# A word in a title, what it is called, and what a query must have to be about it.
_FEATURES = (
    (r"join", "a join", r"\bjoin\b|\bfrom\s+\w+(\s+(as\s+)?\w+)?\s*,"),
    (r"\bon clause|join condition", "ON", r"\bon\b"),
    (r"\busing (clause|keyword)|(?-i:USING)", "USING", r"\busing\b"),
    (r"\bwhere\b|filter", "WHERE", r"\bwhere\b"),
    (r"\bgroup", "GROUP BY", r"\bgroup\s+by\b"),
    (r"aggregat", "an aggregate function", r"\b(count|sum|avg|min|max)\s*\("),
    (r"\bhaving\b", "HAVING", r"\bhaving\b"),
    (r"order by|sort", "ORDER BY", r"\border\s+by\b"),
    (r"\blimit\b|offset", "LIMIT", r"\blimit\b"),
    (r"values clause", "VALUES", r"\bvalues\b"),
    (r"distinct|duplicate", "DISTINCT", r"\bdistinct\b"),
    (r"\bunion|compound", "UNION", r"\b(union|intersect|except)\b"),
    (r"sub-?quer|sub-?select", "a subquery", r"\(\s*select\b"),
    (r"\bctes?\b|common table|with (clause|quer)", "WITH", r"^\s*with\b"),
    (r"window", "OVER", r"\bover\b"),
    (r"alias", "a table alias", r"\b(from|join)\s+\w+\s+(as\s+\w+|\w{1,2}\b(?<!on))"),
    (r"\bthree|multiple (tables|joins)|multi-", "two joins", r"(?s)\bjoin\b.*\bjoin\b"),
)
_KINDS_OF_JOIN = (
    (r"\bleft\b", "LEFT JOIN", r"\bleft\b"),
    (r"\bright\b", "RIGHT JOIN", r"\bright\b"),
    (r"\bfull\b", "FULL JOIN", r"\bfull\b"),
    (
        r"\binner\b",
        "INNER JOIN",
        r"\binner\b|(?<!left )(?<!ight )(?<!full )(?<!uter )(?<!ross )\bjoin",
    ),
    (r"\bcross\b|cartesian", "CROSS JOIN", r"\bcross\b"),
    (r"\bnatural\b", "NATURAL JOIN", r"\bnatural\b"),
    (r"(?<!left )(?<!right )(?<!full )\bouter\b", "LEFT JOIN", r"\b(left|right|full)\b"),
)
# No query's rows show anything of these.
_UNSEEN = re.compile(
    r"(?i)index|transaction|trigger|vacuum|optimi[sz]|planner|query plan|performance|privilege"
    r"|backup|install"
)


def shows_in_rows(about: str) -> bool:
    return not _UNSEEN.search(about)


def ideas_of(topic: str, unit: str) -> list[str]:
    """The parts of a unit's title that name something in a query; else the title with its topic."""
    parts = [part for part in unit.split(";") if lacking("", part)]
    return parts or [f"{topic}: {unit}"]


def lacking(query: str, about: str) -> list[str]:
    """What a query would need, to test the idea that the words name."""
    mask = " ".join(masked(SQL, query).casefold().split())
    lacks = [
        called
        for word, called, sign in _FEATURES
        if re.search(word, about, re.IGNORECASE) and not re.search(sign, mask)
    ]
    kinds = [kind for kind in _KINDS_OF_JOIN if re.search(kind[0], about, re.IGNORECASE)]
    if (
        kinds
        and re.search(r"(?i)join|cartesian", about)
        and not any(re.search(k[2], mask) for k in kinds)
    ):
        lacks.append(kinds[0][1])
    tables = tables_in(query)
    if re.search(r"(?i)\bself", about) and len(set(tables)) == len(tables):
        lacks.append("one table twice, under two aliases")
    return lacks


def queries_in(listing: str) -> list[str]:
    """A manual puts a prompt before a query, and its result after it."""
    found: list[str] = []
    for start in re.finditer(r"(?im)^(?:\w*[=>#]+ *)?(?=select\b|with\b)", listing):
        query = "".join(queries.script(listing[start.end() :])[:1])
        is_part = any(query.rstrip(";") in earlier for earlier in found)
        if len(query) <= MOST_CHARACTERS and not is_part:
            found.append(query)
    return found


def own_tables(query: str, listings: Sequence[str]) -> str:
    """The source's statements that make and fill all of the query's tables; else empty."""
    statements = [statement for listing in listings for statement in queries.script(listing)]
    kept = []
    for table in dict.fromkeys(tables_in(query)):
        name = re.escape(table)
        makes = [s for s in statements if re.match(rf"(?i)create table {name}\b", s)]
        fills = [s for s in statements if re.match(rf"(?i)insert into {name}\b", s)]
        if not (makes and fills):
            return ""
        kept += [makes[0], *fills]
    return "\n".join(kept)


def with_each_join(query: str) -> list[str]:
    """The query with its last join made one of each other kind."""
    joins = list(_JOIN.finditer(masked(SQL, query)))
    if not joins or re.search(r"(?i)\bcross\b", query):
        return []
    start, end = joins[-1].span()
    own = query[start:end].upper().split()[0].replace("JOIN", "INNER")
    kinds = [kind for kind in ("INNER", "LEFT", "RIGHT", "FULL") if kind != own]
    return [f"{query[:start]}{kind} JOIN{query[end:]}" for kind in kinds]


class QueryForms:
    """As `ProgramForms`."""

    def __init__(self, seed: Seed, chance: Random) -> None:
        self._seed, self._chance = seed, chance
        self._tables, self._query = "", seed.code
        if not seed.tables:  # or among so few rows it would never be reached
            self._query = re.sub(r"(?i)\b(limit) \d+", rf"\1 {ROWS - 1}", seed.code)

    async def is_usable(self) -> bool:
        if _UNSTEADY.search(self._query):
            return False
        self._tables = await self._fitting_tables(self._seed.tables)
        return bool(self._tables)

    async def _fitting_tables(self, own: str = "") -> str:
        """Ones on which the query gives a few rows, whichever way SQLite reads them."""
        made_up = [tables_for(self._query, self._chance) for _ in range(DRAWS)]
        for tables in filter(None, [own, *made_up]):
            result = await queries.result_of(f"{tables}\n{self._query}")
            outcome = result.outcome
            if outcome.ending is Ending.RAN and result.has_ties:
                continue
            if outcome.ending is not Ending.RAN and tables != own:
                break  # other rows would fail too
            rows = queries.rows_of(outcome.output)
            is_readable = len(rows) <= MOST_ROWS and sum(map(len, rows)) <= MOST_VALUES
            if rows and is_readable and not outcome.varies:
                return tables
        return ""

    async def _draws(self) -> AsyncIterator[tuple[str, queries.QueryResult]]:
        """The tables with the query's result: first those that were found, and then fresh ones."""
        yield self._tables, await queries.result_of(f"{self._tables}\n{self._query}")
        for _ in range(2):
            if tables := await self._fitting_tables():
                yield tables, await queries.result_of(f"{tables}\n{self._query}")

    async def predictions(self) -> AsyncIterator[Exercise]:
        async for tables, result in self._draws():
            order = "in order" if result.is_ordered else "in any order"
            text = (
                f"Which rows does the last statement give in SQLite? List them {order}, "
                "as in `Ada, 3; Bo, NULL`."
            )
            yield self._exercise(PREDICT, text, f"{tables}\n\n{self._query}", result.outcome.output)

    async def mendings(self) -> AsyncIterator[Exercise]:
        others = with_each_join(self._query) if "join" in self._seed.about.casefold() else []
        for broken in self._chance.sample(others, len(others)):
            async for exercise in self._to_write("Mend this query, so that it gives", broken):
                yield exercise

    async def gaps(self) -> AsyncIterator[Exercise]:
        mask = masked(SQL, self._query)
        about = self._seed.about
        is_on_joins = "join" in about.casefold()
        clauses = list(_CLAUSE.finditer(mask))
        # First the clause that the unit names, then the kind of join, then its condition.
        spans = [
            c.span("part") for c in clauses if lacking(c["keyword"], about) != lacking("", about)
        ]
        if is_on_joins:
            spans += [join.span() for join in _JOIN_WITH_ITS_KIND.finditer(mask)]
            spans += [c.span("part") for c in clauses if c["keyword"].casefold() == "on"]
        for span in spans[:2]:
            task = f"Replace `{GAP}`, so that the query gives"
            async for exercise in self._to_write(task, _gapped(self._query, *span)):
                yield exercise

    async def functions(self) -> AsyncIterator[Exercise]:
        if not tables_in(self._query):
            return
        # From the rows alone, nobody could tell which condition or formula was meant.
        if re.search(
            r"(?i)\b(where|having|case|limit|over|avg|filter)\b|[-+/<>|]", masked(SQL, self._query)
        ):
            return
        start = f"SELECT * FROM {tables_in(self._query)[0]};"
        async for exercise in self._to_write("Write a query that gives", start):
            yield exercise

    async def _to_write(self, task: str, start: str) -> AsyncIterator[Exercise]:
        async for tables, result in self._draws():
            other = _renamed(tables, self._query)
            if (await queries.result_of(f"{other}\n{self._query}")).outcome == result.outcome:
                return  # the rows could be spelt out
            order = "in this order" if result.is_ordered else "in any order"
            text = (
                f"Here are some tables in SQLite:\n\n{quoted(tables)}\n\n"
                f"{task} these rows, {order}. It is also tried with other names in the tables."
                f"\n\n{quoted(result.outcome.output.strip())}"
            )
            tests = f"{tables}\n{self._query}\n{NEXT_CASE}\n{other}\n{self._query}"
            exercise = self._exercise(PROGRAM, text, start, self._query, tests)
            if not await is_sound(exercise):
                return
            yield exercise

    def _exercise(self, kind: str, text: str, code: str, key: str, tests: str = "") -> Exercise:
        pattern = self._seed.as_pattern()
        return Exercise(
            text, (key.strip(),), kind, language=SQL.name, code=code, tests=tests, pattern=pattern
        )


def _gapped(query: str, start: int, end: int) -> str:
    return query[:start] + GAP + query[end:]


def _renamed(tables: str, query: str) -> str:
    """The same rows with other text in them, in the same order: a sound query fits both."""

    def renamed(text: re.Match[str]) -> str:
        is_fixed = text[0] in query or not text[1][:1].isalpha()
        return text[0] if is_fixed else f"'{text[1]} 2'"

    return re.sub(r"'((?:[^']|'')*)'", renamed, tables)
