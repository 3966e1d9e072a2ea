"""A quick look at a page or a file: what it is called, what words it has and where it links.

Choosing sources looks at dozens of pages while the learner waits, so a skim cuts no sentences and
notes no places. What is taught and quoted always comes from the readers.
"""

import hashlib
import os
import re
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

import lxml.etree
import lxml.html
import msgspec
from lxml.html import HtmlElement
from markdown_it import MarkdownIt

from tutor.core.errors import WebError
from tutor.core.language.text import one_line, shorten
from tutor.sources import readers
from tutor.sources.page_links import PageLink, contents_pages, joined, links_in
from tutor.sources.readers.reading import MAX_TEXT_BYTES, SourceError, checked_size, decoded
from tutor.sources.web.fetch import Download

LONGEST_TITLE = 80
# The share of its text that is links, on a page that opens a chapter and on a mere list of pages.
CHAPTER_FRONT, LISTING = 0.25, 0.5
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")

_ONE_READER = threading.Lock()  # the PDF library crashes if two threads use it
_SURROUNDINGS = (
    ".//script|.//style|.//nav|.//footer|.//noscript|.//template|.//math|.//svg"
    "|.//*[@role='navigation' or @class='navheader' or @class='navfooter' or @class='headerlink']"
)
_BLOCKS = ("p", "div", "li", "dt", "dd", "tr", "td", "th", "pre", "br", "h1", "h2", "h3", "h4")
_DATES = (
    "//meta[@property='article:modified_time' or @property='article:published_time'"
    " or @name='date' or @itemprop='datePublished']/@content|//time/@datetime"
)
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.S)
_TITLE_SEPARATOR = re.compile(r" (?:-|–|—|\||·|::|»|›) ")
_NUMBERING = re.compile(r"^(?:Chapter |Part )?(?:\d+(?:\.\d+)+\.?|(?:\d+|[IVX]+)\.) ")


@dataclass(frozen=True)
class Skim:
    address: str  # a URL, or an absolute path
    title: str
    text: str
    work: str = ""  # the book or site that it says it belongs to
    headings: tuple[str, ...] = ()
    links: tuple[PageLink, ...] = ()
    linked_in_text: frozenset[str] = frozenset()  # the addresses that are not only in its menus
    contents_pages: tuple[str, ...] = ()  # where its table of contents may be, likeliest first
    linked_share: float = 0  # of its text, that lies in links
    published: date | None = None
    download: Download | None = None  # what to keep, if it came from the web

    @property
    def is_listing(self) -> bool:
        """Whether it is a list of other pages, with little to learn from it."""
        return self.linked_share > LISTING


def skim_file(path: Path, cache: Path | None = None) -> Skim:
    """Raises `SourceError` if the file can't be read. A book's skim is kept in the `cache`."""
    suffix = path.suffix.casefold()
    if not os.path.exists(path):  # noqa: PTH110 (Path's own raises if a name is too long)
        raise SourceError(f"{path} is not there.")
    if not readers.is_readable(path.name) or not path.is_file():
        raise SourceError(f"{path} is not a file that the tutor can read.")
    try:
        if suffix not in (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES):
            return _cached(path, cache) if cache else _through_reader(path, str(path))
        checked_size(path, MAX_TEXT_BYTES)
        body = path.read_bytes()
    except OSError as error:
        raise SourceError(f"Can't read {path}: {error.strerror}.") from None
    return _markup(body, str(path), is_html=suffix in HTML_SUFFIXES)


def skim_download(page: Download) -> Skim:
    """Raises `WebError` if the page has nothing to read."""
    try:
        if page.suffix in (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".txt"):  # llms.txt is Markdown
            skim = _markup(page.body, page.url, is_html=page.suffix in HTML_SUFFIXES)
        elif readers.is_readable(page.suffix):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"page{page.suffix}")
                path.write_bytes(page.body)
                skim = _through_reader(path, page.url)
        else:
            raise WebError("the page is not text")
    except (SourceError, OSError) as error:
        raise WebError("the page can't be read") from error
    if not skim.text.strip() and not skim.links:
        raise WebError("the page has no text without its scripts")
    return replace(skim, work=skim.work or _site_name(page.url), download=page)


def _cached(path: Path, cache: Path) -> Skim:
    facts = path.stat()
    stamp = (facts.st_size, facts.st_mtime_ns)
    record = cache / hashlib.sha256(bytes(path)).hexdigest()[:24]
    with suppress(OSError, msgspec.DecodeError):
        then, skim = msgspec.msgpack.decode(record.read_bytes(), type=tuple[tuple[int, int], Skim])
        if then == stamp:
            return skim
    skim = _through_reader(path, str(path))
    with suppress(OSError, UnicodeError):  # only a cache
        cache.mkdir(parents=True, exist_ok=True)
        record.write_bytes(msgspec.msgpack.encode((stamp, skim)))
    return skim


