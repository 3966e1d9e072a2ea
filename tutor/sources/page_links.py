"""A page's links, with the chapters that they are listed under.

Tables of contents differ in everything but their shape, which is nested lists of links: so are
mdBook's, Sphinx's, DocBook's and OpenStax's, and `SUMMARY.md` and `llms.txt` once rendered.
"""

import os
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from lxml.html import HtmlElement

from tutor.core.language.text import one_line
from tutor.core.links import is_web_address

MOST_LINKS = 5000
_LISTS = ("ol", "ul", "dl")
_LINKS_TO_CONTENTS = (
    "//iframe[contains(@src, 'toc')]/@src",  # mdBook
    "//link[@rel='contents' or @rel='toc' or @rel='up']/@href",
    "//a[@rel='contents' or @rel='toc' or @rel='up' or @accesskey='u' or @accesskey='U']/@href",
    "//a[normalize-space() = 'Contents'"
    " or contains(., 'Table of contents') or contains(., 'Table of Contents')]/@href",
    "//link[@rel='home' or @rel='start']/@href|//a[@accesskey='h']/@href",  # DocBook
)


@dataclass(frozen=True)
class PageLink:
    address: str  # of the whole page
    text: str
    chapters: tuple[str, ...] = ()  # the items that it is listed under, outermost first
    listed: bool = False  # whether it is an item of a list at all


def links_in(root: HtmlElement, address: str) -> tuple[PageLink, ...]:
    labels: dict[HtmlElement, str] = {}

    def label(item: HtmlElement) -> str:
        if item not in labels:
            labels[item] = one_line(_own_text(item))
        return labels[item]

    links = []
    for anchor in root.findall(".//a[@href]")[:MOST_LINKS]:
        if target := joined(address, anchor.get("href", "")):
            chapters = tuple(label(item) for item in _items_above(anchor))
            listed = next(anchor.iterancestors("li", "dt"), None) is not None
            links.append(PageLink(target, one_line(anchor.text_content()), chapters, listed))
    return tuple(links)


def contents_pages(root: HtmlElement, address: str) -> tuple[str, ...]:
    """The pages that this one points to as its table of contents, its chapter or its book."""
    targets = [joined(address, str(href)) for way in _LINKS_TO_CONTENTS for href in root.xpath(way)]
    return tuple(dict.fromkeys(target for target in targets if target and target != address))


def joined(address: str, href: str) -> str:
    """The page that a link leads to, or "". No link leads from the web to a file, or back."""
    target = href.strip().partition("#")[0]
    return _page_at(address, target) if target else ""


@lru_cache(maxsize=2000)  # a manual's page links to the same few pages thousands of times
def _page_at(address: str, target: str) -> str:
    try:
        if is_web_address(address):
            url = urljoin(address, target)
            return url if is_web_address(url) else ""
        parts = urlsplit(target)
    except ValueError:
        return ""
    if parts.scheme or parts.netloc:
        return ""
    return os.path.normpath(os.path.join(os.path.dirname(address), unquote(parts.path)))  # noqa: PTH118, PTH120


def _items_above(anchor: HtmlElement) -> list[HtmlElement]:
    """The list items under which the anchor's own is nested, outermost first."""
    items = []
    nested = False
    for ancestor in anchor.iterancestors():
        if ancestor.tag in _LISTS:
            nested = True
        elif nested and ancestor.tag == "li":
            items.append(ancestor)
        elif nested and ancestor.tag == "dd" and (term := ancestor.getprevious()) is not None:
            items.append(term)
    return items[::-1]


def _own_text(item: HtmlElement) -> str:
    """An item's text without that of the lists inside it."""
    pieces = [item.text or ""]
    for child in item:
        if child.tag not in _LISTS:
            pieces.append(_own_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
