"""Fetching one page, within limits, and finding its main text."""

import warnings
import zlib
from dataclasses import dataclass
from datetime import date

import httpx

from tutor.core.errors import GoneError, WebError
from tutor.core.language.text import shorten
from tutor.core.web_passage import Page
from tutor.sources.web.guard import Guard

MAX_BYTES = 2_000_000
MAX_STUDIED_BYTES = 50_000_000  # of a page or a book that the learner names
MAX_REDIRECTS = 4
HEADERS = {"User-Agent": "honest-tutor", "Accept-Encoding": "gzip"}
_READABLE = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")


@dataclass(frozen=True)
class Download:
    url: str
    body: bytes
    html: bool
    charset: str | None


async def body_of(response: httpx.Response, limit: int = MAX_BYTES) -> bytes:
    """Unpacked here, since httpx would expand a compression bomb before it could be measured."""
    packed = response.headers.get("content-encoding", "identity") != "identity"
    unpacker, body = zlib.decompressobj(zlib.MAX_WBITS | 32), bytearray()
    try:
        async for chunk in response.aiter_raw():
            body += unpacker.decompress(chunk, limit + 1) if packed else chunk
            if len(body) > limit:
                raise WebError(f"the page is over {limit // 10**6} MB")
    except zlib.error as error:
        raise WebError("the page arrived damaged") from error
    return bytes(body)


async def download(
    address: str,
    guard: Guard,
    transport: httpx.AsyncBaseTransport | None = None,
    *,
    to_study: bool = False,
) -> Download:
    """Each hop has its own client, so no connection or cookie passes from one host to another."""
    try:
        url = httpx.URL(address)
        for _ in range(MAX_REDIRECTS + 1):
            pinned = url.copy_with(host=await guard.address_of(url))
            headers = HEADERS | {"Host": url.netloc.decode()}
            name = {"sni_hostname": url.raw_host.decode()}  # which the certificate must match
            async with (
                httpx.AsyncClient(transport=transport or httpx.AsyncHTTPTransport()) as http,
                http.stream("GET", pinned, headers=headers, extensions=name) as response,
            ):
                if not response.has_redirect_location:
                    return await _read(response, url, to_study)
                url = url.join(response.headers["location"])
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OverflowError) as error:
        raise WebError(f"the page could not be fetched ({type(error).__name__})") from error
    raise WebError("the page redirects too often")


async def _read(response: httpx.Response, url: httpx.URL, to_study: bool) -> Download:
    if response.status_code != 200:
        failure = GoneError if response.status_code in (404, 410) else WebError
        raise failure(f"{url.host} answered HTTP {response.status_code}")
    kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().casefold()
    if kind not in _READABLE and not to_study:
        raise WebError("the page is not text")
    body = await body_of(response, MAX_STUDIED_BYTES if to_study else MAX_BYTES)
    return Download(str(url), body, "html" in kind, response.charset_encoding)


def page_of(fetched: Download) -> Page:
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns of SOCKS, which is unused
        import trafilatura
        from trafilatura.settings import Document

    source: str | bytes = fetched.body  # with no charset in its header, a page names its own
    try:
        if fetched.charset or not fetched.html:
            source = fetched.body.decode(fetched.charset or "utf-8", "replace")
    except LookupError:
        source = fetched.body.decode(errors="replace")
    host = httpx.URL(fetched.url).host
    if not fetched.html:
        return Page(fetched.url, host, str(source))
    found = trafilatura.bare_extraction(
        source,
        include_comments=False,
        fast=True,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": False},
    )
    if not isinstance(found, Document) or not found.text:
        raise WebError("the page has no text without its scripts")
    published = date.fromisoformat(found.date) if found.date else None
    return Page(fetched.url, shorten(found.title or host, 80), found.text, published)
