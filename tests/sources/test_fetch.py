"""The guard is tested with a fake resolver and transport, so nothing is sent anywhere."""

import asyncio
import gzip

import httpx
import pytest

from tutor.core.errors import WebError
from tutor.sources.skim import skim_download
from tutor.sources.web import fetch
from tutor.sources.web.guard import Guard

PUBLIC = "93.184.215.14"


def get(url, names, respond=lambda _: {}, allowed=(), sent=None):
    def handle(request):
        if sent is not None:
            sent.append(request)
        reply = {"status_code": 200, "body": b"fine"} | respond(request)
        return httpx.Response(stream=httpx.ByteStream(reply.pop("body")), **reply)

    guard = Guard(allowed, resolve=lambda host: names.get(host, [host]))
    return asyncio.run(fetch.download(url, guard, httpx.MockTransport(handle)))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "224.0.0.1"),
    ],
)
def test_a_private_address_is_refused_at_any_hop(address):
    names, sent = {"open.test": [PUBLIC], "inner.test": [PUBLIC, address]}, []
    onward = {"status_code": 302, "headers": {"location": "http://inner.test/"}}
    for url in ("http://inner.test/", "http://open.test/"):
        with pytest.raises(WebError, match="private address"):
            get(url, names, lambda _: onward, sent=sent)
    assert [request.headers["host"] for request in sent] == ["open.test"]


def test_the_address_that_was_checked_is_the_one_connected_to():
    sent = []
    assert (
        get("https://open.test/a", {"open.test": [PUBLIC]}, sent=sent).url == "https://open.test/a"
    )
    assert (sent[0].url.host, sent[0].extensions["sni_hostname"]) == (PUBLIC, "open.test")


@pytest.mark.parametrize("entry", ["wiki.test", "wiki.test:8080", "10.0.0.5", "10.0.0.0/8"])
def test_the_user_can_allow_an_address(entry):
    names = {"wiki.test": ["10.0.0.5"], "other.test": ["192.168.0.5"]}
    assert get("http://wiki.test:8080/", names, allowed=[entry]).body == b"fine"
    with pytest.raises(WebError):
        get("http://other.test:8080/", names, allowed=[entry])


@pytest.mark.parametrize(
    "url", ["file:///notes", "ftp://open.test/", "http://a:b@open.test/", "::"]
)
def test_only_plain_http_is_fetched(url):
    sent = []
    with pytest.raises(WebError):
        get(url, {"open.test": [PUBLIC]}, sent=sent)
    assert not sent


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"body": b"x" * 2_000_001}, "over 2 MB"),
        ({"body": gzip.compress(b"x" * 10**7), "headers": {"content-encoding": "gzip"}}, "over 2"),
        ({"status_code": 301, "headers": {"location": "/again"}}, "redirects too often"),
        ({"headers": {"content-type": "image/png"}}, "not text"),
    ],
)
def test_limits(reply, cause):
    with pytest.raises(WebError, match=cause):
        get("http://open.test/", {"open.test": [PUBLIC]}, lambda _: dict(reply))


def test_a_page_that_is_only_scripts_is_no_page():
    body = b"<html><body><script>render()</script></body></html>"
    with pytest.raises(WebError, match="no text"):
        skim_download(fetch.Download("http://open.test/", body, ".html"))
