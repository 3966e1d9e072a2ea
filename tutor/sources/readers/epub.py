"""An EPUB's chapters, in reading order. Nothing is unpacked to disk."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import lxml.etree

from tutor.core.passage import Passage
from tutor.sources.readers import html
from tutor.sources.readers.reading import (
    MAX_BOOK_BYTES,
    MAX_TEXT_BYTES,
    SourceError,
    Trail,
    checked_size,
)

MAX_UNPACKED_BYTES = 60_000_000  # of its text


def read(path: Path) -> Iterator[Passage]:
    checked_size(path, MAX_BOOK_BYTES)
    try:
        with zipfile.ZipFile(path) as book:
            chapters = _chapters(book, path)
            _check_size(book, chapters, path)
            trail, titles = Trail(), _titles(book, path)
            for name in chapters:
                if title := titles.get(posixpath.basename(name)):
                    trail.enter(1, title)  # it stands until the chapter has a heading of its own
                for line in html.lines(book.read(name), f"{path} ({name})", trail):
                    yield replace(line, link="")
    except RuntimeError:  # zipfile's word for a password, or for a method that it lacks
        raise SourceError(f"{path} is encrypted. Study a copy that isn't.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        EOFError,
        lxml.etree.XMLSyntaxError,
    ) as error:
        raise SourceError(f"{path} is damaged, or is not an EPUB ({error}).") from None


def _check_size(book: zipfile.ZipFile, names: list[str], path: Path) -> None:
    """zipfile reads no more than the size that an entry declares."""
    sizes = [book.getinfo(name).file_size for name in names]
    if sum(sizes) > MAX_UNPACKED_BYTES or max(sizes, default=0) > MAX_TEXT_BYTES:
        raise SourceError(
            f"{path} is too large: its text unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB, "
            f"or one chapter to over {MAX_TEXT_BYTES // 10**6} MB."
        )


def _titles(book: zipfile.ZipFile, path: Path) -> dict[str, str]:
    """Each file's first entry in the table of contents."""
    titles: dict[str, str] = {}
    for name in (n for n in book.namelist() if re.search(r"(?i)\.ncx$|(nav|toc)\.x?html$", n)):
        _check_size(book, [name], path)
        parser = lxml.etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
        root = lxml.etree.fromstring(book.read(name), parser)
        for link in [] if root is None else root.iter("{*}a", "{*}content"):
            label = link if link.get("href") else link.getprevious()
            target = unquote(link.get("href") or link.get("src") or "").partition("#")[0]
            if label is not None:
                titles.setdefault(posixpath.basename(target), "".join(map(str, label.itertext())))
    return titles


def _chapters(book: zipfile.ZipFile, path: Path) -> list[str]:
    def elements(name: str, *tags: str) -> list[dict[str, str]]:
        _check_size(book, [name], path)
        parser = lxml.etree.XMLParser(resolve_entities=False, no_network=True)
        found = lxml.etree.fromstring(book.read(name), parser).iter(*(f"{{*}}{t}" for t in tags))
        return [dict(element.items()) for element in found]

    package = elements("META-INF/container.xml", "rootfile")[0]["full-path"]
    listed = elements(package, "item", "itemref")
    files = {
        item["id"]: posixpath.normpath(
            posixpath.join(posixpath.dirname(package), unquote(item["href"]))
        )
        for item in listed
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
    }
    present = set(book.namelist())
    chapters = [name for item in listed if (name := files.get(item.get("idref", ""))) in present]
    if "META-INF/encryption.xml" in present:
        locked = elements("META-INF/encryption.xml", "CipherReference")
        if {unquote(entry.get("URI", "")) for entry in locked} & set(chapters):
            raise SourceError(f"{path} is encrypted (DRM). Study a copy that isn't.")
    return [name for name in dict.fromkeys(chapters) if name]
