"""`2/exercises/` is a course that was left at a second try, with a task to hand in."""

import shutil
from datetime import date

from tests.conftest import Room
from tests.exercises import DOUBLE, solved
from tests.formats.conftest import SAMPLES
from tutor.core.language.requests import Mode


def test_its_exercises_its_deadline_and_its_task(tmp_path):
    room = Room(shutil.copytree(SAMPLES / "2" / "exercises", tmp_path / "copy"))
    log, day = room.log, date(2026, 3, 11)
    assert not log.problems
    assert log.profile.deadline.day == date(2026, 4, 1)
    assert DOUBLE in [item.question for item in log.items]
    last = room.workspace.topic("knots").records()[-1].turn
    assert (last.question.kind, last.varied) == ("number", True)

    assert room.run(answer=[solved], mode=Mode.REVIEW, today=day).verdicts == ["right"]
    pupil = room.run(answer=["/skip"] * 2, picks=["Yes, hand it in"], today=day)
    assert pupil.questions[-1].startswith("Work out")
