"""`2/sources/` has a course from a page that was found, and one from memory."""

import shutil
from datetime import date

import pytest

from tests.conftest import Room
from tests.flows.test_from_material import sure
from tests.formats.conftest import SAMPLES


@pytest.fixture
def stored(tmp_path):
    return Room(shutil.copytree(SAMPLES / "2" / "sources", tmp_path / "copy"))


def test_a_key_keeps_its_passage_or_its_mark_as_unchecked(stored):
    assert not stored.log.problems
    (passage,) = stored.log.units[0].question.passages
    assert passage.text.startswith("Nylon line suits anchoring")
    assert passage.url.endswith("/knots#ropes")

    from_memory = stored.workspace.topic("sails").read()
    assert [unit.question.unchecked for unit in from_memory.units] == [True] * 6


def test_the_next_unit_is_taught_offline_from_the_copy_of_its_page(stored):
    pupil = stored.run(answer=[sure] * 4, today=date(2026, 3, 11))
    assert "## Unit 2. Anchors" in pupil.said
    assert "/knots#anchors" in pupil.said
