"""Search and fetch under one deadline, with a day's cache of pages."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import orjson

from tutor.core.errors import GoneError, WebError
from tutor.core.web_passage import Page
from tutor.sources.threads import abandonable
from tutor.sources.web import fetch
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import Searcher

SECONDS = 4.5  # for a search and its pages together, so that no sitting waits 5
PAGES = 5
LATE = "the web did not answer in time"


@dataclass
class Haul:
    pages: dict[str, Page] = field(default_factory=dict)  # by the address asked for
    gone: set[str] = field(default_factory=set)
    failure: str = ""
    late: bool = False


@dataclass(frozen=True)
class Web:
    searcher: Searcher
    guard: Guard
    cache: Path
    today: date
    seconds: float = SECONDS

    async def gather(self, query: str = "", addresses: Sequence[str] = ()) -> Haul:
        """The pages at these addresses and, given a query, those that one search finds."""
        haul = Haul()
        arrived: dict[str, Page | fetch.Download] = {}
        order = list(dict.fromkeys(addresses))

        async def get(address: str) -> None:
            try:
                arrived[address] = self._kept(address) or await fetch.download(address, self.guard)
            except WebError as error:
                haul.failure = str(error)
                haul.gone |= {address} if isinstance(error, GoneError) else set()

        async def search() -> None:
            try:
                found = await self.searcher.search(query) if query else []
            except WebError as error:
                haul.failure = str(error)
                return
            new = [address for address in dict.fromkeys(found) if address not in order][:PAGES]
            order.extend(new)
            await asyncio.gather(*map(get, new))

        try:
            await asyncio.wait_for(asyncio.gather(*map(get, order), search()), self.seconds)
        except TimeoutError:
            haul.failure, haul.late = LATE, True
        for address in filter(arrived.__contains__, order):
            try:
                haul.pages[address] = await self._page(address, arrived[address])
            except WebError as error:
                haul.failure = str(error)
        return haul

    async def _page(self, address: str, arrived: Page | fetch.Download) -> Page:
        if isinstance(arrived, Page):
            return arrived
        try:
            page = await asyncio.wait_for(abandonable(lambda: fetch.page_of(arrived)), 10)
        except TimeoutError:
            raise WebError("the page is too tangled to read") from None
        with suppress(OSError, TypeError):  # only a cache
            self.cache.mkdir(parents=True, exist_ok=True)
            for old in self.cache.glob("*.json"):
                if not old.name.startswith(str(self.today)):
                    old.unlink()
            self._path(address).write_bytes(orjson.dumps(page))
        return page

    def _path(self, address: str) -> Path:
        name = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:24]
        return self.cache / f"{self.today}-{name}.json"

    def _kept(self, address: str) -> Page | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept = orjson.loads(self._path(address).read_bytes())
            published = date.fromisoformat(kept["published"]) if kept["published"] else None
            return Page(kept["url"], kept["title"], kept["text"], published)
        return None
