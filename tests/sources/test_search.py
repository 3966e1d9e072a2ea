"""The real ddgs and httpx clients, against loopback servers."""

import asyncio
import threading
from datetime import date

import pytest
from ddgs.engines.brave import Brave
from ddgs.engines.duckduckgo import Duckduckgo

from evals.quality import site
from tests.conftest import TODAY
from tests.servers import serving
from tutor.core.errors import WebError
from tutor.sources.finding import finder
from tutor.sources.skim import Skim
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import PublicEngines, SearXNG

RESULT = b'<div class="body"><h2>Docs</h2><a href="https://docs.test/a">Knots, tied</a></div>'


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def ask_duckduckgo(monkeypatch, status, body):
    with serving(lambda _: (status, {"content-type": "text/html"}, body)) as address:
        monkeypatch.setattr(Duckduckgo, "search_url", address)
        return asyncio.run(PublicEngines(["duckduckgo"]).search("knots"))


def test_duckduckgo(monkeypatch):
    assert ask_duckduckgo(monkeypatch, 200, RESULT) == ["https://docs.test/a"]


@pytest.mark.parametrize("status", [200, 202, 429, 500])
def test_a_rate_limit_an_outage_and_no_result_are_all_a_failure(monkeypatch, status):
    with pytest.raises(WebError):
        ask_duckduckgo(monkeypatch, status, b"<p>Nothing</p>")


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(403, b"", "JSON format"), (200, b"<html>", "as SearXNG does")]
)
def test_a_search_address_that_is_no_use_is_named(status, body, cause):
    with serving(lambda _: (status, {}, body)) as address, pytest.raises(WebError, match=cause):
        asyncio.run(SearXNG(address).search("knots"))


def test_a_search_that_hangs_is_given_up(tmp_path):
    release = threading.Event()
    with serving(lambda _: release.wait() and (500, {}, b"")) as address:
        web = Web(SearXNG(address), Guard(), tmp_path, TODAY, seconds=0.05)
        catch = asyncio.run(web.catch("knots"))
        release.set()
    assert "in time" in catch.failures[0]
    assert not catch.pages


def test_a_page_is_cached_for_the_day(tmp_path):
    with site.serving(site.Site({"/knots": site.as_html("Knots", "A bowline makes a loop.")})) as s:
        web = Web(SearXNG(s.address), Guard(["127.0.0.1"]), tmp_path, TODAY, seconds=60)
        (page,) = asyncio.run(web.catch("knots")).pages.values()
        s.pages.clear()
        assert asyncio.run(web.catch(addresses=[page.address])).pages == {page.address: page}
    assert "A bowline makes a loop." in page.text


def test_the_makers_site_comes_first_and_then_the_newer():
    urls = [
        "https://blog.test/a",
        "https://blog.test/b",
        "https://other.test/docs",
        "https://quill.io/",
    ]
    pages = [Skim(u, "", "", published=date(2026 if u[-1] == "b" else 2020, 1, 1)) for u in urls]
    ranked = sorted(pages, key=lambda page: finder._rank(page, {"quill"}))
    assert [page.address for page in ranked] == urls


def test_an_engine_that_blocks_us_does_not_end_the_search(monkeypatch):
    with (
        serving(lambda _: (429, {}, b"")) as blocking,
        serving(lambda _: (200, {"content-type": "text/html"}, RESULT)) as working,
    ):
        monkeypatch.setattr(Brave, "search_url", blocking)
        monkeypatch.setattr(Duckduckgo, "search_url", working)
        found = asyncio.run(PublicEngines(["brave", "duckduckgo"]).search("knots"))
    assert found == ["https://docs.test/a"]
