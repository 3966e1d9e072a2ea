import json
import os
from collections import Counter
from datetime import datetime, timedelta

import pytest

from tests import materials
from tests.conftest import TODAY, item, with_queue
from tutor.actions.cards import Cards
from tutor.core.events import Ask, Done, Error
from tutor.core.language.requests import Mode, Request
from tutor.core.schedule.fsrs import Rating
from tutor.flows.session import start
from tutor.queue.agenda import agenda
from tutor.reports.stats import stats
from tutor.store import settings


def cards_on(day):
    return Cards(settings.load({"today": day}, os.environ, datetime.now()))


def reply(ask):
    """Right on logs and sources, and "good" on a deck's card."""
    if ask.kind == "answer":
        return "alpha beta horizontal (sure)"
    return "good" if "good" in ask.choices else ""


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

    def run(self, *replies, flow=None, **details):
        def review(desk):
            desk.cards = cards_on(TODAY)
            return (flow or start.serve)(
                *[desk, Request(Mode.REVIEW, **details)][: 1 if flow else 2]
            )

        return self.room.run(*replies, flow=review)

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
    pupil = learner.run(*[reply] * 6)
    assert pupil.all(Done)[0].text.startswith(
        "Review: 5/5. Nothing is due today. Next due: 2026-03-1"
    )
    assert learner.room.text.count("due 2026-03-13 · passes 1/3") == 2
    assert "| 3 | 2026-03-10 | quiz | — | 2/2 |" in learner.room.text
    assert "In progress" not in learner.room.text
    progress = json.loads(learner.progress.read_text())
    assert [card["box"] for card in progress["cards"]] == [3, 3] and progress["sessions"][0][
        "asked"
    ] == 2


def test_it_is_capped_and_an_open_question_is_asked_again(learner):
    learner.give(3, 0, 0)
    first = learner.run(reply, count=2)
    second = learner.run(reply, count=1)
    assert second.all(Ask)[0].id == first.all(Ask)[1].id
    assert second.all(Done)[0].text == "Review: 1/1. 1 item still due: `tutor review` goes on."


def test_a_miss_is_disputed_before_the_next_files_question(learner):
    learner.give(1, 1, 0)
    pupil = learner.run("only alpha (sure)", "/overrule", "yes", reply)
    assert pupil.all(Done)[0].text.startswith("Review: 2/2") and "overruled" in learner.room.text


def test_an_absence_is_forgiven_over_all_files_together(learner):
    learner.give(4, 4, 2, due="2026-03-01")
    assert "Review 1 of 3" in learner.run().said
    days = Counter(entry.waiting.due for entry in learner.agenda.entries)
    assert len(learner.agenda.due()) == 3 and days.total() == 10 and max(days.values()) == 3
    assert {card["box"] for card in json.loads(learner.progress.read_text())["cards"]} == {2}


def test_a_damaged_file_holds_up_no_other(learner):
    learner.give(1, 1, 0)
    learner.progress.write_text("{")
    pupil = learner.run(reply)
    assert pupil.verdicts == ["right"] and "progress.json" in pupil.all(Error)[0].text


def test_the_menu_counts_all_that_is_due_and_hears_an_opt_out(learner):
    learner.give(1, 1, 1)
    assert "Review: 3 due" in learner.run("stop the cards", flow=start.menu).all(Ask)[0].choices
    assert not cards_on(TODAY).unasked


def test_an_idle_card_shows_a_due_card_but_not_an_open_one(learner):
    learner.give(0, 2, 0)
    opened = learner.run().questions[0]
    before = learner.progress.read_text()
    shown = {cards_on(TODAY).draw("due").card.prompt for _ in range(3)}
    assert len(shown) == 1 and opened not in shown and learner.progress.read_text() == before


def test_stats_count_each_answer_once_with_the_grade_that_stands(learner):
    learner.give(3, 1, 1)
    learner.room.run(
        *("alpha (sure)", "/overrule", "yes", "rubbish (sure)", "alpha beta (guessing)"),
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
    (question,) = learner.run(reply).questions
    assert question.startswith(r"Why 2\*3\*4 in \_\_init\_\_") and not learner.agenda.due()


def test_the_question_that_was_left_open_comes_before_one_that_was_skipped(learner):
    learner.give(2, 0, 0)
    assert learner.run("/skip").all(Ask)[1].id == learner.run().all(Ask)[0].id
