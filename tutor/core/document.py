"""A document: one page or file on a topic, which a course can be taught from."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from tutor.core.links import is_web_address


@dataclass(frozen=True)
class Document:
    title: str
    address: str  # what it is cited by: a URL, or the absolute path of a local file
    path: Path  # the file to read, whose suffix picks the reader
    work: str  # the title of its book or site, by which the learner drops and adds sources
    read: date
    # Of a page that is mostly on other things: the stems that mark its sections on the topic.
    only_on: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        """Its address in a form that a link can hold."""
        if is_web_address(self.address):
            return self.address
        return Path(self.address).as_uri()

    @property
    def home(self) -> str:
        """Where it is, in a few words."""
        if is_web_address(self.address):
            return urlsplit(self.address).netloc
        return "on this machine"
