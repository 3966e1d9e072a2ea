"""A course whose sources the tutor finds, on a site that the test serves."""

import asyncio
import re
from datetime import timedelta
from types import SimpleNamespace

import pytest

from evals.quality.site import Site, as_html, serving
from tests import materials
from tests.conftest import KNOTS, TODAY, with_queue
from tests.flows.test_from_material import TOLD, sure
from tutor.agents.examiner.explain import Brief, Examiner
from tutor.agents.verifier import Bearing, Verifier
from tutor.core.course.units import Mark
from tutor.core.events import Error, Graded
from tutor.core.exercise import Exercise
from tutor.core.formats.attempts import QUIZ
from tutor.core.language.requests import Mode
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage
from tutor.flows.level import bank_sources
from tutor.flows.level.bank import TooFewThreadsError
from tutor.sources.finding.places import web_search
from tutor.sources.finding.places.library import NamedSources
from tutor.sources.finding.places.web_search import WebSearch
from tutor.sources.finding.relevance import RatedPage, TopicWords
from tutor.sources.finding.work import RatedWork
from tutor.sources.index import Index
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import SearXNG
from tutor.store.exams import LevelTopic

STOP = ["No, stop here"]
LATER = TODAY + timedelta(3)


@pytest.fixture
def site(room, tmp_path):
    pages = {
        "/knots": materials.web_page("Knots"),
        "/knots-and-cakes": as_html("Lemon cake", "Beat the eggs well, and bake for an hour."),
    }
    with serving(Site(pages)) as site:
        room.web = Web(SearXNG(site.address), Guard(["127.0.0.1"]), tmp_path / "c", TODAY, 60)
        room.places = (WebSearch(),)
        yield site


def test_the_syllabus_comes_from_what_was_found(room, site):
    pupil = room.run(picks=STOP, **TOLD)
    assert [unit.title for unit in room.log.units] == list(materials.REASONS)
    assert [row.url for row in room.log.sources] == [f"{site.address}/knots"]
    assert "Source 1:" in pupil.said
    assert "Lemon" not in pupil.said


def test_of_a_page_on_other_things_only_the_topics_sections_are_taught(room, site):
    def section(heading, sentence, times):
        return f"<h2>{heading}</h2><p>{' '.join(sentence.format(n) for n in range(times))}</p>"

    knots = section("Knots", "Knots of size {} hold because the turns press on each other.", 50)
    sails = section("Sails", "Sails of size {} draw because the wind bends around them.", 90)
    site.pages = {"/knots": f"<title>Seamanship</title><h1>Seamanship</h1>{knots}{sails}"}
    room.run(picks=STOP, **TOLD)
    index = Index(room.workspace.topic("knots").folder / "sources" / "index.sqlite")
    assert [section.title for section in index.sections if section.askable] != []
    assert not index.search("sails", 1)


@pytest.mark.parametrize(("length", "kept"), [(1000, ["/rigging", "/knots"]), (5000, ["/knots"])])
def test_part_of_another_page_is_taken_only_while_the_topics_own_are_short(length, kept):
    def page(address, **details):
        return RatedPage(SimpleNamespace(address=address), score=1, **details)

    part = page("/rigging", words=600, only_in_part=TopicWords.of("knots"))
    work = RatedWork.of("Boats", [part, page("/knots", words=length, announced=True)])
    assert [page.skim.address for page in work.pages] == kept


def test_a_generator_is_not_whatever_generates():
    topic = TopicWords.of("generators")
    assert topic.named_by("What a generator is")
    assert not topic.named_by("Generate random numbers")


def test_only_the_topics_name_goes_to_the_web_and_that_is_said_once(room, site):
    first, second = room.run(picks=STOP, **TOLD), room.run()
    assert "the topic's name goes to the web" in first.said
    assert "goes to the web" not in second.said
    assert {query.casefold() for query in site.queries} == {"knots"}


def test_a_later_sitting_needs_no_web_and_cites_the_page(room, site):
    room.run(picks=STOP, **TOLD)
    room.web = None
    pupil = room.run(answer=[sure, sure])
    assert f"({site.address}/knots#ropes)" in pupil.said
    assert "Dragons" not in pupil.said
    assert all("Knots › Ropes" in graded.citation for graded in pupil.all(Graded))
    assert room.log.units[0].mark is Mark.PASSED


