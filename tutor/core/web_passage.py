"""Passages of pages that were really fetched, and what code can tell about them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote, urlsplit

from tutor.core.language.pleas import pleads
from tutor.core.language.text import likeness, one_line, sentences, stems, words
from tutor.core.markup import inert

LONGEST = 300  # characters
MOST_A_PAGE = 2000
_SPECIFIC = re.compile(
    r"(?<![\w-])--?[a-z][\w-]*|\d+(?:[.,]\d+)*|\b[^\W\d]\w*(?:[._/]\w{2,})+", re.I
)
_PRIMARY = re.compile(
    r"docs?|documentation|reference|manual|releases?|changelog|pricing|developers?"
)


@dataclass(frozen=True)
class WebPassage:
    text: str
    title: str
    url: str

    @property
    def citation(self) -> str:
        return f"[{inert(self.title)}]({quote(self.url, safe=':/?#&=%+@,;~')})"

    @property
    def quoted(self) -> str:
        return f"“{inert(self.text)}” ({self.citation})"


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    text: str
    published: date | None = None

    @property
    def passages(self) -> list[WebPassage]:
        """Its sentences, without its title or any that talks to a model."""
        found = dict.fromkeys(one_line(s).lstrip("-*# ") for s in sentences(self.text))
        usable = (s for s in found if len(words(s)) >= 4 and len(s) <= LONGEST and not pleads(s))
        return [WebPassage(text, self.title, self.url) for text in usable if text != self.title][
            :MOST_A_PAGE
        ]

    def holds(self, quotation: str) -> bool:
        return one_line(quotation) in one_line(self.text)


def ranked(pages: Iterable[Page], topic: str) -> list[Page]:
    """The makers' own site first, then anyone's documentation; among equals, the newer."""
    names = {word for word in words(topic) if len(word) > 2}

    def rank(page: Page) -> tuple[bool, bool, date]:
        address = urlsplit(page.url)
        host = (address.hostname or "").split(".")
        own = bool(names & {*words(host[-2:][0]), host[-2:][0].removesuffix("js")})
        documents = any(map(_PRIMARY.fullmatch, [*host, *words(address.path)]))
        # A site's living pages carry no date, and outrank its dated posts.
        return own, documents, page.published or (date.max if own or documents else date.min)

    return sorted(pages, key=rank, reverse=True)


def specifics(text: str) -> set[str]:
    """The numbers, flags and names from code, in which a near match is a wrong one."""
    spans = re.findall(r"`([^`\n]+)`", text)
    named = {word for span in spans for word in re.findall(r"[\w.-]*\w", span)}
    found = {*named, *_SPECIFIC.findall(text)}
    return {re.sub(r"(?<=\d),(?=\d{3})|(?<=\d)\.0+$", "", s).casefold() for s in found}


def has_specifics(passage: WebPassage, claim: str) -> bool:
    text = f"{passage.title} {passage.text}"
    present = specifics(text) | set(re.findall(r"[^\W\d][\w-]*", text.casefold()))
    return specifics(claim) <= present


def nearest(passages: Sequence[WebPassage], text: str, most: int) -> list[WebPassage]:
    """By shared words, a rare one counting for more. Ties keep their order."""
    wanted = stems(text)
    shared = [wanted & stems(passage.text) for passage in passages]
    worth = {stem: sum(stem in s for s in shared) ** -0.5 for stem in set().union(*shared)}
    scored = [
        (sum(worth[s] for s in sorted(common)), n) for n, common in enumerate(shared) if common
    ]
    return [passages[n] for _, n in sorted(scored, key=lambda pair: -pair[0])[:most]]


def conflict(first: WebPassage, second: WebPassage) -> bool:
    """Two pages that say much the same with different figures."""
    one, other = specifics(first.text), specifics(second.text)
    bare = (_SPECIFIC.sub(" ", passage.text) for passage in (first, second))
    differ = bool(one - other and other - one)
    return first.url != second.url and differ and likeness(*bare) >= 0.5
