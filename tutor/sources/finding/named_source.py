"""A source that the learner names: a file, a folder, a page or a site."""

from pathlib import Path

from tutor.core.links import is_web_address
from tutor.sources.contents import contents
from tutor.sources.finding.browsing import beside, browse, browse_around
from tutor.sources.finding.folders import work_among
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.work import Work
from tutor.sources.threads import abandonable


async def work_at(inquiry: Inquiry, source: str) -> Work:
    """Its pages on the topic, which may be none. Raises `WebError` or `SourceError`."""
    if is_web_address(source):
        return await _site(inquiry, source)
    path = Path(source)
    inquiry.check_readable(path)
    listing = await abandonable(lambda: contents(path))
    files = [file for file in listing.files.values() if inquiry.may_read(file)]
    return await abandonable(lambda: work_among(inquiry.topic, path.name, files, inquiry.cache))


async def _site(inquiry: Inquiry, address: str) -> Work:
    page = await inquiry.open(address, to_study=True)
    if page.is_listing:
        topic = inquiry.topic.within_site(f"{page.title} {page.work}")
        return await browse(inquiry, topic, page.work, beside(page.address, page.links))
    return await browse_around(inquiry, [page])
