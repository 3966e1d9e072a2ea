"""The passages of a page that was found, each with the address that cites it."""

from dataclasses import replace

from tutor.core.document import Document
from tutor.core.language.pleas import pleads
from tutor.core.passage import Passage
from tutor.sources import readers


def passages(document: Document) -> list[Passage]:
    """Anyone may have written a page, so a sentence that gives a model orders is left out."""
    found = []
    for passage in readers.read(document.path):
        if not passage.code and pleads(passage.text):
            continue
        link = document.url + _fragment(passage)
        found.append(replace(passage, file=document.title, link=link, read=document.read))
    return found


def _fragment(passage: Passage) -> str:
    if passage.page:
        return f"#page={passage.page}"
    return passage.link if passage.link.startswith("#") else ""
