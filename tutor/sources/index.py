"""Looking passages up in an indexed source, without reading the rest of it."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from tutor.core.language.askable import length
from tutor.core.language.text import stems
from tutor.core.material.sections import Idea, Section, Spot
from tutor.core.passage import Passage
from tutor.sources.readers.reading import SourceError

CONTEXT_WORDS = 75
MOST_TERMS = 40
SUPPORTS = 0.5  # of a statement's words, for a line to be cited as its ground

_LINES = (
    "select text, file, trail, page, second, link, code, opens, number"
    " from lines join sections on section = first "
)


class Index:
    def __init__(self, path: Path, link: str = "", address: str = "") -> None:
        """`link` is the video that the times refer to, and `address` the page that was read."""
        self._path, self._link, self._address = path, link, address

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True)) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise SourceError(
                f"Can't read {self._path} ({error}). Delete it, and run again."
            ) from None

    def _lines(self, condition: str, *values: object) -> list[Passage]:
        return [self._line(*row) for row in self._rows(_LINES + condition, *values)]

    def _line(self, text: str, file: str, trail: bytes, *rest: Any) -> Passage:
        page, second, link, code, opens, number = rest
        if second is not None:
            link = link or self._link
        elif self._address:
            link = self._address.partition("#")[0] + (f"#page={page}" if page else link)
        link = "" if link.startswith("#") else link
        headings = tuple(orjson.loads(trail))
        return Passage(text, file, headings, page, second, link, bool(code), bool(opens), number)

    @cached_property
    def sections(self) -> list[Section]:
        rows = self._rows("select * from sections order by first")
        return [Section(a, b, file, tuple(orjson.loads(t)), *rest) for a, b, file, t, *rest in rows]

    @cached_property
    def ideas(self) -> list[Idea]:
        listed = orjson.loads(self._rows("select ideas from about")[0][0])
        return [Idea(idea["title"], idea["text"], tuple(idea["files"])) for idea in listed]

    @property
    def notes(self) -> list[str]:
        return list(orjson.loads(self._rows("select notes from about")[0][0]))

    def between(self, first: int, last: int) -> list[Passage]:
        return self._lines("where number between ? and ? order by number", first, last)

    def best(self, section: Section, most: int = 60) -> list[Passage]:
        """The section's askable lines, the worthiest first."""
        condition = "where number between ? and ? and lines.worth order by lines.worth desc, number"
        return self._lines(f"{condition} limit ?", section.first, section.last, most)

    def spot(self, line: Passage) -> Spot:
        """With what leads up to the line, and what follows if there is room."""
        near = self.between(line.number - 3, line.number + 1)
        usable = {n.number: n for n in near if (n.file, n.trail) == (line.file, line.trail)}
        around = [line]
        for step in (-1, 1, -2, -3):
            other = usable.get(line.number + step)
            adjoins = other and any(abs(other.number - kept.number) == 1 for kept in around)
            if other and adjoins and not other.code and not (step == 1 and other.opens):
                fits = sum(length(kept.text) for kept in [*around, other]) <= CONTEXT_WORDS
                around += [other] if fits or step == -1 else []
        return Spot(line, tuple(sorted(around, key=lambda kept: kept.number)))

    def search(self, text: str, most: int) -> list[Passage]:
        """By shared words, a rare one counting for more."""
        if not (terms := sorted(stems(text), key=lambda stem: (-len(stem), stem))[:MOST_TERMS]):
            return []
        ranked = "(select rowid as hit, rank from terms where terms match ? order by rank limit ?)"
        wanted = " OR ".join(f'"{term}"' for term in terms)
        found = self._lines(f"join {ranked} on hit = number order by rank", wanted, most + 5)
        return [line for line in found if not line.code][:most]

    def find(self, words: str, file: str = "") -> Passage | None:
        """The line with these very words, if the source still has one."""
        same = [line for line in self.search(words, 10) if line.text == words]
        return min(same, key=lambda line: line.file != file, default=None)

    def ground(
        self, statement: str, within: Sequence[Section] = (), question: str = ""
    ) -> Passage | None:
        """The line that an answer was most likely drawn from; None if none has its words."""
        asked = stems(question)
        wanted = stems(statement) - asked or stems(statement)

        def shares(line: Passage) -> tuple[float, int]:
            return len(wanted & stems(line.text)) / len(wanted), len(asked & stems(line.text))

        found = self.search(f"{statement} {question}", 20) if wanted else []
        close = [line for line in found if shares(line)[0] >= SUPPORTS]
        own = [line for line in close if any(section.holds(line.number) for section in within)]
        return max(own or close, key=shares, default=None)
