"""A passage: some text, and where it lies. Every citation is written from that."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from tutor.core.links import clock, deep_link, second_in
from tutor.core.markup import literal


@dataclass(frozen=True)
class Passage:
    """A sentence, a row of a table or a block of code."""

    text: str
    file: str = ""
    trail: tuple[str, ...] = ()  # the headings above it, outermost first
    page: int | None = None
    second: int | None = None
    link: str = ""
    code: bool = False
    opens: bool = False  # a paragraph
    number: int = 0  # its place in the whole source

    @property
    def heading(self) -> str:
        return self.trail[-1] if self.trail else ""

    @property
    def url(self) -> str:
        if self.link and self.second is not None and second_in(self.link) != self.second:
            return deep_link(self.link, self.second)
        return self.link

    @property
    def place(self) -> str:
        if self.second is not None and self.link:
            return f"{PurePosixPath(self.file).stem} {clock(self.second)}"
        if self.second is not None:
            return f"{self.file} [{clock(self.second, hours=True)}]"
        if self.page is not None:
            return f"{self.file}, page {self.page}"
        return f"{self.file} › {self.heading}" if self.heading else self.file

    @property
    def citation(self) -> str:
        """In Markdown."""
        if self.url:
            return f"[{literal(self.place)}]({quote(self.url, safe=':/?#&=%+@,;~')})"
        return re.sub(r"\\\[(\d\d:\d\d:\d\d)\\\]$", r"[\1]", literal(self.place))

    @property
    def quoted(self) -> str:
        return f"“{literal(self.text)}” ({self.citation})"
