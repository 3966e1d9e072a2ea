"""Keyless search. Only the addresses are used: a result's snippet is no evidence."""

import logging
from typing import Protocol

import httpx
import orjson

from tutor.core.errors import WebError
from tutor.sources.threads import abandonable
from tutor.sources.web.fetch import HEADERS, body_of

SECONDS = 4


class Searcher(Protocol):
    async def search(self, query: str) -> list[str]:
        """Addresses, best first."""


class DuckDuckGo:
    async def search(self, query: str) -> list[str]:
        return await abandonable(lambda: self._search(query))

    def _search(self, query: str) -> list[str]:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        logging.getLogger("ddgs").setLevel(logging.CRITICAL)
        try:
            # Left to choose, ddgs starts with encyclopedias.
            results = DDGS(timeout=SECONDS).text(query, backend="duckduckgo", max_results=10)
        except DDGSException as error:  # a rate limit, an outage and no result all look alike
            raise WebError("the search gave nothing") from error
        return [str(result["href"]) for result in results]


class SearXNG:
    """The user named this address, so it may be a private one."""

    def __init__(self, address: str) -> None:
        self._address = address

    async def search(self, query: str) -> list[str]:
        try:
            url = httpx.URL(self._address)
            url = url.copy_with(path=url.path.rstrip("/").removesuffix("/search") + "/search")
            url = url.copy_merge_params({"q": query, "format": "json"})
            async with (
                httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(), timeout=SECONDS) as http,
                http.stream("GET", url, headers=HEADERS) as response,
            ):
                if (status := response.status_code) != 200:
                    hint = "; is its JSON format enabled?" if status == 403 else ""
                    raise WebError(f"SearXNG answered HTTP {status}{hint}")
                results = orjson.loads(await body_of(response))["results"]
            return [str(result["url"]) for result in results if "url" in result]
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise WebError("SearXNG can't be reached") from error
        except (ValueError, LookupError, TypeError) as error:
            raise WebError("the search address did not answer as SearXNG does") from error
