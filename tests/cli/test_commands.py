import json
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import tutor as api
from tests.conftest import KNOTS, TODAY, WARMED_UP, item, with_queue
from tutor.cli import reports
from tutor.cli.app import app
from tutor.cli.commands.examples import EXAMPLES
from tutor.core.exercise import EXPLAIN
from tutor.core.formats.submissions import submission
from tutor.flows.session import start


def test_status_reports_each_topic_and_an_unreadable_log_hides_no_other(room, tutor):
    room.write(with_queue(item("chafe"), item("fenders", due="2026-03-11")))
    (room.workspace.logs / "broken.md").write_bytes(b"\xff\xfe")
    done = tutor("status", "--json")
    assert json.loads(done.stdout)["topics"] == [
        {
            "slug": "knots",
            "title": "Knots",
            "units_done": 2,
            "units_total": 4,
            "due": 1,
            "last_session": "2026-03-05",
            "next": "review 1 item, then unit 3. Spring lines",
            "paused": False,
            "deadline": None,
            "on_track": None,
            "pace": "",
        }
    ]
    assert "broken.md:1: not UTF-8" in done.stderr
    assert "2/4 units" in tutor("learn").stdout
    assert api.status(today=TODAY)[0].due == 1


def test_status_writes_nothing_and_imports_no_model(room, tmp_path):
    room.write()
    before = sorted(tmp_path.rglob("*"))
    command = [sys.executable, "-X", "importtime", "-m", "tutor", "status"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tutor.reports.status" in imports
    assert not any(name in imports for name in ("pydantic_ai", "litellm", "xllamacpp", "numpy"))
    assert sorted(tmp_path.rglob("*")) == before
    assert room.text == KNOTS


def test_check_reports_by_line(room, tutor):
    room.write()
    assert tutor("check").returncode == 0
    room.write(with_queue("- chafe — missed yesterday"))
    done = tutor("check", room.path)
    assert done.returncode == 1
    assert "knots.md:19: `missed yesterday`" in done.stdout


def test_notes_follow_a_topic_through_rename_pause_and_archive(room, tutor):
    room.write()
    room.run(answer=WARMED_UP)
    tutor("topic", "rename", "knots", "Mooring lines")
    tutor("topic", "pause", "mooring-lines")
    assert "next: paused" in tutor("status").stdout
    tutor("topic", "archive", "mooring-lines")
    assert "No topics" in tutor("status").stdout
    tutor("topic", "resume", "mooring-lines")
    assert "lesson's concept" in tutor("notes", "Mooring lines", 3).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["stauts"], 2, "tutor status"),
        (["status", "--today", "soon"], 2, "YYYY-MM-DD"),
        (["learn", "knots", "--from", "book.md", "--from-memory"], 2, "not both"),
        (["--show-completion", "csh"], 2, "Name your shell"),
        (["notes", "nothing"], 1, "no log"),
        (["grade", "missing.jsonl"], 1, "Can't read"),
        (["model", "use", "missing.gguf"], 1, "Can't open"),
    ],
)
def test_an_error_is_a_sentence(tutor, arguments, status, cause):
    done = tutor(*arguments)
    assert done.returncode == status
    assert cause in done.stderr


def test_grade_names_a_malformed_line_and_goes_on(served, tutor, tmp_path):
    good = {"id": 7, "question": "Which letter?", "answer": "alpha", "rubric": ["It is alpha"]}
    rows = [good | {"rubric": "text"}, good | {"answer": "a" * 7000}, good]
    lines = ["\ufeff{", "", *map(json.dumps, rows)]
    (tmp_path / "in.jsonl").write_bytes("\r\n".join(lines).encode())
    done = tutor("grade", "in.jsonl")
    *bad, last = map(json.loads, done.stdout.splitlines())
    assert [(row["line"], row["verdict"]) for row in bad] == [(n, "ungraded") for n in (1, 3, 4)]
    assert (last["id"], last["criteria"]) == (7, [{"text": "It is alpha", "met": True}])
    assert last["verdict"] == "right"
    assert done.returncode == 1


def test_the_python_api_grades(served):
    grade = api.grade("Which letters?", "beta", rubric=["first alpha", "then beta"])
    assert grade.verdict is api.Verdict.PARTIAL
    assert grade.failed == ("first alpha",)


def test_a_choice_of_model_is_saved(tutor):
    assert json.loads(tutor("model", "--json").stdout)["fetched"] is False
    tutor("model", "use", "ollama_chat/llama3.2")
    assert "Model: ollama_chat/llama3.2" in tutor("model").stdout


