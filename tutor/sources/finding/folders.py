"""Choosing the files on a topic from a folder."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tutor.sources.finding.relevance import RatedPage, TopicWords, rated
from tutor.sources.finding.work import Work
from tutor.sources.readers.reading import MAX_TEXT_BYTES, SourceError
from tutor.sources.skim import HTML_SUFFIXES, MARKDOWN_SUFFIXES, Skim, skim_file

MOST_BY_TEXT = 8  # files of a work that are opened for their text, when no title names the topic
MOST_SKIMMED = 60  # text files of one folder
_SEARCHABLE = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".txt", ".text", ".rst", ".srt", ".vtt")


def on_topic(topic: str, files: Sequence[Path]) -> list[Path]:
    """The files that are about the topic, in their order. Empty if it picks out none."""
    work = work_among(TopicWords.of(topic), "", files)
    return [Path(page.skim.address) for page in work.pages]


def work_among(topic: TopicWords, title: str, files: Sequence[Path]) -> Work:
    """The files on the topic, as a work of that title. Unreadable files are passed over."""
    for wanted in (topic.within_site(title), *_without_subject(topic, files)):
        texts = [str(path) for path in files if path.suffix.casefold() in _SEARCHABLE]
        likely = set(likeliest(wanted, texts, most=MOST_SKIMMED))
        chosen = [p for p in files if str(p) in likely or p.suffix.casefold() not in _SEARCHABLE]
        pages: list[RatedPage] = [rated(wanted, skim) for skim in _skims(chosen)]
        work = Work.of(title, pages)
        if work.pages:
            return work
    return Work(title, ())


def _without_subject(topic: TopicWords, files: Sequence[Path]) -> list[TopicWords]:
    return []


def likeliest(
    topic: TopicWords,
    files: Iterable[str],
    may_read: Callable[[Path], bool] = lambda _: True,
    most: int = MOST_BY_TEXT,
) -> list[str]:
    """The text files in which the topic's words are thickest. None of them is parsed."""
    thickness = {}
    for name in files:
        path = Path(name)
        with suppress(OSError, ValueError):
            if may_read(path) and path.is_file() and path.stat().st_size < MAX_TEXT_BYTES:
                body = path.read_bytes()
                if count := topic.rough_count(body):
                    thickness[name] = count / len(body) ** 0.5
    return sorted(thickness, key=lambda name: -thickness[name])[:most]


def _skims(files: Iterable[Path]) -> list[Skim]:
    skims = []
    for path in files:
        with suppress(SourceError):
            skims.append(skim_file(path))
    return skims
