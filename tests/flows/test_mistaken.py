"""Replies that look like something else, and logs that change under a sitting."""

import re
from datetime import timedelta

import pytest

from tests.conftest import KNOTS, TODAY, WARMED_UP, item, with_queue
from tutor.core.course.units import Mark
from tutor.core.errors import ModelDownError
from tutor.core.language.requests import Mode


def quiz(room, key="first alpha", **replies):
    room.write(with_queue(item("chafe").replace("first alpha; then beta", key)))
    return room.run(**replies, mode=Mode.QUIZ)


def answers(room):
    return [record.turn.answer for record in room.workspace.topic("knots").records()]


@pytest.mark.parametrize(
    "answer",
    ["My answer is a right join", "I object to it", "no check", "mid = total - half", "a\udc80"],
)
def test_an_ordinary_answer_is_graded_whole(room, answer):
    assert quiz(room, answer=[answer], confidence=["sure"]).verdicts == ["wrong"]
    assert answers(room) == [answer.replace("\udc80", "?")]


@pytest.mark.parametrize("answer", ["¿Cómo te llamas?", "No sé"])
def test_what_the_key_itself_says_is_an_answer(room, answer):
    assert quiz(room, answer=[answer], confidence=["sure"], key=f"One says {answer}").verdicts == [
        "right"
    ]


@pytest.mark.parametrize("answer", ["/etc", "Where is the alpha?"])
def test_an_ambiguous_reply_is_an_answer_once_it_is_sent_again(room, answer):
    assert "send it again" in quiz(room, answer=[answer, answer], confidence=["sure"]).said
    assert answers(room) == [answer]


def test_exit_quits_and_just_tell_me_gives_up_one_question(room):
    assert not quiz(room, answer=["/exit", "alpha (sure)"]).verdicts
    pupil = quiz(room, answer=["just tell me the answer"])
    assert pupil.verdicts == ["wrong"] and len(pupil.questions) == 2


def test_skip_at_a_confirmation_means_no(room):
    quiz(room, answer=["omega (half)", "/overrule"], choice=["/skip"])
    assert "overruled" not in room.text


def save_old_copy(room, then):
    def reply(_):
        room.write(room.old)
        return then

    return reply


def open_in_editor(room, then):
    def reply(_):
        room.old = room.text
        return then

    return reply


def test_an_old_copy_saved_over_an_answer_does_not_lose_it(room):
    room.write()
    pupil = room.run(
        answer=[open_in_editor(room, "loop back")], confidence=[save_old_copy(room, "1")]
    )
    assert pupil.verdicts == ["right"]


def test_an_old_copy_saved_over_a_grade_lets_the_question_be_answered_again(room):
    room.write()
    replies = open_in_editor(room, WARMED_UP[0]), save_old_copy(room, WARMED_UP[1]), WARMED_UP[0]
    assert room.run(answer=replies).kinds[-1] == "chat" and room.log.sessions[-1].warm_up == "2/2"


def test_an_open_question_doubled_by_a_merge_does_not_hang(room):
    room.write()
    room.run(answer=[])
    first = re.search(r"(?m)^- warm-up.*\n(  .*\n)+", room.text)[0]
    room.write(room.text.replace(first, first * 2))
    assert room.run(answer=["loop back turn lock (sure)"] * 3).kinds[-1] == "chat"


def test_a_quiz_left_halfway_holds_no_review_back(room):
    room.write(with_queue(item("chafe")))
    room.run(answer=[], mode=Mode.QUIZ)
    assert "chafe" in room.run(answer=["loop back (sure)"], today=TODAY + timedelta(3)).questions[1]


def test_a_question_that_an_outage_stopped_is_asked_next_time(room):
    room.write()
    room.brain.down = {"question"}
    with pytest.raises(ModelDownError):
        room.run(answer=[*WARMED_UP, "diagonally surging (sure)"])
    room.brain.down = set()
    assert room.run(answer=["gamma delta (sure)"]).verdicts == ["right"]


def test_a_retaught_unit_is_checked_in_other_words(room):
    room.write()
    first = room.run(answer=[*WARMED_UP, "sideways (sure)", "/skip"]).questions[2]
    next_day = room.run(answer=["/skip"] * 2, to_the_end=True, today=TODAY + timedelta(1))
    assert next_day.questions[-1] == f"{first} Put another way."


def test_a_dispute_goes_by_the_rubric_as_the_learner_corrected_it(room):
    room.write()
    mended = room.edit("they run diagonally", "they run sideways", then="/dispute the key was off")
    room.run(answer=[*WARMED_UP, "sideways surging (sure)", mended, "gamma delta (sure)"])
    assert room.log.units[2].mark is Mark.PASSED


def test_a_grade_is_overruled_in_a_table_with_no_notes_column(room):
    room.write(KNOTS.replace("| Notes |", "| Mood |"))
    room.run(answer=[*WARMED_UP, "sideways (sure)", "/overrule", "gamma delta (sure)"])
    assert room.log.units[2].mark is Mark.PASSED


def test_the_learners_own_review_question_gets_a_rubric_and_is_asked(room):
    room.write(with_queue(item("chafe").partition(" · rubric")[0]))
    assert room.run(answer=[], mode=Mode.QUIZ).questions[0].startswith("What about chafe?")


def test_a_question_on_its_units_own_row_can_be_withdrawn(room):
    room.write(KNOTS.replace("Spring lines\n   pass:", "Spring lines — pass:"))
    pupil = room.run(answer=[*WARMED_UP, "/withdraw"], picks=["The open question"])
    assert "Which way" not in pupil.questions[-1] and room.log.units[2].title == "Spring lines"
