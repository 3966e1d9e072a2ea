"""Fetching one page, within limits."""

import html
import re
import ssl
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

import httpx

from tutor.core.errors import GoneError, WebError
from tutor.sources.readers import is_readable
from tutor.sources.web.guard import Guard

MAX_BYTES = 2_000_000
MAX_LESSON_BYTES = 8_000_000  # of a page of a manual or a textbook, or of its contents
MAX_PDF_BYTES = 20_000_000
MAX_STUDIED_BYTES = 50_000_000  # of a page or a book that the learner names
MAX_REDIRECTS = 4
PATIENCE = httpx.Timeout(20, connect=10)  # seconds of silence; callers limit the whole wait

_PDF = "application/pdf"
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "application/json": ".txt",
    _PDF: ".pdf",
}
_NOT_SHOWN = re.compile(rb"<noscript\b.*?</noscript>|<!--.*?-->", re.I | re.S)
_REFRESH = re.compile(rb"<meta\b[^>]*http-equiv\s*=\s*[\"']?refresh[^>]*>", re.I)
# A page that waits ten seconds or more before it moves on is meant to be read.
_REFRESH_TARGET = re.compile(
    rb"content\s*=\s*[\"']?\s*\d\s*[;,]\s*(?:url\s*=\s*)?'?([^\"'>]+)", re.I
)


class RateLimitError(WebError):
    """The site asked for fewer requests."""


@dataclass(frozen=True)
class Download:
    url: str  # where it was found, after any redirects
    body: bytes  # in UTF-8, if it is text whose encoding the server named
    suffix: str  # of the reader that suits it


def headers(contact: str = "") -> dict[str, str]:
    """Wikimedia asks a client to say how its user can be reached. Only the user can tell us."""
    agent = f"honest-tutor ({contact})" if contact else "honest-tutor"
    return {"User-Agent": agent, "Accept-Encoding": "gzip"}


def client(
    proxy: str | None, transport: httpx.AsyncBaseTransport | None = None
) -> httpx.AsyncClient:
    try:
        transport = transport or httpx.AsyncHTTPTransport(verify=_certificates(), proxy=proxy)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise WebError("the proxy can't be used; name an http:// one in HTTPS_PROXY") from error
    return httpx.AsyncClient(transport=transport, timeout=PATIENCE)


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than fetching a small page, so it is done once."""
    return httpx.create_ssl_context()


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
    contact: str = "",
    limit: int = MAX_BYTES,
) -> Download:
    """The page at the end of any redirects. One named `to_study` may be a book, of any kind.

    Each hop has its own client, so no connection or cookie passes from one host to another.
    """
    try:
        url = httpx.URL(address)
        for _ in range(MAX_REDIRECTS + 1):
            way = await guard.clear(url)
            sent = headers(contact) | {"Host": url.netloc.decode()}
            # Where the address is pinned, the certificate must still match the name.
            name = {} if way.proxy else {"sni_hostname": url.raw_host.decode()}
            async with (
                client(way.proxy, transport) as http,
                http.stream("GET", way.url, headers=sent, extensions=name) as response,
            ):
                if response.has_redirect_location:
                    url = url.join(response.headers["location"])
                    continue
                page = await _read(response, url, to_study, limit)
            onward = url.join(refresh_target(page.body)) if page.suffix == ".html" else url
            if onward.copy_with(fragment=None) == url.copy_with(fragment=None):
                return page
            url = onward
    except httpx.TimeoutException as error:
        raise WebError(f"{url.host} did not answer in time") from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OverflowError) as error:
        raise WebError(f"the page could not be fetched ({type(error).__name__})") from error
    raise WebError("the page redirects too often")


def refresh_target(page: bytes) -> str:
    """Where a page sends a browser at once with `<meta http-equiv="refresh">`, if anywhere."""
    tag = _REFRESH.search(_NOT_SHOWN.sub(b"", page[:8000]))
    target = _REFRESH_TARGET.search(tag[0]) if tag else None
    return html.unescape(target[1].decode(errors="replace")).strip() if target else ""


async def _read(response: httpx.Response, url: httpx.URL, to_study: bool, limit: int) -> Download:
    if (status := response.status_code) != 200:
        failure = {404: GoneError, 410: GoneError, 429: RateLimitError}.get(status, WebError)
        raise failure(f"{url.host} answered HTTP {status}")
    kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().casefold()
    own_suffix = PurePosixPath(url.path).suffix.casefold()
    if to_study:
        limit = MAX_STUDIED_BYTES
    elif kind == _PDF or own_suffix == ".pdf":
        limit = MAX_PDF_BYTES
    elif kind not in _SUFFIXES:
        raise WebError("the page is not text")
    body = await body_of(response, limit)
    if body.startswith(b"%PDF"):
        return Download(str(url), body, ".pdf")
    suffix = _SUFFIXES.get(kind, ".txt")
    if suffix == ".txt" and is_readable(own_suffix):  # servers call Markdown and subtitles plain
        suffix = own_suffix
    if response.charset_encoding and not body.startswith(b"PK"):  # an EPUB is a zip file
        with suppress(LookupError, UnicodeError):  # the readers will guess the encoding
            body = body.decode(response.charset_encoding).encode()
    return Download(str(url), body, suffix)
