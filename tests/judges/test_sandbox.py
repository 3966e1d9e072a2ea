"""The walls are tried only on files and servers that the test has made."""

import asyncio
import socket
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import psutil
import pytest

from tests.toolchain import need
from tutor.core.exercise import PREDICT, Exercise
from tutor.core.grading import Submission
from tutor.flows.session.assembly import team_for
from tutor.judges import judge_of
from tutor.judges.code import running, sandbox, toolchains
from tutor.judges.code.running import Ending
from tutor.judges.code.watch import Cap
from tutor.store import settings


def run(source, language="python"):
    need(language)
    return asyncio.run(running.run(language, source))


@pytest.fixture
def open_folder():
    """One that any user could read and write, so that only the walls keep a program out."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "note").write_text("made by the test")
        yield folder


@pytest.mark.toolchain
def test_a_program_has_its_own_folder_and_no_other(open_folder):
    assert run("open('own', 'w').write('x'); print(open('own').read())").output == "x\n"
    assert run(f"print(open('{open_folder}/note').read())").ending is Ending.FAILED
    assert run(f"open('{open_folder}/new', 'w')").ending is Ending.FAILED
    assert (
        run(f"attach '{open_folder}/new' as d; create table d.t (a)", "sql").ending is Ending.FAILED
    )
    assert not (open_folder / "new").exists()


@pytest.mark.toolchain
def test_the_compiler_is_walled_in_too(open_folder):
    outcome = run(f'fn main() {{ print!("{{}}", include_str!("{open_folder}/note")); }}', "rust")
    assert outcome.ending is Ending.REFUSED
    assert "made by the test" not in outcome.errors


@pytest.mark.toolchain
def test_a_program_has_no_network():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        outcome = run(f"import socket; socket.create_connection({server.getsockname()}, 2)")
        assert outcome.ending is Ending.FAILED
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.toolchain
def test_a_program_sees_none_of_the_users_variables(monkeypatch):
    monkeypatch.setenv("MADE_BY_THE_TEST", "1")
    assert run("import os; print('MADE_BY_THE_TEST' in os.environ)").output == "False\n"


@pytest.mark.toolchain
@pytest.mark.parametrize(
    ("source", "cap"),
    [
        ("while True: pass", Cap.TIME),
        ("import time; time.sleep(600)", Cap.TIME),
        ("while True: print('x' * 999)", Cap.OUTPUT),
        ("import time; held = b'x' * 600_000_000; time.sleep(9)", Cap.MEMORY),
        (
            "import subprocess, time\n"
            "for _ in range(80): subprocess.Popen(['sleep', '9'])\ntime.sleep(9)",
            Cap.PROCESSES,
        ),
    ],
)
def test_a_program_is_stopped_at_each_cap(source, cap):
    outcome = run(source)
    assert outcome.cap is cap
    assert len(outcome.output) <= sandbox.RUNNING.output
    assert not [child for child in psutil.Process().children() if child.name() == "bwrap"]


@pytest.mark.toolchain
def test_many_small_files_cannot_fill_the_disk():
    outcome = run("for n in range(40):\n  with open(str(n), 'wb') as f: f.write(bytes(2**20))")
    assert "No space left" in outcome.errors


@pytest.fixture
def no_sandbox(monkeypatch):
    monkeypatch.setattr(sandbox, "_found", lambda: ("", sandbox._no_walls))
    yield
    sandbox.allow_unsandboxed(False)


def _grade_under(environment, *, served=False):
    chosen = replace(settings.load({}, environment, datetime.now()), confined=served)
    team = team_for(chosen, lambda _: None)
    exercise = Exercise("", (), PREDICT, language="sql", code="select 6 * 7")
    return asyncio.run(judge_of(exercise).grade(Submission(exercise, "42"), team.grader))


def test_with_no_sandbox_nothing_runs_until_it_is_allowed(no_sandbox):
    refused = _grade_under({})
    assert refused.verdict == "ungraded"
    assert "run_unsandboxed" in refused.remark
    assert _grade_under({"TUTOR_RUN_UNSANDBOXED": "true"}).verdict == "right"


def test_a_server_never_runs_code_without_a_sandbox(no_sandbox):
    assert _grade_under({"TUTOR_RUN_UNSANDBOXED": "true"}, served=True).verdict == "ungraded"


def test_a_missing_toolchain_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`rustc` is not installed" in running.why_not("rust")
    assert "not a language that can be run" in running.why_not("cobol")


@pytest.mark.parametrize(
    ("topic", "name"), [("Rust traits", "rust"), ("PostgreSQL views", "sql"), ("C++", None)]
)
def test_a_topic_names_its_language(topic, name):
    assert getattr(toolchains.of_course(topic), "name", None) == name
