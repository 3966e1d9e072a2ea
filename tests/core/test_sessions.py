"""The cells of the Sessions table, as types."""

import pytest

from tests.conftest import KNOTS, TODAY
from tutor.core.course import standing
from tutor.core.formats.log import remarks
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.remarks import (
    Happened,
    Missed,
    OwnWords,
    Regraded,
    Revisited,
    Withdrawn,
)
from tutor.core.formats.log.sessions import Score, Session


@pytest.mark.parametrize(
    ("remark", "text"),
    [
        (Happened.HINTED, "hinted"),
        (Happened.CHECK_SKIPPED, "check skipped"),
        (Revisited(3), "revisited unit 3"),
        (Missed("a fixed loop"), "missed: a fixed loop"),
        (
            Regraded("Why?", "wrong", "right", "on dispute", "a1"),
            "“Why?” wrong → right, on dispute (a1)",
        ),
        (Withdrawn("Why?", "a1"), "“Why?” withdrawn by the learner (a1)"),
        (OwnWords("missed: the bus."), "missed: the bus."),
    ],
)
def test_a_remark_is_read_back_as_it_was_written(remark, text):
    assert remarks.write([remark]) == text
    assert remarks.read(text) == [remark]


def test_a_remark_is_added_once_even_if_writing_changes_it():
    missed = Missed("first this; then that.")
    row = Session(1, TODAY, notes="tired").with_remark(missed).with_remark(missed)
    assert row.notes == "tired; missed: first this; then that"


@pytest.mark.parametrize(
    ("cell", "change", "after"),
    [
        ("—", Score(1, 1), "1/1"),
        ("1 / 2 (tired)", Score(1, 1), "2/3 (tired)"),
        ("on the train", Score(0, 1), "0/1 on the train"),
        ("1/1", Score(-1, -1), "—"),
    ],
)
def test_a_score_changes_and_the_words_around_it_stay(cell, change, after):
    row = Session(1, TODAY, check=cell)
    assert row.with_check_score(row.check_score + change).check == after


@pytest.mark.parametrize(
    ("cell", "taught"),
    [("2. Bowline", (2, "Bowline")), ("2", (2, "")), ("3D shapes", (None, "3D shapes"))],
)
def test_a_units_number_and_title(cell, taught):
    assert Session(1, TODAY, unit=cell).taught == taught


def test_what_failed_leaves_out_the_bookkeeping_and_keeps_the_learners_words():
    notes = "revisited unit 1; hinted; missed: a fixed loop; the book hinted at it; check skipped"
    log = Log(KNOTS).with_session(Session(3, TODAY, "2. Bowline", notes=notes))
    failed = standing.what_failed(log, log.units[1], before=4)
    assert failed == "missed: a fixed loop; the book hinted at it"
