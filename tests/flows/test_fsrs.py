"""A topic whose log says `Scheduler: FSRS`."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.conftest import KNOTS, TODAY, WARMED_UP, item, with_queue
from tutor.core.course import picking, standing
from tutor.core.course.units import Mark, ReviewItem, Unit
from tutor.core.exercise import Exercise
from tutor.core.formats.log import memories
from tutor.core.formats.log.log import Log
from tutor.core.grading import Confidence
from tutor.core.language.requests import Mode
from tutor.core.schedule import ladder
from tutor.core.schedule.fsrs import Memory

OPTED = KNOTS.replace("Freshness: stable\n", "Freshness: stable\nScheduler: FSRS\n")
UNTAUGHT = OPTED.replace("✓", "☐")
STATE = "  fsrs: stability 9.00 · difficulty 5.00 · reviewed 2026-03-01"
KNOWN = Memory(9, 5, date(2026, 3, 1))
CHAFE = with_queue(item("chafe", passes=3), STATE, "  - my note", text=UNTAUGHT)
PASS, MISS = "diagonally surging (sure)", "sideways (sure)"


def test_the_gaps_grow_and_nothing_retires():
    missed = ladder.after_miss(ReviewItem("x", None), TODAY, Confidence.HALF, fsrs=True)
    one, day, gaps = missed, TODAY, []
    for _ in range(6):
        gaps.append((one.due - day).days)
        day = one.due
        one = ladder.after_right(one, day, fsrs=True)
    assert gaps == [1, 2, 6, 17, 44, 102]
    assert one.passes == 3


def test_an_item_from_the_ladder_keeps_its_head_start():
    items = (ReviewItem("x", TODAY - timedelta(days), passes=n) for n, days in ((0, 1), (2, 11)))
    fresh, climbed = (ladder.after_right(one, TODAY, fsrs=True).due for one in items)
    assert fresh == TODAY + timedelta(2)
    assert climbed > TODAY + timedelta(14)


def test_a_review_rewrites_only_the_row_and_its_state(room):
    room.write(CHAFE.replace("\n", "\r\n"))
    room.run(answer=["alpha beta (sure)"], mode=Mode.QUIZ)
    (after,) = room.log.items
    assert after.memory.stability > 20
    assert after.due == after.memory.fades
    assert "reviewed 2026-03-10\r\n  - my note\r\n" in room.text
    assert room.text.count("fsrs:") == 1


def test_without_the_line_the_ladder_is_back(room):
    room.write(with_queue(item("chafe", passes=1), STATE, text=KNOTS.replace("✓", "☐")))
    room.run(answer=["alpha beta (sure)"], mode=Mode.QUIZ)
    (after,) = room.log.items
    assert (after.due, after.memory) == (TODAY + timedelta(7), None)
    assert "~~fsrs:" in room.text


def test_units_passed_earlier_are_due_before_any_sitting_and_then_get_rows(room):
    log = Log(OPTED)
    assert [(one.label, one.due.day) for one in log.items] == [("Cleat hitch", 3), ("Bowline", 7)]
    assert standing.status("knots", log, date(2026, 3, 4)).due == 1
    assert not Log(KNOTS).items
    upgraded = log.upgraded(TODAY)
    assert upgraded.items == log.items
    assert upgraded.text.count("fsrs:") == 2
    assert not upgraded.problems
    assert upgraded.upgraded(TODAY).text == upgraded.text


def test_a_passed_unit_returns_before_it_fades(room):
    room.write(OPTED)
    room.run(answer=[*WARMED_UP, PASS, "gamma delta (sure)"])
    log = room.log
    assert log.units[2].mark is Mark.PASSED
    assert len(log.items) == 3
    assert not log.problems
    assert (log.items[2].label, log.items[2].due) == ("Spring lines", TODAY + timedelta(2))
    assert all(one.due > TODAY + timedelta(7) for one in log.items[:2])


@pytest.mark.parametrize(
    ("given", "wanted", "like"), [(MISS, "right", PASS), (PASS, "wrong", MISS)]
)
def test_overruling_a_check_gives_what_that_grade_would_have(room, given, wanted, like):
    room.write(OPTED)
    room.run(answer=[*WARMED_UP, like])
    expected = room.log
    room.write(OPTED)
    room.run(answer=[*WARMED_UP, given, f"/overrule {wanted}"], picks=["Yes"])
    assert set(room.log.items) == set(expected.items)
    assert room.log.units == expected.units


def test_overruling_a_review_starts_from_the_memory_before_it(room):
    room.write(CHAFE)
    before = room.log.items[0]
    room.run(answer=["omega (sure)"], chat=["/overrule right"], picks=["Yes"], mode=Mode.QUIZ)
    assert room.log.items == [ladder.after_right(before, TODAY, fsrs=True)]


def test_withdrawing_a_pass_takes_its_review_along(room):
    room.write(OPTED)
    room.run(answer=[*WARMED_UP, PASS, "/withdraw"], picks=["The last"])
    assert room.log.units[2].mark is Mark.TAUGHT
    assert len(room.log.items) == 2


def test_a_unit_whose_review_is_withdrawn_returns_with_a_new_question(room):
    room.write(OPTED.replace("2. ✓", "2. ☐"))
    room.run(answer=[MISS], chat=["/withdraw"], picks=["The last"], mode=Mode.QUIZ)
    assert [one.question for one in room.log.items] == [None]
    assert room.run(answer=["gamma delta (sure)"], mode=Mode.QUIZ).verdicts == ["right"]
    (after,) = room.log.items
    assert after.question
    assert after.due > TODAY
    assert not room.log.problems


def test_the_amnesty_moves_dates_and_keeps_memories():
    rows = (f"{item(f'idea {n}', due='2026-02-01')}\n{STATE}" for n in range(7))
    before = Log(with_queue(*rows, text=OPTED))
    after = picking.with_amnesty(before, TODAY)
    assert len(ladder.due_items(after.items, TODAY)) == 3
    assert {i.label: i.memory for i in after.items} == {i.label: i.memory for i in before.items}


def test_the_state_outlives_a_new_question():
    log = Log(CHAFE)
    assert log.with_question(log.items[0], Exercise("New?", ("yes",))).items[0].memory == KNOWN


@pytest.mark.parametrize("passed", [TODAY, None])
def test_a_units_row_reads_back_whatever_its_title(passed):
    one = memories.returning(Unit(1, "Calls, missed or not - due 5 times"), passed)
    log = Log(UNTAUGHT).with_item(None, one)
    assert log.items == [one]
    assert not log.problems


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("9.00", "soon", "expected `fsrs:"),
        ("5.00", "55", "difficulty 1 to 10"),
        ("FSRS", "FRSR", "`FSRS` or `ladder`"),
    ],
)
def test_a_mistyped_line_is_reported_and_loses_no_item(old, new, cause):
    log = Log(CHAFE.replace(old, new))
    assert cause in log.problems[0].cause
    assert log.items[0].question == Log(CHAFE).items[0].question


def test_older_text_that_looks_like_the_new_lines_reads_as_it_did():
    text = KNOTS.replace("for the night", "and, scheduler: CFS")
    log = Log(with_queue(item("Anki, fsrs: stability"), text=text))
    assert log.profile == replace(Log(KNOTS).profile, goal="moor a boat and, scheduler: CFS")
    assert log.items[0].question.text == "What about Anki, fsrs: stability?"
    assert not log.problems
    assert Log(KNOTS.replace("stable", "stable · **Scheduler:** fsrs")).profile.fsrs
