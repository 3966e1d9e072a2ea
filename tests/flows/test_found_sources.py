"""A course whose sources the tutor finds, on a site that the test serves."""

from types import SimpleNamespace

import pytest

from evals.quality.site import Site, as_html, serving
from tests import materials
from tests.conftest import KNOTS, TODAY
from tests.flows.test_from_material import TOLD, sure
from tutor.core.course.units import Mark
from tutor.core.events import Error, Graded
from tutor.sources.finding.places.web_search import WebSearch
from tutor.sources.finding.relevance import RatedPage, TopicWords
from tutor.sources.finding.work import RatedWork
from tutor.sources.index import Index
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import SearXNG

STOP = ["No, stop here"]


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


def test_a_key_that_the_learner_edited_stays(from_memory):
    from_memory.write(from_memory.text.replace("do the opposite", "do quite the opposite"))
    pupil = from_memory.run()
    assert "The key is your own" in pupil.said
    assert "quite the opposite" in from_memory.log.units[0].question.model_answer


def test_a_key_of_the_last_release_gets_the_passage_that_bears_it_out(room, site):
    old = "pass: What does a bowline make, and how is it freed? · rubric: a fixed loop; by breaking"
    new = "pass: Why chain? · rubric: weight keeps the pull horizontal"
    room.write(KNOTS.replace(f"{old} its back", new))
    room.run()
    (passage,) = room.log.units[1].question.passages
    assert passage.text == materials.prose("Anchors")[0]
