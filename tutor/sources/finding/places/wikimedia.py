"""Wikipedia and Wikibooks, in the learner's language."""

from dataclasses import dataclass

from tutor.core.errors import WebError
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import RatedPage, TopicWords, rated
from tutor.sources.finding.work import RatedWork
from tutor.sources.skim import skim_download
from tutor.sources.threads import abandonable
from tutor.sources.web.mediawiki import Wiki, WikiResult, language_code

MOST_ARTICLES = 2  # that are read, since a client with no contact gets ten requests a minute


@dataclass(frozen=True)
class WikimediaSite:
    name: str  # "Wikipedia" or "Wikibooks"
    mirror: str = ""  # an address to use in place of the public site, whatever the language
    online = True

    @property
    def doing(self) -> str:
        return f"Looking in {self.name}"

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        code = language_code(inquiry.language)
        try:
            pages = await self._articles(inquiry, self._wiki(code))
            if not pages and code != "en" and not self.mirror:
                pages = await self._by_english_name(inquiry, code)
        except WebError as error:
            inquiry.note_failure(f"read {self.name}", error)
            return []
        return [RatedWork.of(self.name, pages)]

    def _wiki(self, code: str) -> Wiki:
        address = self.mirror or f"https://{code}.{self.name.lower()}.org"
        return Wiki(self.name, address, trusted=bool(self.mirror))

    async def _articles(self, inquiry: Inquiry, wiki: Wiki) -> list[RatedPage]:
        """The article of the topic's very name or, if there is none, the best that are on it."""
        pages = []
        for result in (await _results(inquiry, wiki))[:MOST_ARTICLES]:
            is_its_own = _is_named(result, inquiry.topic)
            topic = TopicWords.of(result.title) if is_its_own else inquiry.topic
            page = await _article(inquiry, wiki, result.title, topic)
            if page and is_its_own:
                return [page]
            if page:
                pages.append(page)
        return pages

    async def _by_english_name(self, inquiry: Inquiry, code: str) -> list[RatedPage]:
        """Someone who is taught in Spanish may still have typed "photosynthesis"."""
        english = self._wiki("en")
        results = await _results(inquiry, english)
        if not results or not _is_named(results[0], inquiry.topic):
            return []
        title = await inquiry.on_the_web(
            self.name, lambda web: english.translated_title(web, results[0].title, code)
        )
        wiki = self._wiki(code) if title else english
        title = title or results[0].title
        page = await _article(inquiry, wiki, title, TopicWords.of(title))
        return [page] if page else []


async def _results(inquiry: Inquiry, wiki: Wiki) -> list[WikiResult]:
    """In the wiki's own order, but for an article of the topic's very name, which goes first."""
    results = await inquiry.on_the_web(wiki.name, lambda web: wiki.search(web, inquiry.name))
    return sorted(results, key=lambda result: not _is_named(result, inquiry.topic))


def _is_named(result: WikiResult, topic: TopicWords) -> bool:
    return topic in map(TopicWords.of, (result.title, result.redirecttitle))


async def _article(inquiry: Inquiry, wiki: Wiki, title: str, topic: TopicWords) -> RatedPage | None:
    download = await inquiry.on_the_web(wiki.name, lambda web: wiki.article(web, title))
    if download is None:
        return None
    skim = await abandonable(lambda: skim_download(download))
    page = rated(topic.within_site(title), skim)
    return page if page.score else None
