"""Following a table of contents to a work's pages on the topic."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from tutor.core.links import is_web_address
from tutor.sources.contents import READERS
from tutor.sources.finding.folders import likeliest
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import TopicWords, rated
from tutor.sources.finding.work import MOST_PAGES, Work
from tutor.sources.page_links import PageLink
from tutor.sources.skim import Skim
from tutor.sources.threads import abandonable

MOST_OPENED = 20  # pages of one work, on the word of its contents
MOST_NEIGHBOURS = 8  # and more, for being in one chapter with a page on the topic
_NOT_A_LESSON = re.compile(
    r"[\d.\s]*(preface|foreword|acknowledge?ments|copyright|licen[cs]e|index|bibliography|references"
    r"|install(ation|ing)\b.*|key (terms|equations|concepts)|(chapter )?summary|problems|answer key"
    r"|.*\b(questions|exercises)|next|prev(ious)?|up|home)",
    re.I,
)


@dataclass
class ListedPage:
    address: str
    chapters: tuple[str, ...]
    labels: list[str] = field(default_factory=list)  # its title, and those of its sections


async def browse(
    inquiry: Inquiry,
    topic: TopicWords,
    title: str,
    links: Iterable[PageLink],
    known: Sequence[Skim] = (),
) -> Work:
    """The pages on the topic among those linked to, and those already `known` to be likely."""
    listed = _listed(links)
    for skim in known:
        listed.setdefault(skim.address, ListedPage(skim.address, ()))
    promising = [skim.address for skim in known] + await _promising(inquiry, topic, listed)
    opened = await inquiry.open_each(promising, title)
    work = _work(topic, title, listed, opened)
    if topic.stems and (neighbours := _neighbours(work, listed, opened)):
        opened |= await inquiry.open_each(neighbours, title)
        work = _work(topic, title, listed, opened)
    return work


async def browse_around(inquiry: Inquiry, pages: Sequence[Skim]) -> Work:
    """The work that some pages belong to, through its table of contents or else their own links."""
    first = pages[0]
    links = await _contents_of(inquiry, first) or first.links
    topic = inquiry.topic.within_site(first.work)
    return await browse(inquiry, topic, first.work, beside(first.address, links), pages)


def beside(address: str, links: Iterable[PageLink]) -> list[PageLink]:
    """The links that lead to readable pages of the same site."""
    site = urlsplit(address).netloc
    return [link for link in links if urlsplit(link.address).netloc == site and _is_page(link)]


def _is_page(link: PageLink) -> bool:
    suffix = PurePosixPath(urlsplit(link.address).path).suffix.casefold()
    if is_web_address(link.address):
        return suffix in READERS or not suffix[1:].isalpha() or suffix in (".php", ".asp", ".aspx")
    return suffix in READERS


async def _contents_of(inquiry: Inquiry, page: Skim) -> tuple[PageLink, ...]:
    """The links of the first table of contents that does list the page."""
    customary = [urljoin(page.address, name) for name in ("SUMMARY.md", "/llms.txt")]
    if not page.address.endswith(".md"):
        del customary[0]
    for address in [*page.contents_pages[:2], *customary]:
        if urlsplit(address).netloc != urlsplit(page.address).netloc:
            continue
        for contents in (await inquiry.open_each([address])).values():
            listed = {link.address.removesuffix(".md") for link in contents.links}
            if page.address.removesuffix(".md") in listed:
                return _as_chapter(contents)
    return ()


def _as_chapter(contents: Skim) -> tuple[PageLink, ...]:
    """Its links, where those in its own text are taken to lie under its title."""
    return tuple(
        PageLink(link.address, link.text, (contents.title, *link.chapters), listed=True)
        if link.listed and contents.is_listing
        else link
        for link in contents.links
    )


def _listed(links: Iterable[PageLink]) -> dict[str, ListedPage]:
    """Each page once, in the order of the lists. A link outside them, such as Next, comes after."""
    listed: dict[str, ListedPage] = {}
    for link in sorted(links, key=lambda link: not link.listed):
        if not _NOT_A_LESSON.fullmatch(link.text):
            page = listed.setdefault(link.address, ListedPage(link.address, link.chapters))
            page.labels.append(link.text)
    return listed


async def _promising(
    inquiry: Inquiry, topic: TopicWords, listed: dict[str, ListedPage]
) -> list[str]:
    """The pages that are worth opening, the likeliest first."""
    if not topic.stems:  # the topic is the whole work, so its opening is where to start
        return list(listed)[:MOST_PAGES]

    def promise(page: ListedPage) -> float:
        own = max(map(topic.share_in, page.labels), default=0)
        return own + any(map(topic.named_by, page.chapters))

    promises = {address: promise(page) for address, page in listed.items()}
    named = [address for address in listed if promises[address] >= 0.5]
    named.sort(key=lambda address: -promises[address])
    # Files cost nothing to fetch, so their text can be searched as well as their titles.
    files = [address for address in listed if not is_web_address(address)]
    in_text = await abandonable(lambda: likeliest(topic, files, inquiry.may_read))
    return [*named[:MOST_OPENED], *in_text]


def _work(
    topic: TopicWords, title: str, listed: dict[str, ListedPage], opened: dict[str, Skim]
) -> Work:
    pages = [page for page in listed.values() if page.address in opened]
    return Work.of(title, [rated(topic, opened[page.address], page.chapters) for page in pages])


def _neighbours(work: Work, listed: dict[str, ListedPage], opened: dict[str, Skim]) -> list[str]:
    """The unopened pages in the chapter of the best page."""
    if not work.pages:
        return []
    best = max(work.pages, key=lambda page: page.score).skim
    chapter = next(listed[address].chapters for address in opened if opened[address] is best)
    if not chapter:
        return []
    in_chapter = [page.address for page in listed.values() if page.chapters == chapter]
    return [address for address in in_chapter if address not in opened][:MOST_NEIGHBOURS]
