"""SRT and VTT subtitles, as sentences that each know the second at which they begin."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from tutor.core.language.askable import length
from tutor.core.links import seconds
from tutor.core.passage import Passage
from tutor.sources.readers.reading import SourceError, spans, text_of, tidy

PAUSE = 2.5  # seconds of silence that end a paragraph
UNPUNCTUATED = 25  # words to a line, in captions that have no full stops

_STAMP = r"((?:\d{1,3}:)?\d{1,2}:\d{1,2})(?:[.,]\d+)?"
_CUE = re.compile(
    rf"^[ \t]*{_STAMP}[ \t]*-->[ \t]*{_STAMP}.*\n?((?:(?!(?:\d+\n)?.*-->).+\n?)*)", re.M
)
_MARKUP = re.compile(r"</?(?:[ibuvc]|font|lang|ruby|rt)(?:[ .][^>]*)?>|<[\d:.]+>|\{\\[^}]*\}")
_SOUND = re.compile(r"[(（\[♪][^)）\]]*[)）\]♪]")
_EASTERN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")

Cue = tuple[int, int, list[str]]


def read(path: Path) -> Iterator[Passage]:
    cues = [
        (seconds(cue[1]), seconds(cue[2]), _spoken(cue[3])) for cue in _CUE.finditer(text_of(path))
    ]
    if not cues:
        raise SourceError(f"{path} has no subtitles: no line reads `00:00:01,000 --> …`.")
    cues = _unrolled(_one_language(cues))
    stops = sum(len(re.findall(r"[.?!。？！]", " ".join(rows))) for _, _, rows in cues)
    run: list[Cue] = []
    for cue in cues:
        long = stops < len(cues) / 15 and sum(length(" ".join(c[2])) for c in run) > UNPUNCTUATED
        ended = bool(run) and run[-1][2][-1].endswith(tuple(".?!。？！"))
        if long or (ended and cue[0] - run[-1][1] > PAUSE):
            yield from _sentences(run)
            run = []
        run.append(cue)
    yield from _sentences(run)


def _spoken(text: str) -> list[str]:
    rows = (tidy(html.unescape(_MARKUP.sub("", row))) for row in text.split("\n"))
    return [row.removeprefix("- ") for row in rows if row and not _SOUND.fullmatch(row)]


def _one_language(cues: list[Cue]) -> list[Cue]:
    """Of bilingual subtitles, the language on top."""

    def is_eastern(row: str) -> bool:
        return bool(_EASTERN.search(row))

    mixed = [rows for _, _, rows in cues if len(set(map(is_eastern, rows))) == 2]
    if len(mixed) < len(cues) / 2:
        return cues
    top = sum(is_eastern(rows[0]) for rows in mixed) > len(mixed) / 2
    return [(a, b, [row for row in rows if is_eastern(row) == top]) for a, b, rows in cues]


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Automatic captions show each row twice, as it scrolls up."""
    kept: list[Cue] = []
    for start, end, rows in cues:
        if new := [row for row in rows if not kept or row != kept[-1][2][-1]]:
            kept.append((start, end, new))
    return kept


def _sentences(cues: list[Cue]) -> Iterator[Passage]:
    pieces = [" ".join(rows) + " " for _, _, rows in cues]
    text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
    for start, end in spans(text, ends):
        second = cues[bisect_right(ends, start)][0]
        yield Passage(tidy(text[start:end]), second=second, opens=not start)
