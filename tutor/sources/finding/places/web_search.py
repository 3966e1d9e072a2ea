"""A web search for the topic's name, and the pages around its best results."""

import asyncio
from urllib.parse import urlsplit

from tutor.core.errors import WebError
from tutor.sources.finding.browsing import browse_around
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import RatedPage, rated
from tutor.sources.finding.work import Work
from tutor.sources.skim import Skim

MOST_RESULTS = 10
MOST_SITES = 3  # whose contents are followed


class WebSearch:
    online = True
    doing = "Searching the web"

    async def works(self, inquiry: Inquiry) -> list[Work]:
        try:
            found = await inquiry.on_the_web(
                "search", lambda web: web.searcher.search(inquiry.name)
            )
        except WebError as error:
            inquiry.note_failure("search the web", error)
            return []
        results = await inquiry.open_each(found[:MOST_RESULTS])
        if not results:  # only now is it worth saying why
            await inquiry.open_each(found[:1], "what the search found")
        sites: dict[tuple[str, str], list[Skim]] = {}
        for page in _on_topic(inquiry, list(results.values())):
            sites.setdefault((urlsplit(page.address).netloc, page.work), []).append(page)
        best_sites = list(sites.values())[:MOST_SITES]
        works = await asyncio.gather(*(browse_around(inquiry, pages) for pages in best_sites))
        return sorted(works, key=lambda work: -work.weight)


def _on_topic(inquiry: Inquiry, results: list[Skim]) -> list[Skim]:
    """The results that are about the topic, the most squarely first."""
    pages: list[RatedPage] = [rated(inquiry.topic.within_site(s.work), s) for s in results]
    return [page.skim for page in sorted(pages, key=lambda page: -page.score) if page.score]
