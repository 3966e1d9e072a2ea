import json
import shutil
from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest

from tests.conftest import KNOTS, TODAY
from tutor.core import staircase
from tutor.core.errors import TutorError
from tutor.core.events import Ask, Done, Error
from tutor.core.formats import exam_faults, exams
from tutor.core.language import option_faults
from tutor.core.language.requests import Mode
from tutor.flows.session import start
from tutor.reports.status import overview
from tutor.store.exams import LevelTopic, problems


def choice(thread, level, twin=""):
    return {
        "thread": thread,
        "level": level,
        "q": f"{thread} at {level}{twin}?",
        "options": ["no", "true one", "nay", "never"],
        "answer": 1,
        "explanation": "Because of the secret.",
    }


OPEN = {
    "type": "open",
    "thread": "bends",
    "level": 5,
    "q": "bends at 5, in words?",
    "rubric": ["Names alpha", "Explains that it has beta", "States that it ends in gamma"],
}
BANK = [*(choice("hitches", n) for n in (1, 3, 5)), choice("bends", 1), choice("bends", 3), OPEN]


def learner(**levels):
    def reply(ask):
        thread, _, level = ask.text.split()[:3]
        if int(level[0]) > levels[thread]:
            return "1" if ask.choices else "only alpha"
        return "2" if ask.choices else "alpha beta gamma"

    return [reply] * 12


def finds_it(ask):
    return str(ask.choices.index("true one") + 1)


class Topic:
    def __init__(self, room):
        self.room, self.home = room, room.workspace.root / "topics" / "knots"
        self.bank = self.home / "exams/quiz/exam.json"

    def write(self, questions=BANK):
        self.bank.parent.mkdir(parents=True, exist_ok=True)
        self.bank.write_text(json.dumps({"title": "Knots", "kind": "quiz", "questions": questions}))
        return self

    def run(self, **script):
        return self.room.run(mode=Mode.LEVEL, **script)

    def text(self, name):
        return (self.home / name).read_text()

    def attempts(self, pattern="*.json"):
        return sorted(self.home.glob(f"exams/*/attempts/{pattern}"))


@pytest.fixture
def topic(room):
    return Topic(room)


def closing(pupil):
    return pupil.all(Done)[0].text


def test_a_learner_of_any_true_level_gets_exactly_their_edge_from_any_bank():
    banks = (levels for size in range(1, 6) for levels in combinations(range(1, 6), size))
    for levels, true in ((levels, true) for levels in banks for true in range(6)):
        exam = exams.Exam.from_json({"title": "", "questions": [choice("t", n) for n in levels]})
        hits = {}
        while item := staircase.next_item(exam, "t", hits, []):
            assert item.index not in hits
            assert hits or item.level == 3 or 3 not in levels
            hits[item.index] = item.level <= true
        assert staircase.edges(exam, hits) == {
            "t": max((n for n in levels if n <= true), default=0)
        }


def test_a_run_writes_everything_and_loads_no_model_for_multiple_choice(topic):
    pupil = topic.write().run(answer=learner(hitches=3, bends=0))
    assert pupil.questions == ["hitches at 3?", "hitches at 5?", "bends at 3?", "bends at 1?"]
    assert not topic.room.brain.requests
    assert "secret" not in repr(pupil.events[: pupil.events.index(pupil.all(Ask)[-1])])
    (path,) = topic.attempts()
    picks = [{"i": i, "type": "multiple_choice", "chosen": int(i == 1)} for i in (1, 2, 4, 3)]
    assert json.loads(path.read_text()) == {"exam": "quiz", "mode": "chat", "answers": picks}
    feedback = path.with_suffix(".feedback.md").read_text()
    assert "| hitches | 3 |\n| bends | 0 |" in feedback
    assert feedback.count("✗") == 3
    row = f"| 2026-03-10 | hitches L3, bends L0 | attempts/{path.stem}.feedback.md |"
    assert row in topic.text("progress/log.md")
    assert "### 0001 — 2026-03-10 — Declared prior knowledge" in topic.text("learning.md")
    assert json.loads(topic.text("progress/sessions.jsonl"))["kind"] == "quiz"
    assert closing(pupil).endswith("\nStudy next: bends.")


def test_only_a_moved_edge_or_a_sure_miss_enters_the_record(topic):
    topic.write().run(answer=learner(hitches=3, bends=0))
    topic.run(answer=learner(hitches=3, bends=0))
    assert topic.text("learning.md").count("###") == 1
    assert len(topic.attempts()) == 2
    pupil = topic.run(answer=learner(hitches=5, bends=3))
    assert closing(pupil).splitlines() == [
        "Edges: hitches L5 (+2), bends L3 (+3).",
        "The scale is topped in hitches.",
        "Study next: bends.",
    ]
    assert pupil.verdicts[-1] == "partial"
    topic.run(answer=["2", "2", "2", "alpha (sure)"])
    entries = topic.text("learning.md").split("### ")[1:]
    assert [entry[:28] for entry in entries[:2]] == [
        "0003 — 2026-03-10 — Misconce",
        "0002 — 2026-03-10 — Edge mov",
    ]


