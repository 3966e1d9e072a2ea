"""Wikipedia's API, against a loopback server that answers as MediaWiki does."""

import asyncio
import json
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.conftest import TODAY
from tests.servers import JSON, serving
from tutor.sources import readers
from tutor.sources.finding import Finder
from tutor.sources.finding.places.wikimedia import WikimediaSite
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.mediawiki import Wiki, language_code
from tutor.store.page_copies import PageCopies

FORMULA = (
    '<span class="mwe-math-element"><span style="display: none;"><math><msup><mn>10</mn><mn>6</mn>'
    '</msup></math></span><img class="mwe-math-fallback-image-inline" alt="picture"></span>'
)
TEXT = "is described in this article at some length, with its history and all its usual kinds"


@dataclass
class Encyclopedia:
    """Every search finds every article. A path that starts /es/ is the Spanish site."""

    articles: dict[str, str]
    status: int = 200
    address: str = ""
    requests: list = field(default_factory=list)

    def respond(self, request):
        self.requests.append(request)
        asked = dict(parse_qsl(urlsplit(request.path).query))
        if asked["action"] == "query":
            titles = [] if request.path.startswith("/es/") else self.articles
            answer = {"query": {"search": [{"ns": 0, "title": title} for title in titles]}}
        else:
            text = self.articles[asked["page"]]
            article = {
                "title": asked["page"],
                "text": f'<div class="mw-parser-output">{text}</div>',
                "properties": {"disambiguation": ""} if "may mean" in text else {},
                "langlinks": [{"lang": "es", "title": "Nudo"}],
            }
            answer = {"parse": article}
        return self.status, JSON, json.dumps(answer).encode()


@pytest.fixture
def wiki():
    wiki = Encyclopedia(
        {
            "Knot (unit)": f"<p>The knot, a speed, {TEXT}.</p>",
            "Knot": f'<p>A knot {TEXT}. It holds {FORMULA} N.</p><div class="navbox">Menu</div>',
            "Nudo": f"<p>Un nudo {TEXT}.</p>",
        }
    )
    with serving(wiki.respond) as wiki.address:
        yield wiki


def find(wiki, topic, contact="", language="English", place=None):
    web = Web(None, Guard(), Path("cache"), TODAY, contact=contact)
    finder = Finder(PageCopies(), TODAY, web, [place or WikimediaSite("Wikipedia", wiki.address)])
    return asyncio.run(finder.find(topic, language, Path("kept"), lambda _: None))


def test_the_article_of_the_topics_name_is_cited_by_its_own_address(wiki):
    (document,) = find(wiki, "knots").documents
    assert (document.title, document.work) == ("Knot", "Wikipedia")
    assert document.address == f"{wiki.address}/wiki/Knot"


def test_an_article_keeps_its_formulas_and_loses_its_menus(wiki):
    (document,) = find(wiki, "knots").documents
    text = " ".join(passage.text for passage in readers.read(document.path))
    assert "10^" in text
    assert "Menu" not in text


def test_a_list_of_meanings_is_no_source(wiki):
    wiki.articles["Knot"] = f"<p>Knot may mean any of these, and each {TEXT}.</p>"
    assert [document.title for document in find(wiki, "knots").documents] == ["Knot (unit)"]


def test_results_on_something_else_are_no_source(wiki):
    assert find(wiki, "tides").documents == ()


def test_a_topic_typed_in_english_is_read_in_the_learners_language(wiki):
    class OnLoopback(WikimediaSite):
        def _wiki(self, code):
            return Wiki(self.name, f"{wiki.address}/{code}", trusted=True)

    (document,) = find(wiki, "knots", language="Spanish", place=OnLoopback("Wikipedia")).documents
    assert document.address == f"{wiki.address}/es/wiki/Nudo"


@pytest.mark.parametrize(
    ("language", "code"), [("Spanish", "es"), ("Simplified Chinese", "zh"), ("a.test/", "en")]
)
def test_a_languages_name_picks_its_wiki(language, code):
    assert language_code(language) == code


def test_the_contact_is_sent(wiki):
    find(wiki, "knots", contact="a@b.test")
    assert {request.headers["user-agent"] for request in wiki.requests} == {
        "honest-tutor (a@b.test)"
    }


@pytest.mark.parametrize(("contact", "requests"), [("", 10), ("a@b.test", 12)])
def test_with_no_contact_ten_requests_a_minute_are_made(wiki, contact, requests):
    wiki.articles.clear()
    for number in range(12):
        find(wiki, f"topic {number}", contact)
    assert len(wiki.requests) == requests


def test_a_wiki_that_asks_us_to_slow_down_is_left_alone(wiki):
    wiki.status = 429
    find(wiki, "knots")
    assert "`contact`" in find(wiki, "tides").failures[0]
    assert len(wiki.requests) == 1
