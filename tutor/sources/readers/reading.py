"""What every reader shares: its failure, decoding, and cutting a paragraph into lines."""

import codecs
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tutor.core.errors import TutorError
from tutor.core.language.text import one_line
from tutor.core.passage import Passage

MAX_TEXT_BYTES = 20_000_000
MAX_BOOK_BYTES = 300_000_000
LONGEST_CODE = 1500  # characters

_END = re.compile(
    r"""(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\bal)(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bFig)(?<!\.)
        [.!?]["”’)]*\s+(?![a-z])|\.\s+(?=(?:The|This|When|If|In|It|We|So|Now|But|For)\s)
        |[。！？।؟]["”’）]*\s*|`[^`]{1,200}`""",
    re.X,
)


class SourceError(TutorError):
    """The material can't be read. The message names the cause."""


def checked_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise SourceError(f"{path} is over {limit // 10**6} MB, too large to study. Split it.")


def text_of(path: Path) -> str:
    checked_size(path, MAX_TEXT_BYTES)
    return decoded(path.read_bytes(), str(path))


def decoded(data: bytes, name: str) -> str:
    """Subtitles and old notes come in many encodings, so one that isn't UTF is guessed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif b"\0" in data:
        raise SourceError(f"{name} is not text. Save it as UTF-8.")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = _guessed(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guessed(data: bytes) -> str:
    import charset_normalizer

    mostly_ascii = sum(byte > 127 for byte in data[:100_000]) < len(data[:100_000]) / 12
    best = None if mostly_ascii else charset_normalizer.from_bytes(data).best()
    return str(best) if best else data.decode("cp1252", "replace")


def tidy(text: str) -> str:
    """One line, with no space where a wrap fell between Chinese or Japanese characters."""
    line = one_line(unicodedata.normalize("NFC", text).replace("\xad", ""))
    return re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])", "", line)


def spans(text: str, pauses: Sequence[int] = ()) -> Iterator[tuple[int, int]]:
    """Where each sentence lies. One too long to quote is cut at a pause, or else at a space."""
    start = 0
    ends = [found.end() for found in _END.finditer(text) if not found[0].startswith("`")]
    for end in [*ends, len(text)]:
        size = 60 if re.search(r"[\u3040-\u9fff]{8}", text[start : start + 40]) else 200
        endless = end - start > 3 * size
        while endless and end - start > 1.5 * size:
            near = pauses[(n := bisect_right(pauses, start + size // 3)) : n + 1]
            cut = text.rfind(" ", start + size // 2, start + size)
            cut = near[0] if near and near[0] < start + 1.5 * size else max(cut, 0) or start + size
            yield start, cut
            start = cut
        if text[start:end].strip():
            yield start, end
        start = end


def paragraph(text: str, at: Passage) -> Iterator[Passage]:
    """The sentences of a paragraph that lies where `at` does."""
    text = tidy(text)
    for start, end in spans(text):
        yield replace(at, text=text[start:end].strip(), opens=not start)


def code_block(text: str, at: Passage) -> Iterator[Passage]:
    if text.strip() and len(text) <= LONGEST_CODE and "{{#" not in text:  # mdBook's includes
        yield replace(at, text=text.strip("\n"), code=True, opens=True)


class Trail:
    """The headings that are in force as a document is read."""

    def __init__(self) -> None:
        self._open: list[tuple[float, str]] = []

    def enter(self, depth: float, title: str) -> tuple[str, ...]:
        if title := tidy(title)[:150]:
            self._open = [*(pair for pair in self._open if pair[0] < depth), (depth, title)]
        return tuple(title for _, title in self._open)
