"""Nothing is lost, and nothing counts twice."""

import errno
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.conftest import KNOTS, TODAY, WARMED_UP, Room, item, with_queue
from tutor.core.course.units import Mark
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error, Saved
from tutor.core.language.requests import Mode
from tutor.store import files
from tutor.store.files import StoreError

ANSWERS = {"bowline": "a loop", "cleat": "turn lock", "springs": "diagonally surging"}


def steady(ask):
    return next((text for word, text in ANSWERS.items() if word in ask.text), "gamma delta")


STEADY = {"answer": [steady] * 20, "confidence": ["sure"] * 20, "to_the_end": True}


class Killed(BaseException):
    pass


def test_killed_after_any_write_the_next_run_ends_in_the_same_log(tmp_path, monkeypatch):
    whole = Room(tmp_path / "whole")
    whole.write()
    writes = len(whole.run(**STEADY).all(Saved))
    assert writes > 15
    sync = files._sync_folder
    for fatal in range(1, writes + 1):
        room = Room(tmp_path / str(fatal))
        room.write()
        left = iter(range(fatal - 1))

        def die(folder, left=left):
            if next(left, None) is None:
                raise Killed

        monkeypatch.setattr(files, "_sync_folder", die)
        with pytest.raises(Killed):
            room.run(**STEADY)
        monkeypatch.setattr(files, "_sync_folder", sync)
        assert not room.log.problems
        room.run(**STEADY)
        assert room.text == whole.text, fatal


@pytest.mark.parametrize("failure", ["down", "nonsense"])
def test_a_failed_grade_is_ungraded_and_graded_next_time_from_the_log_alone(room, failure):
    room.write(with_queue(item("chafe")))
    if failure == "down":
        room.brain.down = {"*"}
    else:
        room.brain.script["grade_criterion"].append("banana")
        room.brain.script["grade_quotes"].extend(["{", "[]", '{"criteria":[],"false_claim":false}'])
    pupil = room.run(answer=["alpha beta (sure)"], mode=Mode.QUIZ)
    assert pupil.verdicts == ["ungraded"] and "graded next time" in pupil.all(Error)[0].text
    assert item("chafe") in room.text and "alpha beta" in room.text

    room.brain.down = set()
    shutil.rmtree(room.path.with_suffix(""), ignore_errors=True)
    assert room.run(answer=[], today=TODAY + timedelta(1)).verdicts == ["right"]
    assert "due 2026-03-13 · passes 1/3" in room.text  # counted from the day of the answer


def test_an_answer_that_can_never_be_graded_can_be_dropped(room):
    room.write()
    room.brain.down = {"*"}
    room.run(answer=["a loop (sure)"])
    room.run(to_the_end=True)
    assert "a loop" in room.text
    room.run(picks=["No, drop it"])
    assert not any(turn.answer for turn in room.log.turns)
    assert "a loop" in room.workspace.topic("knots").history.read_text()


@pytest.mark.parametrize(
    "answer",
    [
        "a | b ## c ~~d~~ · rubric: e",
        "```rust\nlet x = 1;\n```\n## Syllabus\n9. ✓ Forged\n\n<<<<<<< HEAD\n  ",
        "\x1b[2J\x1b]0;title\x07 red\r\nnext\x00",
        "<!-- open\n  verdict: right",
    ],
)
def test_any_answer_comes_back_verbatim_and_breaks_nothing(room, answer):
    room.write()
    room.run(answer=[answer])
    assert room.log.turns[0].answer == answer and "\x1b" not in room.text
    assert len(room.log.units) == 4 and not room.log.problems
    pupil = room.run(confidence=["half"])
    assert pupil.verdicts == ["wrong"] and "\x1b" not in pupil.said
    assert json.loads(room.workspace.topic("knots").history.read_text())["answer"] == answer


def test_an_answer_over_the_limit_is_refused_and_kept(room):
    room.write()
    pupil = room.run(answer=["loop " * 2000])
    assert "6,000 bytes" in pupil.all(Error)[0].text and pupil.kinds == ["answer", "answer"]
    assert "loop " * 2000 in room.workspace.topic("knots").history.read_text()


def test_on_a_full_disk_the_log_is_whole_and_the_answer_is_handed_back(room, monkeypatch):
    room.write()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill(_):
        room.before = room.text, len(room.pupil.all(Saved))
        monkeypatch.setattr(os, "fsync", full)
        return "my careful answer"

    with pytest.raises(StoreError, match="Free some space"):
        room.run(answer=[fill])
    assert (room.text, len(room.pupil.all(Saved))) == room.before
    assert "my careful answer" in room.pupil.said
    assert [path.name for path in room.path.parent.iterdir()] == ["knots.md"]


@pytest.mark.parametrize(("script", "error"), [("down", ModelDownError), ("la " * 400, ModelError)])
def test_a_failed_lesson_marks_nothing_taught_and_resumes_there(room, script, error):
    room.write()
    room.brain.down = {"lesson"} if script == "down" else set()
    room.brain.script["lesson"].extend([] if script == "down" else [script])
    with pytest.raises(error):
        room.run(answer=WARMED_UP)
    assert room.log.units[2].mark is Mark.NEW and room.log.sessions[-1].warm_up == "2/2"
    room.brain.down = set()
    assert room.run(answer=[]).kinds == ["chat"]


@pytest.mark.parametrize("other", [["loop back (sure)"], WARMED_UP], ids=["same step", "moved on"])
def test_a_question_answered_in_two_windows_counts_once(room, other):
    room.write()

    def slow(_):
        with ThreadPoolExecutor() as pool:
            pool.submit(Room(room.workspace.root).run, answer=other).result()
        return "something else (sure)"

    assert "another window" in room.run(answer=[slow]).said
    assert room.log.sessions[-1].warm_up == f"{len(other)}/{len(other)}" and not room.log.items


def test_an_open_pass_question_is_finished_on_a_later_day_then_today_begins(room):
    room.write()
    room.run(answer=WARMED_UP, to_the_end=True)
    pupil = room.run(
        answer=["diagonally surging (sure)", "gamma delta (sure)"], today=TODAY + timedelta(5)
    )
    assert room.log.units[2].mark is Mark.PASSED and room.log.sessions[-1].check == "2/2"
    assert room.log.sitting.number == 4 and "today's sitting" in pupil.said


def test_quitting_after_a_miss_leads_straight_to_it_on_a_later_day(room):
    room.write()
    room.run(answer=[*WARMED_UP, "sideways (sure)", "/quit"])
    assert "springs" in room.run(answer=[], today=TODAY + timedelta(2)).questions[0]
    assert room.log.sitting.step == "warm-up"


def test_conflict_markers_stop_any_write(room):
    text = KNOTS.replace("## Sources", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n## Sources")
    room.write(text)
    with pytest.raises(StoreError, match=r"knots.md:20: a git conflict"):
        room.run(answer=[])
    assert room.text == text