def test_a_key_is_stored_with_its_passage_and_the_second_question_has_another(room, site):
    pupil = room.run(answer=[sure, sure], **TOLD)
    (passage,) = room.log.units[0].question.passages
    assert passage.text in materials.prose("Ropes")
    assert len(set(pupil.questions)) == 2


def test_a_key_that_its_passage_does_not_bear_out_is_never_saved(room, site):
    invented = {"answer": "Dragons eat it.", "question": "Why use nylon?", "wrong_answer": "No."}
    room.brain.script["study_question"].append(invented)
    room.run(answer=[sure], **TOLD)
    question = room.log.units[0].question
    assert question.passages[0].text.endswith(f"because {question.rubric[0]}.")
    assert "Dragons" not in room.text


@pytest.mark.parametrize(("is_awaited", "drafts"), [(True, 1), (False, 3)])
def test_a_learner_who_is_waiting_waits_for_one_draft(monkeypatch, is_awaited, drafts):
    texts = ["Nylon is a fibre made by people.", "Hemp was used on old ships."]
    texts += ["Chain keeps the pull on an anchor low because it is heavy and so hangs down."]
    spots = tuple(Spot(Passage(text), (Passage(text),)) for text in texts)
    rated = []

    async def doubtful(self, subject, spot, *_):
        rated.append(spot)
        return Exercise(f"What of {spot.text}?", ("something",)), 0.5

    monkeypatch.setattr(Examiner, "_rated", doubtful)
    brief = Brief("Knots", "Ropes", spots=spots, is_awaited=is_awaited)
    question = asyncio.run(Examiner(None, None, None).question(brief))
    assert question.rubric == ("it is heavy and so hangs down",)
    assert len(rated) == drafts


def test_a_renamed_unit_keeps_its_passages(room, site):
    room.run(picks=STOP, **TOLD)
    room.write(room.text.replace("☐ Ropes", "☐ Week one"))
    pupil = room.run()
    assert "## Unit 1. Week one" in pupil.said
    assert "Nylon line suits" in pupil.said


def test_a_dropped_source_is_not_found_again(room, site):
    pupil = room.run(syllabus=["drop source 4", "drop source 1"], picks=STOP, **TOLD)
    assert [error.text for error in pupil.all(Error)] == ["There is no source 4."]
    assert "That leaves no source" in pupil.said
    assert "from the model's memory" in room.run().said
    assert not room.log.sources


def test_a_source_can_be_added_to_the_plan(room, tmp_path):
    (tmp_path / "mine.html").write_text(materials.web_page("Knots"))
    room.run(syllabus=["add source mine.html"], picks=STOP, **TOLD)
    assert [unit.title for unit in room.log.units] == list(materials.REASONS)


def test_from_memory_looks_for_nothing_and_says_so_before_the_plan(room, site):
    pupil = room.run(from_memory=True, answer=["alpha beta (sure)"], **TOLD)
    assert not site.queries
    assert pupil.said.index("from the model's memory") < pupil.said.index("1. Owners")
    assert room.log.units[0].question.unchecked


def test_a_topic_picks_its_chapter_out_of_the_material(room, tmp_path):
    materials.folder(tmp_path / "boats")
    room.run(topic="anchors", source="boats", picks=STOP, **TOLD)
    assert [unit.title for unit in room.workspace.topic("anchors").read().units] == ["Anchors"]


@pytest.mark.parametrize(("pick", "first"), [("Yes, keep", "Owners"), ("No, plan", "Ropes")])
def test_a_plan_begun_from_memory_gives_way_only_if_the_learner_says_so(room, site, pick, first):
    room.run(from_memory=True, syllabus=["/quit"], **TOLD)
    room.run(picks=[pick, *STOP], **TOLD)
    assert room.log.units[0].title == first


def with_source(room, row):
    room.write(room.text.replace("## Sources\n", f"## Sources\n{row}\n"))


def own_page(tmp_path, name="mine.html", headings=tuple(materials.REASONS)):
    (tmp_path / name).write_text(materials.web_page("Knots", headings))
    return tmp_path / name


