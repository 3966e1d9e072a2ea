from datetime import timedelta

import pytest

from tests.conftest import TODAY
from tests.scripted import TITLES, Brain
from tutor.core.course.units import Freshness, Mark
from tutor.core.errors import ModelDownError, UsageError
from tutor.core.events import Ask, Delta, Done, Error, Saved
from tutor.core.language.requests import Mode
from tutor.flows.session import start

INTERVIEW = ["moor the boat", "1", "climbing", "15"]
TOLD = {"goal": "moor the boat", "level": "beginner", "background": "climbing", "minutes": 15}
START = "Yes, start"


def steps(pupil):
    """The kinds of ask, less the optional offers that come before the syllabus."""
    planned = pupil.kinds.index("syllabus")
    return [kind for kind in pupil.kinds[:planned] if kind != "choice"] + pupil.kinds[planned:]


@pytest.mark.parametrize("local", [False, True], ids=["provider", "working ahead"])
def test_a_newcomer_is_later_warmed_up_on_exactly_what_they_missed(room, local):
    room.local = local
    first = room.run(
        interview=INTERVIEW,
        answer=["alpha only", "gamma delta (mostly)", "alpha beta"],
        confidence=["1"],
        to_the_end=True,
        strict=True,
    )
    assert steps(first) == [
        *["interview"] * 4,
        *["syllabus", "choice", "chat", "answer", "confidence", "answer", "answer", "chat"],
    ]
    assert first.verdicts == ["partial", "right", "right"]
    assert [unit.mark for unit in room.log.units] == [Mark.TAUGHT] + [Mark.NEW] * 4
    assert "- Owners — missed 2026-03-10 (conf: sure) · due 2026-03-11 · passes 0/3" in room.text
    assert "| 1 | 2026-03-10 | 1. Owners | — | 1/2 | missed: It ends on beta |" in room.text
    assert "In progress" not in room.text
    assert room.log.profile.strict and not room.log.problems

    later = room.run(answer=["alpha beta (sure)"], today=TODAY + timedelta(3))
    assert later.questions[0] == first.questions[0]
    assert "due 2026-03-16 · passes 1/3" in room.text


def test_every_rubric_is_saved_before_teaching_and_none_is_shown(room):
    pupil = room.run(picks=["No, stop here"], **TOLD)
    assert steps(pupil) == ["syllabus", "choice"]
    assert [len(unit.question.rubric) for unit in room.log.units] == [2] * 5
    assert "alpha" not in repr(pupil.events)
    assert not room.brain.sent("lesson")
    assert isinstance(pupil.events[-1], Done)


def test_titles_stream_and_nothing_is_saved_until_they_are_agreed(room):
    pupil = room.run(syllabus=["/quit"], **TOLD)
    assert [d.text for d in pupil.all(Delta)] == [f"{n}. {t}\n" for n, t in enumerate(TITLES, 1)]
    assert not room.path.exists() and not pupil.all(Saved)


def test_the_syllabus_is_changed_by_command_and_in_plain_words(room):
    changes = [
        "I know the first one",
        "cut 9",
        "move 4 to 1",
        "add Traits after 1",
        "reword 3 Moving values",
        "cut 1",
        "undo",
    ]
    pupil = room.run(syllabus=[*changes, ""], **TOLD)
    titles = [unit.title for unit in room.log.units]
    assert titles == ["Lifetimes", "Traits", "Moving values", "Borrows", "Slices"]
    assert "no unit 9" in pupil.all(Error)[0].text


def test_an_interrupted_interview_and_plan_resume(room):
    room.run(interview=["moor the boat", "advanced"])
    resumed = room.run(interview=["climbing", "20", "45"], syllabus=["cut 1"])
    assert steps(resumed) == ["interview"] * 3 + ["syllabus"] * 2
    assert steps(room.run(syllabus=[""]))[0] == "syllabus"
    profile = room.log.profile
    assert (profile.goal, profile.level, profile.minutes) == ("moor the boat", "advanced", 45)
    assert [unit.title for unit in room.log.units] == TITLES[1:]


def test_a_model_that_is_down_costs_no_interview_reply(room):
    room.brain.down = {"*"}
    with pytest.raises(ModelDownError, match="can't be reached"):
        room.run(interview=INTERVIEW, to_the_end=True)
    room.brain.down = set()
    assert room.run(syllabus=["/quit"]).kinds == ["syllabus"]


