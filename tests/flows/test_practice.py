"""`tutor practice`, and a course with a deadline."""

from datetime import date, timedelta

import pytest

from tests.conftest import KNOTS, TODAY, WARMED_UP, item, with_queue
from tests.exercises import Sums, solved
from tutor.core.errors import UsageError
from tutor.core.events import Done, Graded, Say
from tutor.core.language import requests
from tutor.core.language.dates import deadline_in, read_day
from tutor.core.language.requests import Mode
from tutor.reports.status import overview

WEAK_BOWLINE = with_queue(item("eye", due="2026-03-20") + " · unit: Bowline")


@pytest.fixture
def sums(room):
    room.write()
    room.makers = [Sums()]
    return room


def headings(pupil):
    return [say.text.strip("*") for say in pupil.all(Say) if say.text.startswith("**Practice")]


def test_the_weakest_unit_comes_first_and_units_are_mixed(sums):
    sums.write(WEAK_BOWLINE)
    pupil = sums.run(answer=["alpha beta (sure)", *[solved] * 3], mode=Mode.PRACTICE, count=4)
    units = [heading.partition(" · ")[2] for heading in headings(pupil)]
    assert units == ["Bowline", "Cleat hitch", "Bowline", "Cleat hitch"]
    assert pupil.all(Done)[0].text == "Practice: 4/4."
    assert (sums.log.sessions[-1].unit, sums.log.sessions[-1].check) == ("practice", "4/4")
    assert not sums.log.turns


def test_a_miss_joins_the_queue(sums):
    sums.run(answer=["7 (sure)", solved], mode=Mode.PRACTICE, count=1)
    assert [(one.unit, one.due) for one in sums.log.items] == [("Cleat hitch", date(2026, 3, 11))]


def test_cramming_leaves_the_log_as_it_was(sums):
    before = with_queue(item("eye") + " · unit: Bowline")
    sums.write(before)
    answers = ["alpha beta", "7", "/dispute", "8", solved]
    pupil = sums.run(answer=answers, mode=Mode.PRACTICE, count=3, cram=True)
    assert pupil.all(Done)[0].text == "Practice: 2/3."
    assert sums.text == before


def test_it_goes_on_until_the_learner_stops_and_resumes_at_the_open_exercise(sums):
    first = sums.run(answer=[*[solved] * 5, "/quit"], mode=Mode.PRACTICE)
    assert first.all(Done)[0].text.startswith("Practice: 5/5.")
    second = sums.run(answer=[solved], mode=Mode.PRACTICE, count=1)
    assert second.questions == first.questions[-1:]


def test_a_subject_with_no_maker_gets_new_questions_until_none_can_be_written(room):
    def the_last(_):
        room.brain.script["question"].extend(["no JSON"] * 30)
        return "gamma delta (sure)"

    room.write()
    pupil = room.run(answer=[the_last], mode=Mode.PRACTICE)
    assert pupil.all(Done)[0].text == "Practice: 1/1; I have no more to set."


def test_nothing_is_practised_before_it_is_taught(sums):
    sums.write(KNOTS.replace("✓", "☐"))
    assert "nothing to practise yet" in sums.run(mode=Mode.PRACTICE).all(Done)[0].text


def status(room, day):
    return overview(room.workspace, day).topics[0]


def test_a_deadline_spreads_the_units_and_status_keeps_track(room):
    room.write()
    said = room.run(by="21 March").said
    assert "- by 2026-03-14: Spring lines\n- by 2026-03-19: Tides\n- 2026-03-20: a mock" in said
    assert "Deadline: 2026-03-21 (set 2026-03-10 with 2 passed)\n" in room.text
    assert status(room, date(2026, 3, 14)).on_track
    late = status(room, date(2026, 3, 15))
    assert late.on_track is False
    assert late.pace == "behind for 2026-03-21 by 1 unit: 2 units to pass in 5 days"
    assert status(room, date(2026, 3, 22)).on_track is None

    room.run(by="2026-03-21", today=date(2026, 3, 15))
    assert status(room, date(2026, 3, 15)).on_track is False
    room.run(by="none")
    assert status(room, TODAY).deadline is None


def test_a_date_in_the_goal_is_a_deadline(room):
    room.write(KNOTS.replace("for the night", "by 2 April"))
    assert status(room, TODAY).deadline == date(2026, 4, 2)
    room.path.unlink()
    told = {"level": "beginner", "background": "maps", "minutes": 15}
    room.run(picks=["No, stop here"], goal="pass my exam in 2 weeks", **told)
    assert room.log.profile.deadline.day == date(2026, 3, 24)


@pytest.mark.parametrize(("by", "cause"), [("soon", "is not a day"), ("2026-03-01", "has passed")])
def test_a_bad_deadline_is_refused_before_anything_is_written(room, by, cause):
    room.write()
    with pytest.raises(UsageError, match=cause):
        room.run(by=by)
    assert room.text == KNOTS


def test_reviews_are_pulled_in_before_the_day(room):
    room.write(with_queue(item("chafe", "2026-05-01"), item("fenders", passes=2)))
    room.run(by="2026-03-21", answer=[WARMED_UP[0], "alpha beta (sure)"])
    assert [(one.due, one.passes) for one in room.log.items] == [
        (date(2026, 3, 20), 0),
        (date(2026, 3, 20), 3),
    ]


def test_it_ends_in_a_mock_exam_whose_keys_wait_until_the_end(sums):
    def last(ask):
        assert "101" not in repr(sums.pupil.all(Say) + sums.pupil.all(Graded))
        return solved(ask)

    sums.write(KNOTS.replace("Freshness:", "Deadline: 2026-03-11\nFreshness:"))
    assert status(sums, TODAY).next == "sit the mock exam"
    sums.run(picks=["Yes, start"], answer=["/hint", "7 (sure)"])
    pupil = sums.run(answer=[last], to_the_end=True)
    assert "### Missed: Cleat hitch" in pupil.said
    assert "**The answer:** `101`" in pupil.said
    assert pupil.all(Done)[0].text.startswith("Mock exam: 1/2, with 2 units not taught")
    assert len(sums.log.items) == 1
    assert status(sums, TODAY + timedelta(1)).next != "sit the mock exam"


def test_a_mock_exam_left_before_its_last_tag_still_gives_its_keys_and_score(sums):
    sums.write(KNOTS.replace("Freshness:", "Deadline: 2026-03-11\nFreshness:"))
    sums.run(picks=["Yes, start"], answer=["7 (sure)", "7"], confidence=["/quit"])
    pupil = sums.run(confidence=["1"], to_the_end=True)
    assert pupil.said.count("### Missed:") == 2
    assert pupil.all(Done)[0].text.startswith("Mock exam: 0/2")
    assert not sums.log.turns


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("March 9th", date(2027, 3, 9)),
        ("the 2nd of Sept", date(2026, 9, 2)),
        ("Tuesday", date(2026, 3, 17)),
        ("in 3 weeks", date(2026, 3, 31)),
        ("30 February", None),
        ("01/02/2027", None),
    ],
)
def test_days_as_people_write_them(text, day):
    assert read_day(text, TODAY) == day


@pytest.mark.parametrize(
    "goal", ["know what happened on 6 June", "forecast rain in 3 days", "explain 1989-11-09"]
)
def test_not_every_date_in_a_goal_is_a_deadline(goal):
    assert deadline_in(goal, TODAY) is None


def test_both_can_be_asked_for_in_a_sentence():
    request = requests.request("teach me SQL joins by 14 May")
    assert (request.topic, request.by) == ("SQL joins", "14 May")
    assert requests.request("practise knots").mode is Mode.PRACTICE
