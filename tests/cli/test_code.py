"""Writing code at the command line: an editor, several lines, and `/run`."""

import asyncio
import json
import os
import shlex
import subprocess
import sys

import pexpect
import pytest

from tests.cli.conftest import COMMAND
from tests.conftest import KNOTS, TODAY
from tests.exercises import DOUBLE
from tutor.cli.faces.editing import Editing
from tutor.cli.faces.terminal import is_finished
from tutor.core.course.units import ReviewItem
from tutor.core.events import Ask, Error
from tutor.core.formats.log.log import Log

ASK = Ask("a1", "answer", "Mend it.", exercise="program", language="python", code=DOUBLE.code)
MENDS = """\
import pathlib, sys
path = pathlib.Path(sys.argv[1])
path.write_text(path.read_text().replace("+", "*"))
"""


class Typist:
    def __init__(self, *lines):
        self._lines, self.events = list(lines), []
        self.tell = self.events.append

    async def read(self, ask, *, has_draft):
        return self._lines.pop(0)


@pytest.fixture
def editor(monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-S", "-c", MENDS]))


@pytest.fixture
def due(served):
    item = ReviewItem("Doubling", TODAY, due=TODAY, question=DOUBLE)
    served.write(Log(KNOTS).with_item(None, item).text)
    return served


def test_what_was_edited_is_what_is_run_and_handed_in(editor):
    learner = Editing(Typist("/edit", "/run", ""))
    assert asyncio.run(learner.ask(ASK)) == f"/run\n{DOUBLE.rubric[0]}"
    assert asyncio.run(learner.ask(ASK)) == DOUBLE.rubric[0]


def test_an_editor_that_fails_loses_no_code(editor, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    face = Typist("x = 1\n/edit", "")
    assert asyncio.run(Editing(face).ask(ASK)) == "x = 1"
    (error,) = [event for event in face.events if isinstance(event, Error)]
    assert "`no-such-editor` could not be used" in error.text


@pytest.mark.parametrize(
    ("typed", "kind", "sends"),
    [
        ("SELECT *", "program", False),
        ("def f():\n    pass\n    ", "program", False),
        ("def f():\n    pass\n    \n    ", "program", True),
        ("```\nx\n\n\n", "program", False),
        ("```\nx\n```", "program", True),
        ("x = 1\n  /run", "program", True),
        ("I don't know", "program", True),
        ("/hint", "predict", True),
        ("1", "predict", False),
        ("1\n2\n", "predict", True),
        ("3/8", "number", True),
    ],
)
def test_enter_never_sends_half_of_a_program(typed, kind, sends):
    assert is_finished(typed, kind) is sends


@pytest.mark.toolchain
def test_a_pipe_takes_a_fence_and_json_a_string(due):
    def review(*lines, flags=()):
        text = "".join(f"{line}\n" for line in lines)
        command = [*COMMAND, "review", *flags]
        return subprocess.run(command, input=text, capture_output=True, encoding="utf-8").stdout

    assert "assert double(5) == 10" in review("```python", DOUBLE.code, "```", "sure")
    printed = review(json.dumps(DOUBLE.rubric[0]), flags=["--json"])
    ask = next(event for event in map(json.loads, printed.splitlines()) if event["event"] == "ask")
    assert (ask["exercise"], ask["code"]) == ("program", DOUBLE.code)
    assert '"verdict":"right"' in printed


@pytest.mark.toolchain
def test_the_terminal_runs_pasted_code_and_opens_the_editor(due, editor):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = [*COMMAND[1:], "review"]
    child = pexpect.spawn(COMMAND[0], arguments, env=environment, encoding="utf-8", timeout=120)
    child.expect("Two empty lines")
    child.send(f"\x1b[200~{DOUBLE.code}\nprint(double(4240))\x1b[201~\r/run\r")
    child.expect("4242.*Enter hands in")
    child.send("/edit\r")
    child.expect("hands in this code.*›")
    child.send("\r")
    child.expect("How sure.*›")
    child.send("sure\r")
    child.expect("Right")
    child.expect(pexpect.EOF)
    assert due.log.items[0].passes == 1
