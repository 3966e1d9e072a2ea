"""A PDF's text layer. Headings are the short lines in larger type than the body's."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from tutor.core.passage import Passage
from tutor.sources.readers.reading import (
    MAX_BOOK_BYTES,
    SourceError,
    Trail,
    checked_size,
    paragraph,
    tidy,
)

MAX_PAGES = 5000
HEADING, FOOTNOTE = 1.15, 0.9  # type size, against the body's
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads


class Row(NamedTuple):
    text: str
    size: float


def read(path: Path) -> Iterator[Passage]:
    checked_size(path, MAX_BOOK_BYTES)
    with _ONE_AT_A_TIME:
        pages = _pages(path)
    sizes: Counter[float] = Counter()
    for row in (row for page in pages for row in page):
        sizes[row.size] += len(row.text)
    if sum(sizes.values()) < 20 * len(pages) or not sizes:
        raise SourceError(
            f"{path} has no text: it is probably scanned. Run it through OCR (`ocrmypdf`) first."
        )
    body = sizes.most_common(1)[0][0]
    running = Counter(_shape(row.text) for page in pages for row in {*page[:1], *page[-1:]})
    keeps_fi = sum("fi" in row.text for page in pages for row in page) > len(pages) / 2
    trail, at = Trail(), Passage("")
    for number, page in enumerate(pages, 1):
        at, text = replace(at, page=number), ""
        width = max((len(row.text) for row in page), default=0)
        for n, row in enumerate(page):
            edge = n in (0, len(page) - 1) and row.size < body * HEADING
            repeats = running[_shape(row.text)] > 2 and len(row.text) < 60
            if edge and (repeats or row.size < body * FOOTNOTE):
                continue
            if _is_heading(row, body):
                yield from paragraph(_mended(text, keeps_fi), at)
                at, text = replace(at, trail=trail.enter(-row.size, row.text)), ""
            elif row.size >= body * FOOTNOTE or len(row.text) < 20:
                text += f" {row.text}"
                if len(row.text) < 0.75 * width and row.text.endswith((".", "?", "!", "。")):
                    yield from paragraph(_mended(text, keeps_fi), at)
                    text = ""
        yield from paragraph(_mended(text, keeps_fi), at)


def _pages(path: Path) -> list[list[Row]]:
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if len(document) > MAX_PAGES:
                raise SourceError(f"{path} has over {MAX_PAGES:,} pages. Split it.")
            return [_rows(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).casefold() or "security" in str(error).casefold():
            raise SourceError(f"{path} is encrypted. Save a copy without its password.") from None
        raise SourceError(f"{path} is damaged, or is not a PDF.") from None


def _rows(page: Any) -> list[Row]:
    with closing(page), closing(page.get_textpage()) as layer:
        text, rows = layer.get_text_range(), []

        def size(at: int) -> float:
            matrix = pdfium.FS_MATRIX()
            index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, at)
            pdfium.FPDFText_GetMatrix(layer, index, matrix)
            return round(float(pdfium.FPDFText_GetFontSize(layer, index) * abs(matrix.d)), 1)

        def unhyphenated(found: re.Match[str], offset: int) -> str:
            index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, offset + found.start())
            return "" if pdfium.FPDFText_IsHyphen(layer, index) == 1 else "\ufffd"

        for row in re.finditer(r"[^\r\n]+", text):
            if letters := [row.start() + m.start() for m in re.finditer(r"\w", row[0])]:
                samples = sorted(size(letters[len(letters) * n // 4]) for n in (1, 2, 3))
                marks = re.compile(r"[\0\x02\ufffe\uffff]")
                whole = marks.sub(lambda m: unhyphenated(m, row.start()), row[0])  # noqa: B023
                rows.append(Row(whole.strip(), samples[1]))
        return rows


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _is_heading(row: Row, body: float) -> bool:
    letters = sum(map(str.isalpha, row.text))
    return row.size >= body * HEADING and 2 < letters > len(row.text) / 2 and letters < 90


def _mended(text: str, keeps_fi: bool) -> str:
    """Where a font names its fi but not some other ligature, the gap in a word is ff or ffi."""
    text = re.sub(r"(?<=[.,;:!?”])\ufffd(?= |$)", "", tidy(text))  # a footnote's mark
    if keeps_fi:
        text = re.sub(r"(?<=[aeiouEOA])\ufffd(?=[cnx])", "ffi", text)
        text = re.sub(r"(?<=[aeiouEOA])\ufffd(?=[a-z .,])", "ff", text)
    return text.translate({0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"})
