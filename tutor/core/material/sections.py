"""Study material as sentences that know where they lie. Every citation is written from that."""

import math
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from tutor.core.grading import Question
from tutor.core.language.text import stems
from tutor.core.links import clock, deep_link, second_in
from tutor.core.passage import inert


@dataclass(frozen=True)
class Line:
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


@dataclass(frozen=True)
class Section:
    """The lines under one heading, or a stretch of a text that has no headings."""

    first: int
    last: int
    file: str
    trail: tuple[str, ...]
    words: int
    askable: int  # how many of its lines a question could rest on
    worth: float

    @property
    def title(self) -> str:
        return self.trail[-1] if self.trail else PurePosixPath(self.file).stem

    @property
    def weight(self) -> float:
        """Its claim on questions, which grows slower than its length."""
        return self.worth * math.sqrt(self.askable)

    def holds(self, number: int) -> bool:
        return self.first <= number <= self.last


@dataclass(frozen=True)
class Idea:
    """A core idea that the source itself lists, and the files that it points to."""

    title: str
    text: str
    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spot:
    """A sentence to ask about, among its neighbours."""

    line: Line
    around: tuple[Line, ...]

    @property
    def passage(self) -> str:
        return " ".join(line.text for line in self.around)

    def ground(self, question: Question) -> Line:
        """The sentence that holds most of the answer; among equals, the one that was meant."""
        secret = stems(question.model_answer) - stems(question.text)
        return max(
            self.around, key=lambda line: (len(secret & stems(line.text)), line == self.line)
        )


def is_stretch(heading: str) -> bool:
    """Whether it is no heading of the source's, but the label given to a part that has none."""
    return bool(re.fullmatch(r"part \d+|from [\d:]+", heading))


def literal(text: str) -> str:
    """Markdown that shows a source's words as they are, its code spans as code."""
    pieces = re.split(r"(`[^`]+`)", text)
    return "".join(p if p[:1] == "`" == p[-1:] else inert(f".{p}.")[1:-1] for p in pieces)
