"""The passages of a page that was found, each with the address that cites it."""

from dataclasses import replace
from itertools import groupby

from tutor.core.document import Document
from tutor.core.language.pleas import pleads
from tutor.core.passage import Passage, joined
from tutor.sources import readers
from tutor.sources.finding.relevance import TopicWords


def passages(document: Document) -> list[Passage]:
    """Anyone may have written a page, so a sentence that gives a model orders is left out."""
    found = []
    for passage in readers.read(document.path):
        if not passage.code and pleads(passage.text):
            continue
        link = document.url + _fragment(passage)
        found.append(replace(passage, file=document.title, link=link, read=document.read))
    return _on_topic(found, TopicWords(document.only_on)) if document.only_on else found


def _on_topic(page: list[Passage], topic: TopicWords) -> list[Passage]:
    """The sections on the topic, or the whole page if they can't be told from the rest."""
    kept = []
    for trail, run in groupby(page, lambda passage: passage.trail):
        section = list(run)
        if topic.is_subject_of(trail, joined(section)):
            kept += section
    return kept or page


def _fragment(passage: Passage) -> str:
    if passage.page:
        return f"#page={passage.page}"
    return passage.link if passage.link.startswith("#") else ""