def test_the_learners_page_serves_in_place_of_one_that_they_struck(room, site, tmp_path):
    room.run(picks=STOP, **TOLD)
    room.write(re.sub(r"- (.*covers: the whole course)", r"- ~~\1~~", room.text))
    with_source(room, f"- Mine — {own_page(tmp_path).as_uri()}")
    pupil = room.run()
    assert "Nylon line suits" in pupil.said
    assert len(room.log.sources) == 1


@pytest.mark.parametrize("row", ["- [{0}]({0})", "- [{0}]", "- <{0}>", "- {0}.", "- [Mine]({0})"])
def test_a_row_gives_its_address_however_it_is_linked(room, row):
    room.write()
    with_source(room, row.format("http://127.0.0.1:9") + "\n- http://[broken")
    assert [row.address for row in room.log.sources] == ["http://127.0.0.1:9"]


def test_an_address_that_ends_in_a_stop_is_found_offline(room, site):
    site.pages = {"/knots_Jr.": materials.web_page("Knots")}
    room.run(picks=STOP, **TOLD)
    room.web = None
    assert "Nylon line suits" in room.run().said


def test_a_unit_whose_file_is_gone_is_not_taught_from_another_units(room, tmp_path):
    kept = own_page(tmp_path, "a.html", ("Ropes",))
    kept.write_text(kept.read_text().replace("Knots</", "Knots one</"))
    gone = own_page(tmp_path, "b.html", ("Anchors", "Tides"))
    room.places = (NamedSources("library", lambda: [str(kept), str(gone)]),)
    room.run(picks=STOP, **TOLD)
    assert room.log.units[0].title == "Anchors"
    gone.unlink()
    said = room.run().said
    assert "I can't read 1 page" in said
    assert "Nylon line suits" not in said


@pytest.mark.parametrize(
    ("hosts", "is_followed"), [((".wiki.test",), True), ((".127.0.0.1",), False)]
)
def test_wikimedias_links_are_not_followed(room, site, monkeypatch, hosts, is_followed):
    followed = []

    async def browse_around(inquiry, pages):
        followed.append(pages)
        return RatedWork.of("Knots", [])

    monkeypatch.setattr(web_search, "WIKIMEDIA_HOSTS", hosts)
    monkeypatch.setattr(web_search, "browse_around", browse_around)
    room.run(picks=STOP, **TOLD)
    assert bool(followed) is is_followed
    assert bool(room.log.sources) is not is_followed


def test_a_question_in_other_words_than_the_sources_is_held_against_the_lesson(room, site):
    room.brain.script["study_settles"].append({"stated": True})
    pupil = room.run(chat=["¿Por qué se usa el nailon para fondear?"], **TOLD)
    assert "The sources don't settle" not in pupil.said


def test_a_bank_is_drawn_from_the_courses_material(room, site, tmp_path):
    materials.folder(tmp_path / "boats")
    room.run(source="boats", picks=STOP, **TOLD)
    room.run(mode=Mode.LEVEL)
    bank = LevelTopic(room.workspace, "knots").exam(QUIZ)
    assert sorted(bank.threads) == ["anchors", "ropes", "tides"]
    keys = [entry.exercise.options[entry.exercise.right_option] for entry in bank.items]
    assert sorted(keys) == sorted(f"true one: {why}" for why in materials.KEYS.values())
    for key, entry in zip(keys, bank.items, strict=True):
        assert key.removeprefix("true one: ") in entry.exercise.explanation
        assert "Dragons" not in entry.exercise.explanation
    assert not site.queries


@pytest.mark.parametrize("borne_out", [True, False], ids=["every option", "no option"])
def test_a_bank_takes_no_question_unless_its_source_bears_out_the_key_alone(
    room, tmp_path, borne_out
):
    materials.folder(tmp_path / "boats")
    room.run(source="boats", picks=STOP, **TOLD)
    room.brain.study_follows = lambda text: {"stated": borne_out}
    with pytest.raises(TooFewThreadsError):
        room.run(mode=Mode.LEVEL)
    assert LevelTopic(room.workspace, "knots").exam(QUIZ) is None


def test_a_bank_leaves_out_a_dropped_source_and_says_that_it_has_none(room, site):
    room.run(syllabus=["drop source 1"], picks=STOP, **TOLD)
    assert bank_sources.FROM_MEMORY in room.run(mode=Mode.LEVEL).said