def test_the_learners_language_is_kept_and_used(room):
    room.run(to_the_end=True, **TOLD | {"goal": "escribir nudos", "background": "vela"})
    assert "Language: Spanish" in room.text
    for job in ("syllabus", "question", "lesson"):
        assert all("Write in Spanish" in sent for sent in room.brain.sent(job))
    assert "### Un ejemplo" in room.pupil.said


@pytest.mark.parametrize(
    "draft",
    [
        Brain.parts("What does the code above do?", "Why?", "x", "y"),
        Brain.parts("Is any letter early?", "Which is late?", "mu", "xi"),
        Brain.parts("Which letter is early?", "And late?", "mu", "an aside"),
        Brain.parts("Which letter is early?", "And late?", "mu", "xi") | {"wrong_answer": "mu xi"},
    ],
    ids=[
        "does not stand alone",
        "can be guessed",
        "a fact is not asked for",
        "a wrong answer passes",
    ],
)
def test_a_question_that_fails_vetting_is_rewritten(room, draft):
    room.brain.script["question"].append(draft)
    room.run(picks=[START], **TOLD)
    assert room.log.units[0].question.text.startswith("What comes first")


def test_a_question_whose_own_answer_fails_is_rewritten(room):
    room.brain.script["question"].append(Brain.parts("Which is early?", "And late?", "mu", "xi"))
    room.brain.script["grade_criterion"].extend(["wrong", "no", "no"])
    room.run(picks=[START], **TOLD)
    assert room.log.units[0].question.text.startswith("What comes first")


def test_a_draft_that_the_learner_has_edited_is_theirs(room):
    room.brain.script["question"].append(
        Brain.parts("Which letter is early?", "And late?", "mu", "xi") | {"wrong_answer": "mu xi"}
    )
    edit = room.edit("It ends on xi", "My own words, xi", then="")

    def edits_once_it_is_saved(ask):
        return edit(ask) if START in ask.choices else ""

    room.run(choice=[edits_once_it_is_saved] * 5, **TOLD)
    assert room.log.units[0].question.rubric[1] == "My own words, xi"


def test_a_unit_whose_question_cannot_be_written_gets_one_before_its_lesson(room):
    failures, sound = iter(["nonsense"] * 3), room.brain.question
    room.brain.question = lambda text: ("Owners" in text and next(failures, "")) or sound(text)
    pupil = room.run(picks=[START], **TOLD)
    assert "no sound pass question yet" in pupil.said
    assert room.log.units[0].question


def test_a_sentence_skips_what_it_already_says(room):
    text = "teach me Kubernetes so I can deploy the shop, I'm a beginner, I know Docker, 15 minutes"
    pupil = room.run(picks=[START], flow=lambda desk: start.sentence(desk, text))
    assert steps(pupil)[0] == "syllabus"
    profile = room.workspace.topic("kubernetes").read().profile
    assert (profile.goal, profile.background) == ("deploy the shop", "Docker")
    assert profile.freshness is Freshness.FAST_MOVING
    assert "as of my knowledge" in pupil.said


def test_a_sentence_that_code_cannot_read_goes_to_the_router(room):
    pupil = room.run(
        answer=[], flow=lambda desk: start.sentence(desk, "I keep getting lost in git")
    )
    assert "with git?" in pupil.all(Ask)[0].text
    with pytest.raises(UsageError, match="teach me TOPIC"):
        room.run(answer=[], flow=lambda desk: start.sentence(desk, "what a nice day"))


@pytest.mark.parametrize(("reply", "then"), [("", "answer"), ("2", "interview")])
def test_a_near_match_asks_before_a_second_log_is_started(room, reply, then):
    room.write()
    assert room.run(choice=[reply], topic="sailing knot").kinds == ["choice", then]


def test_continue_never_starts_a_topic_and_needs_no_name_for_the_only_one(room):
    room.write()
    assert room.run(answer=[], mode=Mode.CONTINUE, topic="").kinds == ["answer"]
    with pytest.raises(Exception, match="no log for “chess”"):
        room.run(answer=[], mode=Mode.CONTINUE, topic="chess")


def test_the_menu_resumes_or_starts(room):
    assert "with chess?" in room.run(interview=["chess"], flow=start.menu).all(Ask)[1].text
    room.write()
    pupil = room.run(choice=["7", "1"], flow=start.menu)
    assert pupil.all(Ask)[0].choices == (
        "Resume Knots: unit 3. Spring lines",
        "Learn something new",
    )
    assert pupil.kinds == ["choice", "choice", "answer"]
