"""A document: one page or file on a topic, which a course can be taught from."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path


@dataclass(frozen=True)
class Document:
    title: str
    address: str  # what it is cited by: a URL, or the absolute path of a local file
    path: Path  # the file to read, whose suffix picks the reader
    work: str  # the title of its book or site, by which the learner drops and adds sources
    read: date
