"""A web search for the topic's name, and the pages around its best results."""

import asyncio
from collections.abc import Iterable
from urllib.parse import urlsplit

from tutor.core.errors import WebError
from tutor.core.links import is_web_address
from tutor.sources.finding.browsing import browse_around
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import rated
from tutor.sources.finding.work import RatedWork, foremost
from tutor.sources.skim import Skim

MOST_RESULTS = 10
MOST_SITES = 3  # whose contents are followed
LEAST_LIKENESS = 0.2
WIKIMEDIA_HOSTS = tuple(
    f".{name}.org" for name in ("wikipedia", "wikibooks", "wiktionary", "wikiversity", "wikisource")
)


class WebSearch:
    online = True
    doing = "Searching the web"

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        try:
            found = await inquiry.on_the_web(
                "search", lambda web: web.searcher.search(inquiry.name)
            )
        except WebError as error:
            inquiry.note_failure("search the web", error)
            return []
        inquiry.renew_time()  # the engines may have used it up
        found = list(filter(is_web_address, found))  # or a result could name one of our files
        results = await inquiry.open_each(found[:MOST_RESULTS])
        if not results:  # only now is it worth saying why
            await inquiry.open_each(found[:1], "what the search found")
        best_sites = _by_site(inquiry, results.values())[:MOST_SITES]
        works = await asyncio.gather(*(_work_around(inquiry, pages) for pages in best_sites))
        return _in_one_sense(foremost(sorted(works, key=lambda work: -work.weight)))


async def _work_around(inquiry: Inquiry, results: list[Skim]) -> RatedWork:
    """Wikimedia's links are not followed, since that would soon pass its rate limit."""
    if not f".{urlsplit(results[0].address).hostname}".endswith(WIKIMEDIA_HOSTS):
        return await browse_around(inquiry, results)
    pages = [rated(inquiry.topic.within_site(skim.work), skim) for skim in results]
    return RatedWork.of(results[0].work, [page for page in pages if page.score])


def _by_site(inquiry: Inquiry, results: Iterable[Skim]) -> list[list[Skim]]:
    """The results that may lead to the topic, site by site, the best of each first."""
    pages = [rated(inquiry.topic.within_site(skim.work), skim) for skim in results]
    sites: dict[tuple[str, str], list[Skim]] = {}
    for page in sorted(pages, key=lambda page: -page.score):
        skim = page.skim
        # A page that misses may still be in the right manual, or be its table of contents.
        is_near = inquiry.topic.share_in(skim.work) or inquiry.topic.named_by(skim.title)
        if page.score or is_near:
            sites.setdefault((urlsplit(skim.address).netloc, skim.work), []).append(skim)
    return list(sites.values())


def _in_one_sense(works: list[RatedWork]) -> list[RatedWork]:
    """The first work and those like it: the limits of calculus don't go with those of SQLite."""
    return [work for work in works if work is works[0] or work.likeness(works[0]) >= LEAST_LIKENESS]
