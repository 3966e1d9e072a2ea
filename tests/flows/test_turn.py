"""The one way to ask, as a kind of exercise that it has never met goes through it."""

import pytest

from tutor import judges
from tutor.core.course.units import Origin, Step, Turn
from tutor.core.events import Ask, Progress
from tutor.core.exercise import Exercise
from tutor.core.grading import Confidence, Grade
from tutor.flows.turn import ask
from tutor.flows.turn.choice_sheet import ChoiceSheet
from tutor.judges.judge import Given, Unreadable
from tutor.judges.rubric.grader import Grader

SUM = Exercise("What is 3 + 4?", ("7",), kind="digits")


class DigitsJudge:
    needs_model = False
    wants_confidence = True

    def how_to_answer(self, exercise):
        return "Type a number."

    def read(self, exercise, reply, *, repeated):
        if not reply.answer.isdigit():
            return Unreadable("That is not in digits.")
        return Given(reply.answer, reply.confidence)

    async def grade(self, work, grader, lesson=""):
        return Grade.uniform(work.criteria, met=work.answer in work.criteria)


class Slate(ChoiceSheet):
    asks_confidence = True

    async def aside(self, reply, turn):
        return None

    async def record(self, turn, grade):
        self.desk.say(f"{turn.answer} is {grade.verdict} ({turn.confidence})")
        return True


@pytest.fixture
def judge(monkeypatch):
    monkeypatch.setitem(judges.JUDGES, "digits", DigitsJudge())
    return judges.JUDGES["digits"]


async def asks_the_sum(desk):
    turn = Turn("sum", 0, Step.QUIZ, Origin.ITEM, question=SUM)
    await ask.put(Slate(desk, turn), turn)
    return ""


def test_a_reply_that_the_judge_cannot_read_is_asked_for_again(room, judge):
    pupil = room.run(answer=["", "seven", "7"], confidence=["sure"], flow=asks_the_sum)
    assert pupil.said.splitlines() == [
        "Type a number.",
        "That is not in digits.",
        "7 is right (sure)",
    ]
    assert not pupil.all(Progress)
    assert not room.brain.requests


def test_the_judge_can_decline_a_confidence_tag(room, judge):
    judge.wants_confidence = False
    pupil = room.run(answer=["8"], flow=asks_the_sum)
    assert pupil.kinds == ["answer"]
    assert pupil.said == f"8 is wrong ({Confidence.UNTAGGED})"


def test_a_download_is_offered_once_the_answer_is_safe_and_before_its_tag(room, monkeypatch):
    offers = []

    async def offer_download(self, work):
        offers.append((work.answer, work.answer in room.text, room.pupil.all(Ask)[-1].kind))

    monkeypatch.setattr(Grader, "offer_download", offer_download)
    room.write()
    room.run(answer=["一个固定的绳圈"], confidence=["sure"])
    assert offers == [("一个固定的绳圈", True, "answer")]