def test_of_two_questions_the_one_asked_longest_ago_is_taken(topic):
    topic.write([choice("hitches", 3), choice("hitches", 3, " again")])
    asked = [topic.run(answer=["I don't know"]).questions[0] for _ in range(3)]
    assert asked == ["hitches at 3?", "hitches at 3 again?", "hitches at 3?"]


def test_a_run_resumes_and_an_ungraded_answer_is_no_miss(topic):
    first = topic.write().run(answer=["2", "maybe"])
    topic.room.brain.down = {"*"}
    second = topic.run(answer=["2", "2", "alpha beta gamma"])
    assert second.all(Ask)[0] == first.all(Ask)[-1]
    assert not topic.attempts()
    topic.room.brain.down = set()
    assert "hitches L5 (first measure), bends L5" in closing(topic.run(answer=[]))
    assert topic.text("progress/sessions.jsonl").count("\n") == 1


def test_a_crash_while_writing_up_doubles_nothing(topic, monkeypatch):
    change = LevelTopic.change

    def crash(self, name, *rest, **named):
        if "feedback" in name:
            raise KeyboardInterrupt
        return change(self, name, *rest, **named)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(LevelTopic, "change", crash)
        topic.write().run(answer=learner(hitches=1, bends=1))
    assert not topic.run(answer=[]).questions
    assert len(topic.attempts("*")) == 2
    assert topic.text("progress/log.md").count("L1") == 2
    assert topic.text("learning.md").count("###") == 1


def test_an_unfound_ceiling_gets_a_harder_question_and_nothing_else_changes(topic):
    topic.write(BANK[:2]).run(answer=["2"])
    before = topic.bank.read_text()
    pupil = topic.run(answer=["2", finds_it])
    assert topic.bank.read_text().startswith(before.removesuffix("]}"))
    assert "hitches L5 (+2)" in closing(pupil)
    assert not problems(topic.bank)


def test_a_plain_exam_and_an_attempt_that_awaits_feedback_are_graded(topic):
    topic.write()
    plain = topic.home / "exams/01-basics"
    (plain / "attempts").mkdir(parents=True)
    bare = [{k: v for k, v in q.items() if k not in ("thread", "level")} for q in (BANK[0], OPEN)]
    (plain / "exam.json").write_text(json.dumps({"title": "Basics", "questions": bare}))
    answers = [{"i": 0, "type": "multiple_choice", "chosen": 0}, {"i": 1, "text": "alpha beta"}]
    (plain / "attempts/2026-03-01T0900.json").write_text(json.dumps({"answers": answers}))
    (plain / "attempts/2026-03-02T0900.json").write_text('{"answers": [{"i": 9}]}')
    pupil = topic.run(answer=["b", "alpha beta gamma"], topic="knots 01", exam="quiz")
    assert "| 2026-03-01 | 01-basics | 0/1 | 2/3 |" in topic.text("progress/log.md")
    assert "still awaits" in pupil.all(Error)[0].text
    assert closing(pupil) == "Multiple choice: 1/1. Rubric: 3/3."
    assert "mode" not in json.loads(topic.attempts()[-1].read_text())
    assert len(topic.run(answer=learner(hitches=0, bends=0), exam="quiz").questions) == 6


def test_a_bad_bank_gets_every_error_and_is_left_untouched(topic):
    bad = [
        choice("Bad Name", 6) | {"options": ["a", "a", " ", "b"], "answer": True, "hint": "x"},
        BANK[0],
        OPEN | {"rubric": ["one"], "answer": 0, "q": " "},
    ]
    before = topic.write(bad).bank.read_text()
    with pytest.raises(TutorError) as error:
        topic.run(answer=[])
    assert (str(error.value).count("question 1:"), str(error.value).count("question 3:")) == (6, 3)
    assert "question 2" not in str(error.value)
    assert topic.bank.read_text() == before
    assert "only in a quiz" in exam_faults.problems({"title": "t", "questions": [BANK[0]]})[0]


def test_a_bank_is_built_from_the_goal_saved_as_it_goes_and_blind_checked(topic):
    brain = topic.room.brain
    brain.script["choice_pick"].extend(["C", "A"])  # the second order loses the first draft
    write = brain.choice_question
    brain.choice_question = lambda text: write(text) if brain.fresh < 5 else brain.down.add("*")
    with pytest.raises(TutorError):
        topic.run(interview=["moor the boat", "two knots"])
    assert not problems(topic.bank)
    assert " 1quince" not in topic.bank.read_text()
    brain.down, brain.choice_question = set(), write
    topic.run(answer=[finds_it] * 8)
    questions = json.loads(topic.bank.read_text())["questions"]
    assert [(q["thread"], q["level"]) for q in questions[:4]] == [
        *(("rope-types", level) for level in (1, 3, 5)),
        ("hitches", 1),
    ]
    assert "5quince" in questions[3]["q"]
    assert len(brain.sent("threads")) == 1
    assert set(Counter(q["answer"] for q in questions).values()) == {3}
    assert not any("holds" in sent for sent in brain.sent("choice_pick"))
    assert "moor the boat" in topic.text("learning.md")
    assert "two knots" in topic.text("learning.md")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("a loop", ["a bend", "a hitch", "All of the above"]),
        ("a loop that never slips under any load", ["a bend", "a hitch", "a coil"]),
        ("a loop", ["A loop", "a hitch", "a coil"]),
        ("bowline", ["a bend", "a hitch", "a coil"]),
    ],
)
def test_unfair_options_are_refused(right, wrong):
    assert option_faults.fault("What does a bowline make?", right, wrong, [])
    assert not option_faults.fault(
        "What does a bowline make?", "a loop", ["a bend", "a hitch", "a coil"], []
    )


