"""Keyless search. Only the addresses are used: a result's snippet is no evidence."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import httpx
import orjson

from tutor.core.errors import WebError
from tutor.sources.threads import abandonable
from tutor.sources.web import fetch
from tutor.sources.web.proxies import proxy_for

# Left to choose, ddgs starts with encyclopedias. It asks two of these at a time, until it has
# enough results, and skips any that its release has switched off.
ENGINES = ("duckduckgo", "brave", "mojeek", "startpage", "yahoo")
ENGINE_SECONDS = 5
RESULTS = 10


class Searcher(Protocol):
    async def search(self, query: str) -> list[str]:
        """Addresses, best first."""


@dataclass(frozen=True)
class PublicEngines:
    """Several search engines through `ddgs`, so that one which blocks us doesn't end a search."""

    names: Sequence[str] = ENGINES

    async def search(self, query: str) -> list[str]:
        return await abandonable(lambda: self._search(query))

    def _search(self, query: str) -> list[str]:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        logging.getLogger("ddgs").setLevel(logging.CRITICAL)
        proxy = proxy_for(httpx.URL("https://duckduckgo.com"))
        try:
            engines = DDGS(proxy=proxy, timeout=ENGINE_SECONDS)
            results = engines.text(query, backend=",".join(self.names), max_results=RESULTS)
        except DDGSException as error:  # a rate limit, an outage and no result all look alike
            raise WebError("the search gave nothing") from error
        return [str(result["href"]) for result in results]


@dataclass(frozen=True)
class SearXNG:
    """The user named this address, so it may be a private one."""

    address: str
    contact: str = ""

    async def search(self, query: str) -> list[str]:
        try:
            url = httpx.URL(self.address)
            url = url.copy_with(path=url.path.rstrip("/").removesuffix("/search") + "/search")
            url = url.copy_merge_params({"q": query, "format": "json"})
            async with (
                fetch.client(proxy_for(url)) as http,
                http.stream("GET", url, headers=fetch.headers(self.contact)) as response,
            ):
                if (status := response.status_code) != 200:
                    hint = "; is its JSON format enabled?" if status == 403 else ""
                    raise WebError(f"SearXNG answered HTTP {status}{hint}")
                results = orjson.loads(await fetch.body_of(response))["results"]
            return [str(result["url"]) for result in results if "url" in result]
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise WebError("SearXNG can't be reached") from error
        except (ValueError, LookupError, TypeError) as error:
            raise WebError("the search address did not answer as SearXNG does") from error