def test_doctor_names_what_is_wrong(served, tutor):
    assert tutor("doctor").returncode == 0
    served.brain.down = {"*"}
    done = tutor("doctor")
    assert done.returncode == 1
    assert "✗ The model (openai/scripted) can't be" in done.stdout


def test_each_example_in_the_help_parses(tutor):
    for name, examples in EXAMPLES.items():
        for first, *rest in map(str.split, examples):
            assert app.commands[first].make_context(first, rest).info_name == name
    assert "tutor study book.pdf" in tutor("study", "--help").stdout
    assert tutor("--version").stdout.startswith("tutor 0.")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("le", "learn level learners"), ("learn k", "knots"), ("card --dec", "--deck")],
)
def test_the_shell_completes_commands_topics_and_flags(tutor, room, monkeypatch, typed, offered):
    room.write()
    monkeypatch.setenv("_TUTOR_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"tutor {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    words = [line.removeprefix("plain,") for line in tutor().stdout.split()]
    assert words == offered.split()


def test_completion_is_installed_once_and_keeps_the_startup_file(tutor, monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("SHELL", "/bin/zsh")
    (tmp_path / ".zshrc").write_bytes(b"# caf\xe9")
    assert tutor("--install-completion").returncode == 0
    assert tutor("--install-completion", "zsh").returncode == 0
    own, added = (tmp_path / ".zshrc").read_bytes().splitlines()
    assert own == b"# caf\xe9"
    assert added.startswith(b"fpath+=~/.zfunc")
    script = (tmp_path / ".zfunc" / "_tutor").read_text()
    assert script.strip() == tutor("--show-completion").stdout.strip()


@pytest.fixture
def asked_for(monkeypatch):
    """The requests that reach the flows, which go no further."""
    requests = []

    async def serve(desk, request):
        requests.append(request)
        return "Done."

    monkeypatch.setattr(start, "serve", serve)
    return requests


def test_the_flags_of_learn_reach_the_request(tutor, asked_for):
    tutor("learn", "knots")
    tutor("--no-web", "learn", "knots", "--from-memory", "--minutes", "15", "--goal", "moor")
    plain, flagged = asked_for
    assert not plain.from_memory
    assert flagged == replace(plain, from_memory=True, minutes=15, goal="moor")


def test_ctrl_c_in_a_command_gives_the_shells_status(tutor, monkeypatch):
    monkeypatch.setattr(reports, "status", lambda _: signal.default_int_handler(2, None))
    assert tutor("status").returncode == 130


def test_grade_names_a_file_that_is_not_utf_8(served, tutor, tmp_path):
    (tmp_path / "in.jsonl").write_text("{}", encoding="utf-16")
    done = tutor("grade", "in.jsonl")
    assert done.returncode == 1
    assert "in.jsonl:1: not UTF-8 text" in done.stderr


@pytest.mark.parametrize(
    "line", [{"kind": "homework", "reference": "Paris"}, {"kind": "number", "rubric": ["Paris"]}]
)
def test_a_line_that_is_whole_without_its_kind_is_graded_by_its_key(line):
    work = submission({"question": "The capital of France?", "answer": "Paris", **line})
    assert work.question.kind == EXPLAIN


def test_grade_judges_a_line_with_a_kind_with_no_model(tutor, tmp_path):
    rows = [
        {"kind": "number", "reference": 0.375, "answer": "3/8"},
        {"kind": "expression", "reference": "2*x*exp(x)", "answer": "-2x e^x"},
        {"kind": "expression", "reference": "x", "answer": "9^9^9^9"},
        {"kind": "sonnet", "answer": "x"},
        {"kind": "program", "language": "python", "answer": "x = 1"},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = tutor("grade", "in.jsonl")
    right, wrong, huge, unknown, untested = map(json.loads, done.stdout.splitlines())
    assert (right["verdict"], right["read_as"]) == ("right", r"\frac{3}{8}")
    assert (wrong["verdict"], wrong["feedback"]) == ("wrong", "Check the sign.")
    assert "too large" in huge["error"]
    assert "`kind` should be one of number, expression, predict, program" in unknown["error"]
    assert "`tests` is missing" in untested["error"]
    assert json.loads(tutor("model", "--json").stdout)["fetched"] is False


def test_the_python_api_takes_a_kind():
    grade = api.grade("", "3.14", kind="number", reference="pi", tolerance=0.01)
    assert grade.verdict is api.Verdict.RIGHT
