"""The folder `1/` is what version 0.1 stored. It is never edited: a new format gets a new one."""

import json
import os
from datetime import date, datetime

from tests import materials
from tests.conftest import TODAY, Room
from tests.flows.test_level import learner
from tests.web.conftest import Site, of_kind
from tutor.actions.cards import Cards
from tutor.core.events import Done, Error
from tutor.core.language.requests import Mode
from tutor.queue.agenda import agenda
from tutor.reports.status import overview
from tutor.store import preferences, settings
from tutor.store.bookmarks import Bookmarks
from tutor.store.exams import level_topic
from tutor.store.learners import Roster


def chosen():
    return settings.load({"today": TODAY}, os.environ, datetime.now())


def test_the_log_and_its_folder(first):
    log, topic = first.log, first.workspace.topic("knots")
    assert not log.problems and log.profile.fsrs and log.profile.minutes == 15
    assert [unit.mark.value for unit in log.units] == list("✓☐☐☐☐☐")
    assert (log.items[0].due, log.items[0].memory.stability) == (date(2026, 3, 11), 0.47)
    assert [(row.warm_up, row.check) for row in log.sessions][:2] == [("—", "1/2"), ("2/2", "1/1")]
    assert [r.outcome for r in topic.records()] == ["partial", *["right"] * 4, "wrong"]
    assert "misconception" in topic.note("Owners") and len(topic.scratch("drafts")) == 5
    pupil = first.run(confidence=["half"])
    assert "alpha beta, kept ungraded" in pupil.said and pupil.verdicts == ["wrong"]


def test_a_logs_sources(first):
    (cited,) = Room(first.workspace.root.parent / "class/learner-1").log.sources
    assert cited.url == "https://example.org/knots" and cited.quotes == ("A bowline never jams.",)


def test_an_unfinished_interview_goes_on(first):
    pupil = first.run(answer=[], topic="sauces")
    assert pupil.events[0].text.startswith("What do you know well")


def test_a_quiz_on_a_source_goes_on(first):
    pupil = first.run(answer=[materials.knows], mode=Mode.STUDY, topic="boats")
    assert not pupil.all(Error) and pupil.all(Done)[0].text.startswith("Score: 2/3")
    progress = json.loads((first.workspace.root / "boats/.study/progress.json").read_text())
    assert [card["box"] for card in progress["cards"]] == [2, 1, 2]


def test_a_level_run_goes_on_and_compares(first):
    topic = level_topic(first.workspace, "knots")
    assert topic.latest() == (date(2026, 3, 9), {"hitches": 3, "bends": 0})
    pupil = first.run(answer=learner(hitches=5, bends=1), mode=Mode.LEVEL)
    assert pupil.questions[0] == "hitches at 5?"
    assert topic.latest() == (TODAY, {"hitches": 5, "bends": 1})


def test_settings_cards_and_bookmarks(first):
    cards = Cards(chosen())
    assert chosen().model == "ollama_chat/llama3.2"
    assert (cards.status().course, cards.status().total_draws, cards.warnings) == ("sea", 1, [])
    found = agenda(first.workspace, cards, TODAY)
    assert sorted(entry.kind for entry in found.entries) == ["deck", "source", "source", "topic"]
    assert [mark.title for mark in Bookmarks(first.workspace).read()[0]] == ["Rolling hitches"]
    assert not found.errors and not overview(first.workspace, TODAY).errors


def test_a_class_and_a_served_conversation(first):
    folder = first.workspace.root.parent / "class"
    assert Roster(folder).holder("the-sample-token") == "learner-1"
    assert preferences.settings_of(chosen(), folder / "learner-1").daily_goal == 5
    site = Site(Room(folder / "learner-1"))
    try:
        api = site.open()
        report = api.start()
        assert [reply["text"] for reply in of_kind(report, "reply")] == ["a loop"]
        assert of_kind(api.reply(report, "sure"), "graded")[0]["verdict"] == "partial"
    finally:
        site.close()
