"""The guard is tested with a fake resolver and transport, or a loopback proxy that goes nowhere."""

import asyncio
import gzip
import os

import httpx
import pytest

from tests.servers import serving
from tutor.core.errors import WebError
from tutor.sources.skim import skim_download
from tutor.sources.web import fetch
from tutor.sources.web.guard import Guard
from tutor.sources.web.proxies import proxy_for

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


def refreshing(content):
    return f'<html><head><meta http-equiv="refresh" content="{content}"></head></html>'.encode()


@pytest.mark.parametrize("content", ["0; URL=new.html", "0;url='new.html'", "3; new.html"])
def test_a_page_that_only_redirects_is_followed(content):
    def respond(request):
        return {"body": refreshing(content)} if request.url.path == "/old.html" else {}

    page = get("http://open.test/old.html", {"open.test": [PUBLIC]}, respond)
    assert (page.url, page.body) == ("http://open.test/new.html", b"fine")


@pytest.mark.parametrize(
    "body",
    [
        refreshing("300"),
        refreshing("600; url=/news"),
        b"<noscript>" + refreshing("0; url=/enable-scripts") + b"</noscript>",
    ],
)
def test_a_page_that_refreshes_for_another_reason_is_read(body):
    assert get("http://open.test/", {"open.test": [PUBLIC]}, lambda _: {"body": body}).body == body


def test_a_refresh_is_guarded_like_any_hop():
    names = {"open.test": [PUBLIC], "inner.test": ["10.0.0.5"]}
    with pytest.raises(WebError, match="private address"):
        get("http://open.test/", names, lambda _: {"body": refreshing("0; url=//inner.test/")})


def test_a_pdf_is_kept():
    reply = {"body": b"%PDF-1.7" + b"x" * 3_000_000, "headers": {"content-type": "application/pdf"}}
    assert get("http://open.test/", {"open.test": [PUBLIC]}, lambda _: reply).suffix == ".pdf"


def test_text_is_kept_as_utf_8_whatever_it_was_sent_in():
    reply = {
        "body": "узел".encode("koi8-r"),
        "headers": {"content-type": "text/html; charset=koi8-r"},
    }
    assert (
        get("http://open.test/", {"open.test": [PUBLIC]}, lambda _: reply).body.decode() == "узел"
    )


def test_a_vpns_stand_in_address_is_refused_with_the_cure():
    with pytest.raises(WebError, match=r"VPN.*TUTOR_ALLOW_HOSTS=198\.18\.0\.0/15"):
        get("http://open.test/", {"open.test": ["198.18.0.7"]})


def test_the_cure_for_a_vpn_works():
    names = {"open.test": ["198.19.0.7"]}
    assert get("http://open.test/", names, allowed=["198.18.0.0/15"]).body == b"fine"


@pytest.mark.parametrize(
    ("contact", "agent"), [("", "honest-tutor"), ("a@b.test", "honest-tutor (a@b.test)")]
)
def test_the_user_agent_holds_the_contact_and_invents_none(contact, agent):
    assert fetch.headers(contact)["User-Agent"] == agent


@pytest.fixture
def proxy(monkeypatch):
    """A loopback proxy that the environment names. Yields the addresses that it was asked for."""
    asked = []
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with serving(lambda request: asked.append(request.path) or (200, {}, b"proxied")) as address:
        monkeypatch.setenv("http_proxy", address)
        yield asked


def through_proxy(url, addresses):
    guard = Guard(resolve=lambda _: addresses, proxy_for=proxy_for)
    return asyncio.run(fetch.download(url, guard))


@pytest.mark.parametrize("addresses", [[], ["198.18.0.7"]], ids=["no look-up", "a VPN"])
def test_a_public_name_is_left_to_the_proxy(proxy, addresses):
    assert through_proxy("http://open.test/a", addresses).body == b"proxied"
    assert proxy == ["http://open.test/a"]


@pytest.mark.parametrize(
    ("url", "addresses"),
    [("http://inner.test/", ["10.0.0.5"]), ("http://wiki/", []), ("http://wiki.internal/", [])],
)
def test_a_proxy_is_never_asked_for_what_is_known_to_be_private(proxy, url, addresses):
    with pytest.raises(WebError):
        through_proxy(url, addresses)
    assert not proxy


def test_loopback_is_never_reached_through_the_proxy(proxy):
    with serving(lambda _: (200, {}, b"direct")) as address:
        guard = Guard([address.removeprefix("http://")], proxy_for=proxy_for)
        assert asyncio.run(fetch.download(address, guard)).body == b"direct"


def test_no_proxy_is_honoured(proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "open.test")
    assert proxy_for(httpx.URL("http://open.test/")) is None
