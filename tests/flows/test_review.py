import json
import os
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

from tests import materials
from tests.conftest import KNOTS, TODAY, WARMED_UP, item, with_queue
from tutor.actions.cards import Cards
from tutor.core.course.units import Mark
from tutor.core.events import Ask, Done, Error
from tutor.core.exercise import Exercise
from tutor.core.formats.decks import Flashcard
from tutor.core.language.requests import Mode, Request
from tutor.core.schedule.amnesty import Timing
from tutor.core.schedule.fsrs import Rating
from tutor.flows.session import start
from tutor.queue import agenda as registry
from tutor.queue.agenda import agenda
from tutor.queue.schedule import PastWork, QueueEntry, Subject
from tutor.reports.stats import stats
from tutor.reports.status import overview
from tutor.store import settings


def cards_on(day):
    return Cards(settings.load({"today": day}, os.environ, datetime.now()))


RIGHT = "alpha beta horizontal (sure)"  # to any log's item, and any source's card


class Learner:
    def __init__(self, room, tmp_path):
        self.room = room
        self.progress = materials.folder(tmp_path / ".claude/skills/boats") / ".study/progress.json"
        self.progress.parent.mkdir()
        (self.progress.parents[1] / "SKILL.md").write_text("# Boats\n")

    def give(self, logged, boxed, rated, due="2026-03-10"):
        self.room.write(with_queue(*(item(f"idea {n}", due=due) for n in range(logged))))
        card = {"a": "The pull stays horizontal.", "source": "2-anchors.md", "box": 2, "due": due}
        rows = [card | {"id": n, "q": f"Why chain {n}?", "seen": 3} for n in range(boxed)]
        self.progress.write_text(json.dumps({"cards": rows, "sessions": []}))
        cards = cards_on(TODAY - timedelta(1))
        for _ in range(rated):
            cards.rate(cards.draw("en", type="vocab").card.id, Rating.AGAIN)

    def run(self, *, menu=False, today=TODAY, count=None, **script):
        def review(desk):
            desk.cards = cards_on(today)
            if menu:
                return start.menu(desk)
            return start.serve(desk, Request(Mode.REVIEW, count=count))

        return self.room.run(flow=review, today=today, **{"answer": []} | script)

    @property
    def agenda(self):
        return agenda(self.room.workspace, cards_on(TODAY), TODAY)


@pytest.fixture
def learner(room, tmp_path):
    return Learner(room, tmp_path)


def test_logs_sources_and_decks_take_turns_and_each_gets_its_result(learner):
    learner.give(2, 2, 1)
    assert [entry.kind for entry in learner.agenda.due()] == [
        "topic",
        "source",
        "deck",
        "topic",
        "source",
    ]
    pupil = learner.run(answer=[RIGHT] * 4, picks=["good"])
    assert pupil.all(Done)[0].text.startswith(
        "Review: 5/5. Nothing is due today. Next due: 2026-03-1"
    )
    assert learner.room.text.count("due 2026-03-13 · passes 1/3") == 2
    assert "| 3 | 2026-03-10 | quiz | — | 2/2 |" in learner.room.text
    assert "In progress" not in learner.room.text
    progress = json.loads(learner.progress.read_text())
    assert [card["box"] for card in progress["cards"]] == [3, 3]
    assert progress["sessions"][0]["asked"] == 2


def test_it_is_capped_and_an_open_question_is_asked_again(learner):
    learner.give(3, 0, 0)
    first = learner.run(answer=[RIGHT], count=2)
    second = learner.run(answer=[RIGHT], count=1)
    assert second.all(Ask)[0].id == first.all(Ask)[1].id
    assert second.all(Done)[0].text == "Review: 1/1. 1 item still due: `tutor review` goes on."


def test_a_miss_is_disputed_before_the_next_files_question(learner):
    learner.give(1, 1, 0)
    pupil = learner.run(answer=["only alpha (sure)", RIGHT], chat=["/overrule"], picks=["Yes"])
    assert pupil.all(Done)[0].text.startswith("Review: 2/2")
    assert "overruled" in learner.room.text


def test_an_absence_is_forgiven_over_all_files_together(learner):
    learner.give(4, 4, 2, due="2026-03-01")
    assert "Review 1 of 3" in learner.run().said
    days = Counter(entry.due for entry in learner.agenda.entries)
    assert len(learner.agenda.due()) == 3
    assert days.total() == 10
    assert max(days.values()) == 3
    assert {card["box"] for card in json.loads(learner.progress.read_text())["cards"]} == {2}


def test_a_damaged_file_holds_up_no_other(learner):
    learner.give(1, 1, 0)
    learner.progress.write_text("{")
    pupil = learner.run(answer=[RIGHT])
    assert pupil.verdicts == ["right"]
    assert "progress.json" in pupil.all(Error)[0].text


def test_the_menu_counts_all_that_is_due_and_hears_an_opt_out(learner):
    learner.give(1, 1, 1)
    assert "Review: 3 due" in learner.run(choice=["stop the cards"], menu=True).all(Ask)[0].choices
    assert not cards_on(TODAY).unasked


def test_an_idle_card_shows_a_due_card_but_not_an_open_one(learner):
    learner.give(0, 2, 0)
    opened = learner.run().questions[0]
    before = learner.progress.read_text()
    shown = {cards_on(TODAY).draw("due").card.exercise.text for _ in range(3)}
    assert len(shown) == 1
    assert opened not in shown
    assert learner.progress.read_text() == before


