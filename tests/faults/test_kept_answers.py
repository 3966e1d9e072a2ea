"""An answer stays in the files and in its day's count, wherever its run was cut off."""

from dataclasses import replace

import pytest

from tests.conftest import TODAY
from tests.faults.modes import Explain, Level, Quiz, Study, every_ask
from tests.pupil import Pupil
from tutor.core.course import recording
from tutor.core.course.units import Origin, Step, Turn
from tutor.core.exercise import Exercise
from tutor.core.formats.history import TWICE, Record
from tutor.core.formats.pending import LevelRun, Pending
from tutor.core.grading import Confidence, Verdict
from tutor.core.language.requests import Mode
from tutor.flows.level.run import RunSheet
from tutor.flows.study.box_sheet import BoxSheet
from tutor.flows.turn import ask
from tutor.queue.activity import answers_by_day
from tutor.store import study
from tutor.store.exams import level_topic
from tutor.store.records import Records
from tutor.store.stored_answers import answers_to

ANSWERED = Turn(
    id="0a1b2c3d",
    sitting=1,
    step=Step.QUIZ,
    source=Origin.ITEM,
    unit="hitches",
    item="1",
    question=Exercise("Why two turns?", ("They add friction.",)),
    answer="for grip",
    answered=TODAY,
    confidence=Confidence.SURE,
)


class Cut(BaseException):
    """Stands for a kill."""


def cut(*_):
    raise Cut


def play_until(room, owner, name):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Cut):
        patch.setattr(owner, name, cut)
        room.play(Pupil(**every_ask(room.reply)))


def history(records):
    return [(record.turn.answer, record.outcome) for record in records.records()]


@pytest.mark.parametrize("mode", [Study, Explain])
def test_a_sources_first_answer_counts_and_is_found_before_its_grade(tmp_path, mode):
    room = mode(tmp_path / "room")
    play_until(room, ask, "tag_and_grade")
    (turn,) = study.Study.of(room.request.topic, room.workspace).pending().turns
    assert answers_by_day(room.workspace) == {TODAY: 1}
    assert list(answers_to(turn.id, room.workspace)) == [turn]


def test_an_explanation_that_leaves_no_card_counts(tmp_path):
    room = Explain(tmp_path / "room")
    source = study.Study.of(room.request.topic, room.workspace)
    study.register(room.workspace, source)
    source.add_record(Record(replace(ANSWERED, step=Step.CHECK), Verdict.RIGHT))
    assert answers_by_day(room.workspace) == {TODAY: 1}


def test_a_second_try_whose_grade_reached_only_the_log_survives_the_next_start(tmp_path):
    room = Quiz(tmp_path / "room")
    retry = replace(ANSWERED, id=ANSWERED.retry_id, source=Origin.RETRY, verdict=Verdict.WRONG)
    room.write(room.log.with_turn(retry).text)
    room.look_in()
    assert room.log.turn(retry.id) is None
    assert history(room.workspace.topic("knots")) == [("for grip", "wrong, not counted")]


def test_a_window_that_was_open_already_keeps_the_grade_that_it_clears_from_a_log(tmp_path):
    room = Quiz(tmp_path / "room")
    room.write(room.log.with_turn(replace(ANSWERED, verdict=Verdict.RIGHT)).text)
    topic = room.workspace.topic("knots")
    topic.update(recording.without_strays)
    assert history(topic) == [("for grip", "right")]


def test_a_window_that_ends_a_sources_quiz_keeps_the_grade_that_it_clears(tmp_path, monkeypatch):
    room = Study(tmp_path / "room")
    sheets = []
    monkeypatch.setattr(BoxSheet, "_take_in_edits", lambda sheet: sheets.append(sheet))
    play_until(room, Records, "add_grade")
    (turn,) = sheets[0].turns
    sheets[0].end()
    assert history(sheets[0].records) == [(turn.answer, turn.verdict)]


def level_run_with_an_ungraded_answer(room):
    topic = level_topic(room.workspace, "knots")
    topic.update_pending(lambda _: Pending((ANSWERED,), run=LevelRun("run", "quiz", False)))
    return topic


def test_a_level_run_is_not_cleared_before_a_late_answer_is_in_the_history(tmp_path, monkeypatch):
    room = Level(tmp_path / "room")
    topic = level_run_with_an_ungraded_answer(room)
    room.run(mode=Mode.LATER, topic="Splices")
    sheet = RunSheet(room.desk, topic, topic.exam("quiz"), topic.pending().level_run.id)
    with monkeypatch.context() as patch, pytest.raises(Cut):
        patch.setattr(Records, "add_record", cut)
        sheet.end()
    sheet.end()
    assert history(topic) == [("for grip", TWICE)]


def test_ending_a_level_run_spares_one_that_another_window_begins_just_then(tmp_path, monkeypatch):
    room = Level(tmp_path / "room")
    topic = level_run_with_an_ungraded_answer(room)
    room.run(mode=Mode.LATER, topic="Splices")
    sheet = RunSheet(room.desk, topic, topic.exam("quiz"), "run")
    update = type(topic).update_pending

    def after_another_window(self, change):
        update(self, lambda _: Pending((ANSWERED,), run=LevelRun("next", "quiz", False)))
        return update(self, change)

    monkeypatch.setattr(type(topic), "update_pending", after_another_window)
    sheet.end()
    assert (topic.pending().level_run.id, topic.pending().turns) == ("next", (ANSWERED,))


def test_an_ungraded_answer_of_a_dropped_level_run_still_counts(tmp_path):
    room = Level(tmp_path / "room")
    topic = level_run_with_an_ungraded_answer(room)
    room.run(mode=Mode.LEVEL, picks=["No, drop it"])
    assert history(topic) == [("for grip", ask.DROPPED)]
    assert answers_by_day(room.workspace) == {TODAY: 1}
