"""Every reader, on seeded damage to a sound file: it reads it, or says what is wrong."""

import contextlib
import io
import json
import os
import random
import re
import zipfile
from datetime import datetime

import pytest

from tests import materials
from tests.conftest import TODAY
from tests.faults.modes import every_ask
from tests.formats.conftest import SAMPLES, unpacked
from tutor.actions.cards import Cards
from tutor.core.errors import TutorError
from tutor.core.formats.log.log import Log
from tutor.core.formats.submissions import submission
from tutor.core.language.requests import Mode, Request
from tutor.flows.session import start
from tutor.reports.stats import stats
from tutor.reports.status import overview
from tutor.sources import readers
from tutor.store import settings

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    7,
    1e99,
    10**18,
    "",
    " ",
    "x",
    "9999-12-31",
    "0001-01-01",
    [],
    [[]],
]
ODD_VALUES += [{}, {"a": 1}, ["x"], "\x1b[2J", "../.."]
ODD_TEXT = [*"\n\r\t\0#|·~`;:-<>[]\\\ufeff\u2028²٣", "```", "<!--", "9" * 40, "-->", "\n## ", "  "]
ODD_TEXT += ["9999-12-31", "0001-01-01", "1e999", "nan"]
STORED = {  # each with the conversation that reads it
    "workspace/out/learn/knots.md": Request(Mode.LEARN, "knots"),
    "workspace/out/learn/knots/answers.jsonl": Request(Mode.LEARN, "knots"),
    "workspace/out/learn/knots/drafts.json": Request(Mode.LEARN, "knots"),
    "workspace/out/learn/sauces/interview.json": Request(Mode.LEARN, "sauces"),
    "workspace/boats/.study/progress.json": Request(Mode.STUDY, "boats"),
    "workspace/boats/.study/pending.json": Request(Mode.STUDY, "boats"),
    "workspace/boats/.study/index.sqlite": Request(Mode.STUDY, "boats"),
    "workspace/topics/knots/exams/quiz/exam.json": Request(Mode.LEVEL, "knots"),
    "workspace/topics/knots/exams/quiz/attempts/2026-03-09T1921.json": Request(Mode.LEVEL, "knots"),
    "workspace/topics/knots/progress/log.md": Request(Mode.LEVEL, "knots"),
    "workspace/topics/knots/learning.md": Request(Mode.LEVEL, "knots"),
    "workspace/.tutor/level/knots/pending.json": Request(Mode.LEVEL, "knots"),
    "workspace/.tutor/saved-topics.jsonl": Request(Mode.LATER, "Bends"),
    "workspace/.tutor/sources.json": Request(Mode.REVIEW),
    "data/tutor/cards.json": Request(Mode.REVIEW),
    "data/tutor/courses/sea-terms.json": Request(Mode.REVIEW),
    "config/tutor/config.toml": Request(Mode.STATUS),
}


def _odd_json(value, chance):
    keys = (
        list(value)
        if isinstance(value, dict)
        else range(len(value))
        if isinstance(value, list)
        else []
    )
    if not keys or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(keys)
    if chance.random() < 0.1:
        del value[key]
    else:
        value[key] = _odd_json(value[key], chance)
    return value


def damaged(data, chance):
    if chance.random() < 0.8:
        with contextlib.suppress(ValueError):
            return json.dumps(_odd_json(json.loads(data), chance)).encode()
    for _ in range(chance.randint(1, 4)):
        lines = data.splitlines(keepends=True) or [b""]
        at, (one, other) = chance.randrange(len(data) + 1), chance.choices(range(len(lines)), k=2)
        number = chance.choice(list(re.finditer(rb"\d+(-\d+-\d+)?|\Z", data)))
        odd = chance.choice(ODD_TEXT).encode()
        data = chance.choice(
            [
                data[:at],
                data[:at] + odd + data[at:],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + data[at + chance.randint(1, 20) :],
                data[: number.start()] + odd + data[number.end() :],
                b"".join(lines[:one] + lines[one + 1 :]),
                b"".join([*lines[:one], lines[other], *lines[one:]]),
            ]
        )
    return data


