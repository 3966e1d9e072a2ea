"""Reading a source once into an SQLite file, and again when it has changed."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import orjson

from tutor.core.language import askable
from tutor.core.language.text import counted, printable, stems
from tutor.core.links import clock
from tutor.core.passage import Passage
from tutor.sources.contents import Contents, contents, lines
from tutor.sources.readers.reading import SourceError

VERSION = 1  # of the tables, the readers and the rules of worth: a change reads every source anew
MAX_LINES = 400_000
STRETCH_WORDS = 600  # a text with no headings is cut into parts of at most about this
LEAST_STRETCH_WORDS = 100

_TABLES = """
create table about (stamp blob, ideas blob, notes blob);
create table sections (first integer primary key, last, file, trail, words, askable, worth);
create table lines (
    number integer primary key, section, text, page, second, link, code, opens, worth
);
create virtual table terms using fts5 (stems, content = '');
"""


def refresh(source: Path, index: Path) -> bool:
    """Bring the index up to date, and say whether the source had changed since an earlier one."""
    try:
        found = contents(source)
        facts = ((name, path.stat()) for name, path in found.files.items())
        stamp = repr([VERSION, *((name, s.st_size, s.st_mtime_ns) for name, s in facts)]).encode()
    except OSError as error:
        raise SourceError(f"Can't read {error.filename or source}: {error.strerror}.") from None
    if (earlier := _stamp(index)) == stamp:
        return False
    draft = index.with_name(f".{index.name}.{secrets.token_hex(4)}")
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(draft)) as database, database:
            database.executescript("pragma journal_mode = off;" + _TABLES)
            notes = _fill(database, source, found)
            about = (stamp, orjson.dumps(found.ideas), orjson.dumps(list(map(printable, notes))))
            database.execute("insert into about values (?, ?, ?)", about)
        draft.replace(index)
    except (OSError, sqlite3.Error) as error:
        raise SourceError(f"Can't write {index}: {error}. Check the disk and the folder.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return earlier is not None


def _stamp(index: Path) -> bytes | None:
    if index.is_file():
        with suppress(sqlite3.Error, TypeError), closing(sqlite3.connect(index)) as database:
            return bytes(database.execute("select stamp from about").fetchone()[0])
    return None


def _fill(database: sqlite3.Connection, source: Path, found: Contents) -> list[str]:
    """Returns what the learner should be told. One bad file in a folder is left out."""
    notes, number = [], 0
    if gone := found.missing:
        names = ", ".join(gone[:3]) + (", …" if gone[3:] else "")
        notes.append(f"Left out: {counted(len(gone), 'dangling link')}, to {names}.")
    for name, path in found.files.items():
        try:
            read = [line for line in lines(path) if line.text]
        except SourceError as error:
            if len(found.files) == 1:
                raise
            notes.append(f"Left out: {error}")
            continue
        if number + len(read) > MAX_LINES:
            raise SourceError(f"{source} has over {MAX_LINES:,} sentences. Give a part of it.")
        for section in _sections(read):
            _add(database, printable(name), section, number + 1)
            number += len(section)
    if not number:
        raise SourceError(" ".join([f"{source} is empty: it has no text to study.", *notes[:1]]))
    return notes


def _sections(read: list[Passage]) -> Iterator[list[Passage]]:
    if len({line.trail for line in read}) > 1:
        yield from (list(group) for _, group in groupby(read, lambda line: line.trail))
        return
    total = sum(askable.length(line.text) for line in read)
    parts = max(total // STRETCH_WORDS, min(total // LEAST_STRETCH_WORDS, 5), 1)
    stretches: list[list[Passage]] = [[] for _ in range(parts)]
    so_far = 0
    for line in read:
        stretches[min(so_far * parts // max(total, 1), parts - 1)].append(line)
        so_far += askable.length(line.text)
    for n, stretch in enumerate(filter(None, stretches), 1):
        second = stretch[0].second
        label = [f"part {n}" if second is None else f"from {clock(second)}"] * (parts > 1)
        yield [replace(line, trail=(*line.trail, *label)) for line in stretch]


def _add(database: sqlite3.Connection, file: str, section: list[Passage], first: int) -> None:
    worths = askable.worths(section)
    for number, (line, worth) in enumerate(zip(section, worths, strict=True), first):
        place = (line.page, line.second, line.link, line.code, line.opens, worth)
        text = printable(line.text)
        database.execute(
            "insert into lines values (?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, first, text, *place)
        )
        database.execute(
            "insert into terms (rowid, stems) values (?, ?)", (number, " ".join(stems(text)))
        )
    words = sum(askable.length(line.text) for line in section)
    trail, last = orjson.dumps(section[0].trail), first + len(section) - 1
    row = (first, last, file, trail, words, sum(map(bool, worths)), sum(sorted(worths)[-4:]))
    database.execute("insert into sections values (?, ?, ?, ?, ?, ?, ?)", row)