def test_a_new_course_skips_what_the_quiz_found_known(topic):
    topic.write([choice("owners", 3), choice("owners", 5), choice("moves", 1)])
    told = {"goal": "moor the boat", "level": "beginner", "background": "x", "minutes": 15}
    topic.room.run(picks=["Yes, quiz me", "No, stop"], answer=["2", "2", "1"], **told)
    assert [unit.title for unit in topic.room.log.units][:2] == ["Moves", "Borrows"]
    assert "weak in: moves" in topic.room.brain.sent("syllabus")[0]


def test_status_shows_the_edges_and_when_to_test_again(topic):
    room = topic.write().room
    room.write()
    room.run(
        answer=learner(hitches=3, bends=1),
        flow=lambda desk: start.sentence(desk, "check my level on knots"),
    )

    def line(days):
        return overview(room.workspace, TODAY + timedelta(days)).lines()[0]

    assert "hitches L3, bends L1" in line(0)
    assert "re-test" not in line(29)
    assert "re-test" in line(30)
    room.write(KNOTS.replace("☐", "✓") + "| 3 | 2026-03-12 | 4. Tides | — | 2/2 | |\n")
    assert "re-test" in line(3)


@pytest.mark.shared
def test_the_real_topic_gains_a_row_and_an_entry_and_loses_no_line(shared, room, tmp_path):
    shutil.copytree(shared / "level/topics", tmp_path / "topics", copy_function=shutil.copyfile)
    home = tmp_path / "topics/example"
    assert not [p for path in home.glob("exams/*/exam.json") for p in problems(path)]
    before = {name: (home / name).read_text() for name in ("learning.md", "progress/log.md")}
    day = TODAY.replace(month=12)
    pupil = room.run(
        choice=["1"], answer=["PUT", "1", "404", "4"], mode=Mode.LEVEL, topic="", today=day
    )
    assert closing(pupil).startswith("Edges: methods L5 (+2), status-codes L1 (no change).")
    for name, old in before.items():
        new = iter((home / name).read_text().splitlines())
        assert all(line in new for line in old.splitlines())
    assert "## Record\n\n### 0003 — 2026-12-10 — Edge moved" in (home / "learning.md").read_text()


def test_a_digit_that_is_also_another_options_text_is_asked_about(topic):
    topic.write([choice("sums", 3) | {"options": ["2", "3", "4", "5"]}])
    assert topic.run(answer=["2", "a"]).verdicts == ["wrong"]
    assert topic.run(answer=["2", "2"]).verdicts == ["right"]


def test_one_text_at_two_levels_is_two_questions(topic):
    pupil = topic.write([OPEN | {"level": 3}, OPEN]).run(answer=["alpha beta gamma", "alpha"])
    assert "bends L3" in closing(pupil)


def test_options_that_are_reordered_mid_run_keep_the_pick(topic):
    topic.write(BANK[:2]).run(answer=["1"])
    topic.write([BANK[0], BANK[1] | {"options": ["true one", "no", "nay", "never"], "answer": 0}])
    assert "hitches L1" in closing(topic.run(answer=["2"]))


def test_questions_left_blank_in_an_awaiting_exam_are_misses(topic):
    (topic.write().bank.parent / "attempts").mkdir()
    attempt = topic.bank.parent / "attempts/2026-03-01T0900.json"
    attempt.write_text('{"answers": [{"i": 0, "chosen": 1}, {"i": 0, "chosen": 1}]}')
    assert "Multiple choice: 1/5. Rubric: 0/3." in topic.run(answer=[]).said


def test_a_bad_bank_does_not_block_a_new_course(topic):
    told = {"goal": "moor the boat", "level": "beginner", "background": "x", "minutes": 15}
    assert topic.write([{}]).room.run(picks=["Yes, quiz me"], **told).kinds[-1] == "syllabus"


def test_a_skipped_question_is_a_miss_whatever_its_kind(topic):
    pupil = topic.write([BANK[1], OPEN]).run(answer=["/skip", "/skip"])
    assert pupil.verdicts == ["wrong", "wrong"]
    assert json.loads(topic.attempts()[0].read_text())["answers"] == [
        {"i": 0, "type": "multiple_choice", "chosen": None},
        {"i": 1, "type": "open", "text": "I don't know"},
    ]
