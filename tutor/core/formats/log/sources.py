"""The log's `## Sources` section."""

import re
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from tutor.core.course.units import Unit
from tutor.core.formats.log.document import MarkdownFile, Splice
from tutor.core.formats.log.entries import struck
from tutor.core.formats.log.fields import DATE, SEPARATORS, escape, live, read_date, unescape
from tutor.core.passage import Passage

SECTION = "Sources"
WHOLE_COURSE = "the whole course"  # what the row of a page covers, if the course is taught from it
_URL = re.compile(r"(?:https?|file)://(?:[^\s<>()]|\([^\s()]*\))+(?<![.,;])")
_SAYS = re.compile(r"\s+(?:[-*]\s+)?says:\s*(.+)", re.I)
_VERIFIED = re.compile(rf"\bverified\W{{0,3}}(?:on )?({DATE})", re.I)
_NUMBERS = re.compile(
    r"(?:^|\bunits?\s+)((?:\d{1,4}(?:\s*(?:[-–,&]|and)+\s*)*)+)(?=$|[\s.;(])", re.I
)


@dataclass(frozen=True)
class Cited:
    """A page, with the words that were found in it. The learner's own row may have neither."""

    title: str
    url: str
    verified: date | None
    covers: str
    quotes: tuple[str, ...] = ()

    @property
    def passages(self) -> list[Passage]:
        return [Passage(quote, self.title or self.url, link=self.url) for quote in self.quotes]

    @property
    def address(self) -> str:
        """The page's URL or, if it is on this machine, its path."""
        parts = urlsplit(self.url)
        if parts.scheme != "file":
            return self.url
        from urllib.request import url2pathname  # slow to import, and `status` never needs it

        return url2pathname(parts.path)

    def is_fresh(self, today: date, days: int) -> bool:
        return self.verified is not None and (today - self.verified).days < days

    def is_for(self, unit: Unit) -> bool:
        """By the unit's title if the row names one, since a revised plan reuses numbers."""
        if named := re.fullmatch(r"unit \d+ \((.*)\)", self.covers):
            return named[1].casefold() == unit.title.casefold()
        spans = re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", " ".join(_NUMBERS.findall(self.covers)))
        numbered = any(int(low) <= unit.number <= int(high or low) for low, high in spans)
        return numbered or unit.title.casefold() in self.covers.casefold()


def covering(unit: Unit) -> str:
    return f"unit {unit.number} ({unit.title})"


def read(document: MarkdownFile) -> list[tuple[Cited, list[int]]]:
    """Each row with its lines. A line with no address is the learner's note, or a book."""
    rows: list[tuple[str, list[str], list[int]]] = []
    for n, line in document.content(SECTION):
        if not (says := _SAYS.fullmatch(live(line))):
            if not (rows and line[0].isspace()) or _URL.search(line):
                rows.append((live(line), [], [n]))
        elif rows:
            rows[-1][1].append(unescape(says[1]))
            rows[-1][2].append(n)
    found = []
    for text, quotes, lines in rows:
        if url := _URL.search(text):
            rest = text[url.end() :]
            title = unescape(re.sub(r"^\s*(?:[*+]|\d+[.)])\s", "", text[: url.start()]))
            verified, covers = _VERIFIED.search(rest), re.search(r"(?i)covers\W*(.*)", rest)
            cited = Cited(
                title.strip(SEPARATORS + "[](<"),
                unescape(url[0]),
                read_date(verified[1]) if verified else None,
                unescape(covers[1]) if covers else "",
                tuple(quotes),
            )
            found.append((cited, lines))
    return found


def struck_urls(document: MarkdownFile) -> set[str]:
    """The addresses in rows that are struck."""
    found = set()
    for _, line in document.content(SECTION):
        url = _URL.search(line.replace("~~", " "))
        if url and not _URL.search(live(line)):
            found.add(unescape(url[0]))
    return found


def put(document: MarkdownFile, rows: list[tuple[Cited, list[int]]], new: Cited) -> list[Splice]:
    """Add a row, or add to the one for that page. Its date moves only if all that it says held."""
    old, lines = next(
        (row for row in rows if (row[0].url, row[0].covers) == (new.url, new.covers)), (None, [])
    )
    says = [f"  says: {escape(q)}" for q in new.quotes if not old or q not in old.quotes]
    if old is None:
        title = escape(new.title).replace("://", " ")
        row = f"- {title} — {escape(new.url)} · verified {new.verified}"
        return [document.append(SECTION, [f"{row} · covers: {escape(new.covers)}", *says])]
    row = document.lines[lines[0]]
    if set(old.quotes) <= set(new.quotes):
        row = _redated(row, new.verified)
    return [Splice(lines[0], lines[0] + 1, [row]), Splice(lines[-1] + 1, lines[-1] + 1, says)]


def _redated(row: str, day: date | None) -> str:
    url = _URL.search(row)
    end = url.end() if url else 0
    if found := _VERIFIED.search(row, end):
        return f"{row[: found.start(1)]}{day}{row[found.end(1) :]}"
    at = end + covers.start() if (covers := re.search(r"(?i)\s\W*covers", row[end:])) else len(row)
    return f"{row[:at]} · verified {day}{row[at:]}"


def strike(document: MarkdownFile, lines: list[int]) -> list[Splice]:
    return [Splice(n, n + 1, [struck(document.lines[n])]) for n in lines]
