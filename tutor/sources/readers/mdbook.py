"""What mdBook does to a chapter: it pastes listings in, and hides some of their lines."""

import re
from contextlib import suppress
from pathlib import Path

from tutor.sources.readers.reading import MAX_TEXT_BYTES, SourceError, text_of

MAX_INCLUDED_BYTES = 200_000  # of one file
MAX_INCLUDES = 500  # in one chapter

_INCLUDE = re.compile(
    r"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+"
    r"(?P<file>[^\s:}]+)(?::(?P<part>[^\s}]*))?[^}\n]*\}\}"
)
_LINE_RANGE = re.compile(r"(?P<first>\d{0,9})(?P<colon>:?)(?P<last>\d{0,9})")
_ANCHOR = re.compile(r"\bANCHOR(?P<end>_END)?:\s*(?P<name>[\w-]+)")
_HIDDEN_LINE = re.compile(r"^[ \t]*#(?: .*)?(?:\n|\Z)", re.MULTILINE)


def with_includes(text: str, chapter: Path) -> str:
    """The chapter with its listings pasted in. A directive that can't be followed stays."""
    book = _book_folder(chapter) if _INCLUDE.search(text) else None
    if book is None:
        return text

    def pasted(directive: re.Match[str]) -> str:
        listing = _file_within(book, chapter.parent / directive["file"])
        return _part_of(listing, directive["part"] or "") or directive[0]

    whole = _INCLUDE.sub(pasted, text, count=MAX_INCLUDES)
    if len(whole) > MAX_TEXT_BYTES:
        raise SourceError(f"{chapter} is too large to study, with the files that it includes.")
    return whole


def has_directive(text: str) -> bool:
    """Whether a listing is still missing from the text."""
    return bool(_INCLUDE.search(text))


def without_hidden_lines(rust: str) -> str:
    """A line that starts with "# " is there for the compiler, and the reader never sees it."""
    return _HIDDEN_LINE.sub("", rust)


def _book_folder(chapter: Path) -> Path | None:
    """Where the book's `book.toml` is, or else its `SUMMARY.md`. None for a file in no book."""
    folders = chapter.resolve().parents
    contents = next((folder for folder in folders if (folder / "SUMMARY.md").is_file()), None)
    if contents is not None and (contents.parent / "book.toml").is_file():
        return contents.parent
    return contents


def _file_within(book: Path, path: Path) -> str:
    """The file's text, or "" if it is outside the book, hidden, or can't be read.

    A stranger may have written the chapter, and what it includes is shown to a model.
    """
    with suppress(OSError, ValueError, RuntimeError, SourceError):  # RuntimeError: a loop of links
        real = path.resolve()
        is_hidden = any(part.startswith(".") for part in real.relative_to(book).parts)
        if not is_hidden and real.is_file() and real.stat().st_size <= MAX_INCLUDED_BYTES:
            return text_of(real)
    return ""


def _part_of(listing: str, part: str) -> str:
    """The lines that `part` names: all, "2", "2:", ":10", "2:10", or those within an anchor."""
    lines = listing.removesuffix("\n").split("\n")
    numbers = _LINE_RANGE.fullmatch(part)
    if numbers is None:
        lines = _anchored(lines, part)
    elif part:
        first = max(int(numbers["first"] or 1), 1)
        last = int(numbers["last"] or len(lines)) if numbers["colon"] else first
        lines = lines[first - 1 : last]
    return "\n".join(line for line in lines if not _ANCHOR.search(line))


def _anchored(lines: list[str], name: str) -> list[str]:
    """The lines between each `ANCHOR: name` and its `ANCHOR_END: name`."""
    kept = []
    is_inside = False
    for line in lines:
        anchor = _ANCHOR.search(line)
        if anchor and anchor["name"] == name:
            is_inside = not anchor["end"]
        elif is_inside:
            kept.append(line)
    return kept
