"""MediaWiki's API, asked no more often than Wikimedia allows."""

import asyncio
import html
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import lxml.html
import msgspec

from tutor.core.errors import WebError
from tutor.sources.web.fetch import Download, RateLimitError
from tutor.sources.web.gather import Web

REQUESTS_A_MINUTE = 10
REQUESTS_A_MINUTE_WITH_CONTACT = 200
LONGEST_WAIT = 5  # seconds, for a turn to ask

_LANGUAGES = """ar Arabic, bg Bulgarian, bn Bengali, ca Catalan, cs Czech, da Danish, de German,
el Greek, en English, es Spanish, et Estonian, fa Persian, fi Finnish, fr French, he Hebrew,
hi Hindi, hr Croatian, hu Hungarian, id Indonesian, it Italian, ja Japanese, ko Korean,
lt Lithuanian, ms Malay, nl Dutch, no Norwegian, pl Polish, pt Portuguese, ro Romanian, ru Russian,
sk Slovak, sl Slovenian, sr Serbian, sv Swedish, sw Swahili, ta Tamil, te Telugu, th Thai,
tl Tagalog, tr Turkish, uk Ukrainian, ur Urdu, vi Vietnamese, zh Chinese, zh Mandarin"""
_APPARATUS = (
    *("navbox", "sidebar", "infobox", "hatnote", "metadata", "noprint", "toc"),
    *("reflist", "references", "refbegin", "reference", "mw-editsection"),
)


class WikiResult(msgspec.Struct):
    title: str
    redirecttitle: str = ""  # the other name under which it was found


class _WikiResults(msgspec.Struct):
    search: list[WikiResult]


class _Translation(msgspec.Struct):
    lang: str
    title: str


class _WikiArticle(msgspec.Struct):
    title: str
    text: str = ""
    properties: dict[str, object] | list[object] = {}  # PHP writes an empty object as a list
    langlinks: list[_Translation] = []


class _WikiError(msgspec.Struct):
    code: str


class _WikiAnswer(msgspec.Struct):
    query: _WikiResults | None = None
    parse: _WikiArticle | None = None
    error: _WikiError | None = None


def language_code(language: str) -> str:
    """The code of the wiki for "Spanish" or "Brazilian Portuguese"; English if there is none."""
    for entry in _LANGUAGES.split(","):
        code, name = entry.split()
        if name.casefold() in language.casefold().split() or code == language.casefold():
            return code
    return "en"


@dataclass(frozen=True)
class Wiki:
    name: str
    address: str  # of the site, or of its `api.php`
    trusted: bool = False  # whether the user named it, so that it may be a private one

    async def search(self, web: Web, query: str) -> list[WikiResult]:
        answer = await self._ask(
            web, action="query", list="search", srsearch=query, srlimit="5", srprop="redirecttitle"
        )
        return answer.query.search if answer.query else []

    async def article(self, web: Web, title: str) -> Download | None:
        """The article as a web page, whose formulas are MathML. None if it only lists meanings."""
        answer = await self._ask(
            web, action="parse", page=title, prop="text|properties", redirects="1"
        )
        article = answer.parse
        if article is None or not article.text.strip() or "disambiguation" in article.properties:
            return None
        heading = html.escape(article.title)
        page = (
            f'<html><head><meta charset="utf-8"><title>{heading} - {self.name}</title></head>'
            f"<body><main><h1>{heading}</h1>{_without_apparatus(article.text)}</main></body></html>"
        )
        path = quote(article.title.replace(" ", "_"), safe="/:,")
        return Download(f"{self._site}/wiki/{path}", page.encode(), ".html")

    async def translated_title(self, web: Web, title: str, code: str) -> str:
        """What the wiki of that language calls the article, or "" if it has none."""
        answer = await self._ask(web, action="parse", page=title, prop="langlinks", redirects="1")
        translations = answer.parse.langlinks if answer.parse else []
        return next((other.title for other in translations if other.lang == code), "")

    @property
    def _site(self) -> str:
        return self.address.rstrip("/").removesuffix("/api.php").removesuffix("/w")

    async def _ask(self, web: Web, **parameters: str) -> _WikiAnswer:
        api = self.address if self.address.endswith("/api.php") else f"{self._site}/w/api.php"
        address = f"{api}?{urlencode(parameters | {'format': 'json', 'formatversion': '2'})}"
        if self.trusted:
            web = replace(web, guard=web.guard.allowing(urlsplit(api).netloc))
        page = web.cached(address) or await _paced(web, address)
        try:
            answer = msgspec.json.decode(page.body, type=_WikiAnswer)
        except msgspec.DecodeError as error:
            raise WebError("it did not answer as MediaWiki does") from error
        if answer.error and answer.error.code != "missingtitle":
            web.forget(address)
            raise WebError(f"it answered with the error “{answer.error.code[:40]}”")
        return answer


async def _paced(web: Web, address: str) -> Download:
    """Ask when it is our turn. The turns are noted on disk, since the limit is on the machine."""
    record = web.cache / "wikimedia-requests.json"
    allowed = REQUESTS_A_MINUTE_WITH_CONTACT if web.contact else REQUESTS_A_MINUTE
    now = time.time()
    recent = [moment for moment in _moments(record) if abs(now - moment) < 60]
    turn = recent[-allowed] + 60 if len(recent) >= allowed else now
    if turn - now > LONGEST_WAIT:
        cure = "" if web.contact else "; the `contact` setting raises that"
        raise RateLimitError(f"it allows no more requests this minute{cure}")
    _note(record, [*recent, turn])
    await asyncio.sleep(turn - now)
    try:
        return await web.todays(address)
    except RateLimitError:
        _note(record, [now] * allowed)  # so that it is left alone for a minute
        raise


def _moments(record: Path) -> list[float]:
    try:
        return msgspec.json.decode(record.read_bytes(), type=list[float])
    except (OSError, msgspec.DecodeError):
        return []


def _note(record: Path, moments: list[float]) -> None:
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(msgspec.json.encode(moments))


def _without_apparatus(article: str) -> str:
    """Without its menus, boxes and footnotes."""
    root = lxml.html.fragment_fromstring(article, create_parent="div")
    for name in _APPARATUS:
        for element in root.find_class(name):
            element.drop_tree()
    # A formula's MathML is hidden behind a picture of it, and it is the MathML that can be read.
    for wrapper in root.xpath(".//*[math][@style]"):
        del wrapper.attrib["style"]
    for picture in root.xpath(".//img[contains(@class, 'mwe-math-fallback')]"):
        picture.drop_tree()
    return lxml.html.tostring(root, encoding="unicode")