def test_stats_count_each_answer_once_with_the_grade_that_stands(learner):
    learner.give(3, 1, 1)
    learner.room.run(
        answer=["alpha (sure)", "/overrule", "rubbish (sure)", "alpha beta (guessing)"],
        picks=["Yes"],
        mode=Mode.QUIZ,
    )
    found = stats(learner.room.workspace, cards_on(TODAY), TODAY)
    assert [(c.tag, c.right, c.asked) for c in found.confidence if c.asked] == [
        ("sure", 1, 2),
        ("guessing", 1, 1),
    ]
    assert (found.streak, found.today) == (2, 3)
    assert [day.count for day in found.ahead[:4]] == [2, 1, 0, 2]
    assert [weak.idea for weak in found.weakest[:2]] == ["Why chain 0?", "idea 1"]
    assert "  sure: 1 of 2 (50%)" in found.lines()
    assert stats(learner.room.workspace, cards_on(TODAY), TODAY + timedelta(2)).streak == 0


def test_the_due_one_of_two_items_with_one_label_is_asked(learner):
    second = item("x").replace("What about x", "Why 2*3*4 in __init__")
    learner.room.write(with_queue(item("x", due="2026-04-01"), second))
    (question,) = learner.run(answer=[RIGHT]).questions
    assert question.startswith(r"Why 2\*3\*4 in \_\_init\_\_")
    assert not learner.agenda.due()


def test_the_question_that_was_left_open_comes_before_one_that_was_skipped(learner):
    learner.give(2, 0, 0)
    assert learner.run(answer=["/skip"]).all(Ask)[1].id == learner.run().all(Ask)[0].id


def test_a_miss_in_a_warm_up_that_was_left_halfway_is_asked_days_later(learner):
    learner.room.write()
    learner.room.run(answer=["rubbish (sure)"])
    pupil = learner.run(answer=["loop back (sure)"], today=TODAY + timedelta(3))
    assert pupil.all(Done)[0].text.startswith("Review: 1/1. Nothing is due today.")


def test_an_item_whose_question_is_an_open_check_is_asked_as_that_check(learner):
    spring = item("Spring lines", due="2026-03-12").replace(
        "What about Spring lines? · rubric: first alpha; then beta",
        "Which way do springs run, and what for? · rubric: they run diagonally; they stop surging",
    )
    learner.room.write(with_queue(spring))
    learner.room.run(answer=WARMED_UP, chat=[""])
    pupil = learner.run(answer=["diagonally surging (sure)"], today=TODAY + timedelta(3))
    assert pupil.all(Done)[0].text.startswith("Review: 1/1. Nothing is due today.")
    assert learner.room.log.sessions[-1].check == "1/1"
    learner.room.run(answer=["gamma delta (sure)"], today=TODAY + timedelta(3))
    assert learner.room.log.units[2].mark is Mark.PASSED


DOUBLES = {
    "the same": (item("x"), item("x")),
    "only the second due": (item("x", due="2026-04-01"), item("x")),
    "only the first due": (item("x"), item("x", due="2026-04-01")),
    "the second bare": (item("x", due="2026-04-01"), item("x").splitlines()[0]),
}


@pytest.mark.parametrize("case", DOUBLES)
def test_a_row_doubled_by_a_merge_is_one_item_and_is_asked(learner, case):
    learner.room.write(with_queue(*DOUBLES[case]))
    assert len(learner.agenda.due()) == 1
    assert overview(learner.room.workspace, TODAY).topics[0].due == 1
    pupil = learner.run(answer=[RIGHT])
    assert pupil.all(Done)[0].text == "Review: 1/1. Nothing is due today. Next due: 2026-03-13."
    assert len(learner.room.log.items) == 1


def test_a_quiz_settles_a_doubled_row_too(learner):
    rows = DOUBLES["only the second due"]
    learner.room.write(with_queue(*rows, text=KNOTS.replace("✓", "☐")))
    learner.room.run(answer=[RIGHT], mode=Mode.QUIZ)
    assert [one.due for one in learner.room.log.items] == [TODAY + timedelta(3)]


def test_a_new_schedule_needs_only_its_registration(learner, monkeypatch):
    @dataclass(eq=False)
    class Weekly:
        kind = "weekly"
        path = "weekly.json"
        due: object = TODAY
        days: Counter = field(default_factory=Counter)
        exercise = Exercise("Which way is port?", ("Left.",))

        @classmethod
        def find(cls, workspace, cards):
            return [weekly]

        def entries(self, today):
            timing = Timing(self.due, 7)
            return [QueueEntry(self, Subject("Terms", "terms"), "port", timing, self.exercise)]

        def past(self):
            return PastWork(days=self.days)

        async def catch_up(self, asker):
            pass

        async def ask(self, entry, asker):
            card = Flashcard.shown(entry.key, "terms", "terms", "Terms", entry.exercise)
            return await asker.ask_flashcard(card, self)

        def rate(self, card_id, rating):
            self.days[TODAY] += 1
            self.due = TODAY + timedelta(7)
            return self.due

    weekly = Weekly()
    monkeypatch.setattr(registry, "SCHEDULES", (*registry.SCHEDULES, Weekly))
    pupil = learner.run(picks=["good"])
    assert pupil.all(Done)[0].text == "Review: 1/1. Nothing is due today. Next due: 2026-03-17."
    found = stats(learner.room.workspace, cards_on(TODAY), TODAY)
    assert (found.today, found.ahead[7].count) == (1, 1)
    assert cards_on(TODAY + timedelta(7)).draw("due").card.exercise.text == "Which way is port?"