@pytest.fixture
def chances(request):
    def each(times=1):
        first, count = request.config.getoption("seed"), request.config.getoption("trials")
        for number in range(first, first + count):
            print(f"--seed {number} --trials 1")
            chance = random.Random(f"{request.node.name}{number}")
            yield from ((f"{number}-{again}", chance) for again in range(times))

    return each


def reply(ask):
    return "1" if ask.choices else "alpha beta" if ask.kind == "answer" else ""


@pytest.mark.parametrize("name", STORED, ids=lambda name: "-".join(name.split("/")[-2:]))
def test_a_stored_file(name, chances, tmp_path, monkeypatch):
    for trial, chance in chances():
        room, path = unpacked("1", tmp_path / trial, monkeypatch), tmp_path / trial / name
        path.write_bytes(data := damaged(sound := path.read_bytes(), chance))
        print(
            data[:3000]
            if name.endswith("json")
            else set(data.split(b"\n")) - set(sound.split(b"\n"))
        )

        def everything(desk):
            desk.cards = Cards(settings.load({"today": TODAY}, os.environ, datetime.now()))
            overview(desk.workspace, TODAY).lines()
            with contextlib.suppress(TutorError):
                stats(desk.workspace, desk.cards, TODAY)
            return start.serve(desk, STORED[name])

        try:
            room.run(flow=everything, **every_ask(reply, 6))
        except TutorError as error:
            assert str(tmp_path / trial) in str(error), "the message names no file"
            assert path.read_bytes() == data or name.endswith(".sqlite")


def test_the_log_parser(chances):
    sound = [path.read_bytes() for path in sorted(SAMPLES.glob("1/**/learn/*.md"))]
    for _, chance in chances(100):
        log = Log(text := damaged(chance.choice(sound), chance).decode(errors="replace"))
        assert all(1 <= problem.line <= len(text.splitlines()) + 1 for problem in log.problems)
        changed = Log(log.with_setting("Strict", "on").text)
        assert (changed.units, changed.items, changed.turns) == (log.units, log.items, log.turns)


def test_a_line_to_grade(chances):
    for _, chance in chances(100):
        row = {"id": 1, "question": "Why?", "answer": "So.", "rubric": ["a"], "reference": "b"}
        with contextlib.suppress(TutorError):
            work = submission(_odd_json(row, chance))
            assert work.criteria
            assert isinstance(work.answer, str)
            assert work.question.text.strip()


def _sources(folder):
    text = "\n\n".join(materials.prose("Ropes"))
    cue = "1\n00:00:01,000 --> 00:00:04,000\n<i>Nylon</i> stretches &amp; holds.\n\n"
    materials.pdf(folder / "a.pdf", [[(18, "Ropes"), *((11, row) for row in text.split("\n\n"))]])
    materials.epub(folder / "a.epub", {"a": f"<h1>Ropes</h1><p>{text}</p>"})
    (folder / "a.md").write_text(
        f"---\nname: a\n---\n# Ropes\n\n{text}\n\n```\ncode\n```\n|a|\n|-|\n"
    )
    (folder / "a.html").write_text(f"<html><h1 id=r>Ropes</h1><p>{text}</p><pre>code</pre></html>")
    (folder / "a.srt").write_text(cue * 3)
    (folder / "a.vtt").write_text("WEBVTT\n\nNOTE x\n\n" + cue.replace(",", ".") * 3)


def _damaged_inside(data, chance):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as book,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        struck = chance.choice(book.namelist())
        for name in book.namelist():
            new.writestr(
                name, damaged(book.read(name), chance) if name == struck else book.read(name)
            )
    return out.getvalue()


@pytest.mark.parametrize("suffix", ["md", "html", "srt", "vtt", "pdf", "epub"])
def test_a_source(suffix, chances, tmp_path):
    _sources(tmp_path)
    sound = (path := tmp_path / f"a.{suffix}").read_bytes()
    assert list(readers.read(path))
    for _, chance in chances(15):
        inside = suffix == "epub" and chance.random() < 0.7
        path.write_bytes((_damaged_inside if inside else damaged)(sound, chance))
        try:
            assert all(line.text.strip() for line in readers.read(path))
        except TutorError as error:
            assert path.name in str(error)