def _through_reader(path: Path, address: str) -> Skim:
    with _ONE_READER:
        passages = list(readers.read(path))
    headings = tuple(dict.fromkeys(heading for passage in passages for heading in passage.trail))
    outermost = {passage.trail[0] for passage in passages if passage.trail}
    title = outermost.pop() if len(outermost) == 1 else _file_name(address)
    text = "\n".join(passage.text for passage in passages)
    return Skim(address, shorten(title, LONGEST_TITLE), text, headings=headings)


def _markup(body: bytes, address: str, *, is_html: bool) -> Skim:
    source = decoded(body, address)
    if not is_html:
        source = _markdown_as_html(source)
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        root = lxml.html.document_fromstring(source.encode(errors="replace"), parser=parser)
    except lxml.etree.ParserError:  # an empty page
        return Skim(address, _file_name(address), "")
    # Links come first, since a table of contents is often among the surroundings.
    links, published = links_in(root, address), _published(root)
    leads_to_contents, named_work = contents_pages(root, address), _named_work(root)
    window_title = one_line(root.findtext(".//title") or "")
    main = _main_part(root)
    headings = [_text(heading) for heading in main.iter("h1", "h2", "h3", "h4")]
    title, work = _title_and_work(window_title, headings)
    text = "\n".join(line for line in map(one_line, _lines(main)) if line)
    anchors = main.findall(".//a[@href]")
    linked_share = sum(len(_text(anchor)) for anchor in anchors) / max(len(text), 1)
    in_text = {joined(address, anchor.get("href", "")) for anchor in anchors}
    if linked_share < CHAPTER_FRONT:  # so its lists are prose, and their items no chapters
        links = tuple(
            replace(link, chapters=()) if link.address in in_text else link for link in links
        )
    return Skim(
        address,
        shorten(_NUMBERING.sub("", title) or _file_name(address), LONGEST_TITLE),
        text,
        work=shorten(named_work or work, LONGEST_TITLE),
        headings=tuple(headings),
        links=links,
        linked_in_text=frozenset(in_text),
        contents_pages=leads_to_contents,
        linked_share=linked_share,
        published=published,
    )


def _markdown_as_html(source: str) -> str:
    title = ""
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        if named := re.search(r"^title: *(.+)", front[1], re.M):
            title = "# " + named[1].strip("\"' ") + "\n"
    return str(MarkdownIt().render(title + source))


def _main_part(root: HtmlElement) -> HtmlElement:
    """The page without its menus, which in mdBook hold a heading "Keyboard shortcuts"."""
    marked = root.xpath("//main") or root.xpath("//*[@role='main']") or root.xpath("//article")
    main: HtmlElement = marked[0] if len(marked) == 1 else next(root.iter("body"), root)
    for element in main.xpath(_SURROUNDINGS):
        element.drop_tree()
    return main


def _lines(main: HtmlElement) -> list[str]:
    """The text of each block. The tree is marked up in the making."""
    for block in main.iter(*_BLOCKS):
        block.text = "\u2029" + (block.text or "")
        block.tail = "\u2029" + (block.tail or "")
    return main.text_content().split("\u2029")


def _title_and_work(window_title: str, headings: list[str]) -> tuple[str, str]:
    """A window's title is mostly "page - site", and the first heading tells which is which."""
    heading = headings[0] if headings else ""
    parts = _TITLE_SEPARATOR.split(window_title)
    if len(parts) == 1:
        return window_title or heading, ""
    if heading and window_title.startswith(heading):
        return heading, parts[-1] if parts[-1] not in heading else ""
    if heading and window_title.endswith(heading):
        return heading, parts[0]
    return parts[0], parts[-1]


def _named_work(root: HtmlElement) -> str:
    """The name that DocBook gives its link home, or that the page gives for sharing."""
    names = root.xpath("//a[@accesskey='h']/@title|//meta[@name='citation_book_title']/@content")
    names = names or root.xpath("//meta[@property='og:site_name']/@content")
    return one_line(str(names[0])) if names else ""


def _published(root: HtmlElement) -> date | None:
    for stamp in root.xpath(_DATES):
        with suppress(ValueError):
            return date.fromisoformat(str(stamp)[:10])
    return None


def _text(element: HtmlElement) -> str:
    return one_line(element.text_content())


def _site_name(url: str) -> str:
    """The host and the first folder, since one host may serve several manuals."""
    address = urlsplit(url)
    folders = address.path.split("/")[1:-1]
    return "/".join([(address.hostname or "").removeprefix("www."), *folders[:1]])


def _file_name(address: str) -> str:
    return one_line(Path(address.rstrip("/")).stem)
