"""`tutor library`."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tutor.cli.commands.library import library


def run(*arguments):
    return CliRunner().invoke(library, arguments, catch_exceptions=False).output


def listed():
    return json.loads(run("--json"))["texts"]


@pytest.fixture(autouse=True)
def notes(tmp_path):
    path = tmp_path / "knots.md"
    path.write_text("# Knots\n\nA bowline makes a fixed loop.\n", encoding="utf-8")
    return path


def test_an_empty_library_says_how_to_fill_it():
    assert "tutor library add" in run()


def test_a_text_is_added_once(notes):
    run("add", "knots.md")
    run("add", str(notes))
    assert listed() == [{"name": "knots", "source": str(notes)}]


def test_a_text_in_the_workspace_is_named_from_it_so_that_both_can_move():
    run("add", "knots.md")
    assert '"source": "knots.md"' in Path(".tutor/library.json").read_text(encoding="utf-8")


def test_two_texts_never_share_a_name():
    run("add", "knots.md")
    run("add", "https://rope.test/knots/index.html")
    assert [text["name"] for text in listed()] == ["knots", "knots-2"]


@pytest.mark.parametrize("name", ["Knots", "knots.md"])
def test_removing_a_text_leaves_its_file(notes, name):
    run("add", "knots.md")
    run("remove", name)
    assert listed() == []
    assert notes.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add"], "library add PATH_OR_URL"),
        (["add", "missing.pdf"], "is not there"),
        (["add", "ftp://rope.test/a"], "http://"),
        (["add", "https://me:secret@rope.test/"], "password"),
        (["remove", "tides"], "nothing called “tides”"),
    ],
)
def test_a_bad_request_names_its_cause(arguments, cause):
    assert cause in run(*arguments)


def test_a_damaged_library_is_named_and_left_as_it_is():
    path = Path(".tutor/library.json")
    path.parent.mkdir()
    path.write_text('{"texts": [{"name": "a"}]}', encoding="utf-8")
    assert "library.json: in `texts`" in run("add", "knots.md")
    assert path.read_text(encoding="utf-8") == '{"texts": [{"name": "a"}]}'
