"""A source that the learner names: a file, a folder, a page or a site."""

from pathlib import Path
from urllib.parse import urlsplit

from tutor.core.links import is_web_address
from tutor.sources.contents import contents
from tutor.sources.finding.browsing import beside, browse, browse_around
from tutor.sources.finding.folders import work_among
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.work import RatedWork
from tutor.sources.skim import Skim
from tutor.sources.threads import abandonable


async def work_at(inquiry: Inquiry, source: str) -> RatedWork:
    """Its pages on the topic, which may be none. Raises `WebError` or `SourceError`."""
    if is_web_address(source):
        return await _site(inquiry, source)
    path = Path(source)
    inquiry.check_readable(path)
    listing = await abandonable(lambda: contents(path))
    files = [file for file in listing.files.values() if inquiry.may_read(file)]
    return await abandonable(lambda: work_among(inquiry.topic, path.name, files, inquiry.cache))


async def lone_page(inquiry: Inquiry, source: str) -> Skim | None:
    """The page or file at that address, unless it is a folder or a table of contents."""
    if not is_web_address(source) and Path(source).is_dir():
        return None
    page = await inquiry.open(source, to_study=True)
    if page.is_listing and is_web_address(source):
        return None
    return page


def is_front_page(address: str) -> bool:
    """Whether the address may stand for a whole site, as well as for the page that is there."""
    path = urlsplit(address).path.removesuffix("index.html")
    return is_web_address(address) and (not path or path.endswith("/"))


async def _site(inquiry: Inquiry, address: str) -> RatedWork:
    page = await inquiry.open(address, to_study=True)
    if not page.is_listing:
        return await browse_around(inquiry, [page])
    links = beside(page.address, page.links)
    # A table of contents may not say whose it is, as mdBook's doesn't. Its first page will.
    first = await inquiry.open_each(link.address for link in links[:1])
    title = next(iter(first.values()), page).work
    return await browse(inquiry, inquiry.topic.within_site(f"{page.title} {title}"), title, links)
