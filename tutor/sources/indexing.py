"""Reading sources once into an SQLite file, and again when they have changed.

The learner's material and fetched pages go into the same tables, so that one `Index` ranks both.
An index can always be made again, and holds nothing of the learner's progress.
"""

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import orjson

from tutor.core.document import Document
from tutor.core.language import askable
from tutor.core.language.text import counted, printable
from tutor.core.language.words import stems
from tutor.core.links import clock
from tutor.core.material.sections import Idea
from tutor.core.passage import Passage
from tutor.sources import documents, readers
from tutor.sources.contents import Contents, contents
from tutor.sources.index import Index
from tutor.sources.readers.reading import SourceError

VERSION = 2  # of the tables, the readers and the rules of worth: a change reads every source anew
MAX_PASSAGES = 400_000
STRETCH_WORDS = 600  # a text with no headings is cut into parts of at most about this
LEAST_STRETCH_WORDS = 100
_TABLES = """
create table about (stamp blob, ideas blob, notes blob);
create table sections (first integer primary key, last, file, trail, words, askable, worth);
create table passages (
    number integer primary key, section, text, page, second, link, code, opens, language, read,
    worth
);
create virtual table terms using fts5 (stems, content = '');
"""


def refresh(source: Path, index: Path) -> bool:
    """Index a file or folder, and say whether it had changed since it was last indexed."""
    try:
        found = contents(source)
        stamp = _stamp_of(found.files.items())
    except OSError as error:
        raise SourceError(f"Can't read {error.filename or source}: {error.strerror}.") from None
    earlier = _stored_stamp(index)
    if earlier == stamp:
        return False
    _write(index, stamp, lambda tables: _add_material(tables, source, found))
    # An index of an earlier release is made again, though its source is as it was.
    return earlier is not None and earlier.startswith(f"[{VERSION},".encode())


def of_documents(pages: Sequence[Document], index: Path) -> Index:
    """The index of the pages that were found for a course. One that can't be read is left out."""

    def add(tables: _Tables) -> None:
        for page in pages:
            try:
                tables.add_file(documents.passages(page))
            except SourceError as error:
                tables.notes.append(f"Left out: {error}")

    try:
        stamp = _stamp_of((f"{page.title} {page.address}", page.path) for page in pages)
    except OSError as error:
        raise SourceError(f"Can't read {error.filename}: {error.strerror}.") from None
    if _stored_stamp(index) != stamp:
        _write(index, stamp, add)
    return Index(index)


def in_memory(passages: Iterable[Passage]) -> Index:
    """An index that lasts for one sitting. Its passages are numbered in the order given."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    tables = _Tables(database)
    for _, same_place in groupby(passages, lambda p: (p.file, p.page_url, p.trail)):
        tables.add_section(list(same_place))
    tables.finish(b"")
    return Index(database)


class _Tables:
    """An index that is being filled."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.count = 0
        self.ideas: Sequence[Idea] = ()
        self.notes: list[str] = []  # what the learner should be told
        database.executescript("pragma journal_mode = off;" + _TABLES)

    def add_file(self, passages: list[Passage]) -> None:
        for section in _sections(passages):
            self.add_section(section)

    def add_section(self, section: list[Passage]) -> None:
        first = self.count + 1
        worths = askable.worths(section)
        for passage, worth in zip(section, worths, strict=True):
            self._add_passage(passage, first, worth)

        # A section is worth what its four best sentences are, so that length alone earns nothing.
        row = (
            first,
            self.count,
            printable(section[0].file),
            orjson.dumps(section[0].trail),
            sum(askable.length(passage.text) for passage in section),
            sum(worth > 0 for worth in worths),
            sum(sorted(worths)[-4:]),
        )
        self._database.execute("insert into sections values (?, ?, ?, ?, ?, ?, ?)", row)

    def _add_passage(self, passage: Passage, section: int, worth: float) -> None:
        self.count += 1
        text = printable(passage.text)
        place = (passage.page, passage.second, passage.link)
        form = (passage.code, passage.opens, passage.language)
        read = passage.read.isoformat() if passage.read else None
        self._database.execute(
            "insert into passages values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.count, section, text, *place, *form, read, worth),
        )
        self._database.execute(
            "insert into terms (rowid, stems) values (?, ?)", (self.count, " ".join(stems(text)))
        )

    def finish(self, stamp: bytes) -> None:
        notes = [printable(note) for note in self.notes]
        about = (stamp, orjson.dumps(self.ideas), orjson.dumps(notes))
        self._database.execute("insert into about values (?, ?, ?)", about)
        self._database.commit()


def _stamp_of(files: Iterable[tuple[str, Path]]) -> bytes:
    """It differs whenever the index would."""
    stamp: list[object] = [VERSION]
    for name, path in files:
        facts = path.stat()
        stamp.append((name, facts.st_size, facts.st_mtime_ns))
    return repr(stamp).encode()


def _stored_stamp(index: Path) -> bytes | None:
    if index.is_file():
        with suppress(sqlite3.Error, TypeError), closing(sqlite3.connect(index)) as database:
            return bytes(database.execute("select stamp from about").fetchone()[0])
    return None


def _write(index: Path, stamp: bytes, fill: Callable[[_Tables], None]) -> None:
    """The file gets its name only once it is whole, so that no reader meets half of one."""
    draft = index.with_name(f".{index.name}.{secrets.token_hex(4)}")
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(draft)) as database:
            tables = _Tables(database)
            fill(tables)
            tables.finish(stamp)
        draft.replace(index)
    except (OSError, sqlite3.Error) as error:
        raise SourceError(f"Can't write {index}: {error}. Check the disk and the folder.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _add_material(tables: _Tables, source: Path, found: Contents) -> None:
    """One bad file in a folder is left out, and noted."""
    tables.ideas = found.ideas
    if gone := found.missing:
        names = ", ".join(gone[:3])
        more = ", …" if len(gone) > 3 else ""
        tables.notes.append(f"Left out: {counted(len(gone), 'dangling link')}, to {names}{more}.")
    for name, path in found.files.items():
        try:
            read = [replace(passage, file=name) for passage in readers.read(path)]
        except SourceError as error:
            if len(found.files) == 1:
                raise
            tables.notes.append(f"Left out: {error}")
            continue
        if tables.count + len(read) > MAX_PASSAGES:
            raise SourceError(f"{source} has over {MAX_PASSAGES:,} sentences. Give a part of it.")
        tables.add_file(read)
    if not tables.count:
        empty = f"{source} is empty: it has no text to study."
        raise SourceError(" ".join([empty, *tables.notes[:1]]))


def _sections(read: list[Passage]) -> Iterator[list[Passage]]:
    """By their headings or, in a text that has none, in stretches of even length."""
    if len({passage.trail for passage in read}) > 1:
        for _, section in groupby(read, lambda passage: passage.trail):
            yield list(section)
        return

    total = sum(askable.length(passage.text) for passage in read)
    count = max(total // STRETCH_WORDS, min(total // LEAST_STRETCH_WORDS, 5), 1)
    stretches: list[list[Passage]] = [[] for _ in range(count)]
    so_far = 0
    for passage in read:
        stretches[min(so_far * count // max(total, 1), count - 1)].append(passage)
        so_far += askable.length(passage.text)

    for number, stretch in enumerate((s for s in stretches if s), 1):
        if count == 1:
            yield stretch
            continue
        second = stretch[0].second
        label = f"part {number}" if second is None else f"from {clock(second)}"
        yield [replace(passage, trail=(*passage.trail, label)) for passage in stretch]