def test_an_edited_key_loses_the_passage_that_no_longer_bears_it_out(room, site):
    room.run(picks=["Yes, start"], **TOLD)
    room.write(re.sub(r"pass: Why.*", "pass: Which floats? · rubric: cork", room.text, count=1))
    pupil = room.run(answer=["lead (sure)"])
    assert pupil.questions[0] == "Which floats?"
    assert not pupil.all(Graded)[0].citation
    assert not room.log.units[0].question.passages


@pytest.mark.parametrize(
    "asked",
    [
        "What diameter of nylon line does my boat need?",
        "What size is my nylon line? Where is it? · rubric: twelve millimetres; in the bow locker",
    ],
)
def test_the_learners_own_item_stays_where_the_sources_are_silent(room, site, asked):
    room.write(with_queue(f"- Nylon line — due 2026-03-10\n  ask: {asked}"))
    web, room.web = room.web, None
    room.run(mode=Mode.REVIEW, answer=["twelve millimetres, bow locker (sure)"])
    room.web = web
    assert "Correction" not in room.run(today=LATER).said
    assert asked.startswith(room.log.item("Nylon line").question.text)


def test_a_key_that_may_be_the_learners_is_replaced_only_if_they_say_so(room, site):
    asked = "What do nylon fibres do? · rubric: Nylon line fibres do the opposite under shock; wet"
    room.write(with_queue(f"- Mine — due 2026-03-10\n  ask: {asked}"))
    pupil = room.run(picks=["Yes, replace it"])
    assert "**Correction.**" in pupil.said
    assert room.log.item("Mine").question.passages


# Keys that were written before there was a source


@pytest.fixture
def from_memory(room, site):
    """Unit 1 has a key that the page denies. It was missed, and so is a review item too."""
    room.brain.script["syllabus"].append({"units": ["Ropes", "B", "C", "D", "E"]})
    room.brain.script["question"].append(
        {
            "answer": "Nylon line fibres do the opposite under shock.",
            "question": "Why anchor with it?",
            "wrong_answer": "Omega.",
        }
    )
    room.run(from_memory=True, answer=["no (sure)"], **TOLD)
    assert "opposite" in room.log.items[0].question.model_answer
    return room


def test_a_key_that_a_source_denies_is_replaced_with_its_review_item(from_memory):
    pupil = from_memory.run()
    log = from_memory.log
    assert "**Correction.**" in pupil.said
    assert log.units[0].question.passages
    assert all("opposite" not in item.question.model_answer for item in log.items)


def test_a_key_is_checked_again_when_a_source_is_added(from_memory, site, tmp_path):
    site.pages = {"/knots": materials.web_page("Knots", ("Tides",))}
    assert "Correction" not in from_memory.run().said
    with_source(from_memory, f"- Mine — {own_page(tmp_path).as_uri()}")
    assert "**Correction.**" in from_memory.run().said


def test_a_key_that_the_learner_edited_stays(from_memory):
    from_memory.write(from_memory.text.replace("do the opposite", "do quite the opposite"))
    pupil = from_memory.run()
    assert "The key is your own" in pupil.said
    assert "quite the opposite" in from_memory.log.units[0].question.model_answer


@pytest.mark.parametrize(
    ("sentence", "is_told"), [("No bowline ever jams.", True), ("This knot never jams.", False)]
)
def test_a_sentence_about_an_unseen_case_denies_no_key(from_memory, monkeypatch, sentence, is_told):
    async def bearing(self, claim, spots):
        return Bearing(against=Passage(sentence))

    monkeypatch.setattr(Verifier, "bearing", bearing)
    from_memory.write(from_memory.text.replace("do the opposite", "do quite the opposite"))
    assert ("seems to be wrong" in from_memory.run().said) == is_told


def test_a_key_of_the_last_release_gets_the_passage_that_bears_it_out(room, site):
    old = "pass: What does a bowline make, and how is it freed? · rubric: a fixed loop; by breaking"
    new = "pass: Why chain? · rubric: weight keeps the pull horizontal"
    room.write(KNOTS.replace(f"{old} its back", new))
    room.run()
    (passage,) = room.log.units[1].question.passages
    assert passage.text == materials.prose("Anchors")[0]
