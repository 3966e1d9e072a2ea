"""Study material as sentences that know where they lie. Every citation is written from that."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from tutor.core.grading import Question
from tutor.core.passages import inert
from tutor.core.text import stems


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


def clock(second: int, *, hours: bool = False) -> str:
    h, m, s = second // 3600, second // 60 % 60, second % 60
    return f"{h:02}:{m:02}:{s:02}" if hours else f"{h}:{m:02}:{s:02}" if h else f"{m}:{s:02}"


def seconds(stamp: str) -> int:
    return sum(int(part) * 60**n for n, part in enumerate(reversed(stamp.split(":"))))


def second_in(url: str) -> int | None:
    found = re.search(r"[?&#]t=(?:(\d{1,3})h)?(?:(\d{1,5})m)?(?:(\d{1,7})s?)?(?![\w:])", url)
    if not found or not any(found.groups()):
        return None
    return seconds(":".join(part or "0" for part in found.groups()))


def deep_link(url: str, second: int) -> str:
    """Video sites read a `t` in the query; players of a plain file, a media fragment."""
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != "t"]
    is_file = re.search(r"\.(mp[34]|m4[av]|og[agv]|opus|wav|webm|mov|mkv|flac)$", parts.path, re.I)
    if is_file:
        return parts._replace(fragment=f"t={second}").geturl()
    if parts.netloc.endswith("vimeo.com"):
        return parts._replace(fragment=f"t={second}s").geturl()
    unit = "" if parts.netloc.endswith("bilibili.com") else "s"
    return parts._replace(query=urlencode([*query, ("t", f"{second}{unit}")]), fragment="").geturl()


def is_web_address(text: str) -> bool:
    try:
        return text.startswith(("http://", "https://")) and bool(urlsplit(text).hostname)
    except ValueError:
        return False
