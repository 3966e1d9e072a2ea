import asyncio
import json
import re

import numpy as np
import pytest

from evals.__main__ import main
from evals.figures import Rate
from evals.quality import cases, open_web, regression, tracing
from tests import materials
from tests.scripted import Brain
from tests.servers import provider, serving
from tests.toolchain import need

ANSWERS = {"alpha beta": "right", "alpha": "partial", "omega": "wrong", "beta, alpha": "wrong"}


@pytest.fixture
def run(tmp_path, capsys):
    row = {"question": "Which letters?", "reference": "It opens on alpha. Then comes beta."}
    lines = [json.dumps(row | {"answer": a, "label": label}) for a, label in ANSWERS.items()]
    for split in ("train", "test"):
        (tmp_path / f"own-{split}.jsonl").write_text("\n".join(lines))
    brain = Brain()
    with serving(provider(brain)) as address:

        def run(*arguments):
            model = ["--model", "openai/x", "--api-base", f"{address}/v1", "--data", "."]
            return main([*arguments, *model]), "".join(capsys.readouterr())

        run.brain = brain
        yield run


def test_agreement_counts_against_the_labels_and_resumes_from_its_cache(run):
    status, report = run("agreement", "--set", "own")
    rows = {
        cells[0]: cells[1:]
        for line in report.splitlines()
        if (cells := [cell.strip() for cell in line.strip("|").split("|")])
    }
    assert status == 0 and rows["false pass: wrong graded right"][0] == "50.0% (9–91)"
    assert rows["wrong"] == ["1", "0", "1", "0"]
    run.brain.down = {"*"}
    assert run("agreement", "--set", "own") == (0, report)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rubrics", "partial graded right"),
        ("hard", "all bad"),
        ("strict", "lesson in view"),
        ("disputes", "pure insistence"),
        ("claims", "contradicted"),
    ],
)
def test_each_eval_reports(run, name, expected):
    status, report = run(name, "-n", "3", "--split", "train")
    assert status == 0 and expected in report


def test_the_teaching_eval_follows_each_citation_to_its_page(run, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "books").mkdir()
    (tmp_path / "site" / "errors.html").write_text(materials.web_page("Rust error handling"))
    sites = {"manual": open_web.PageFolder(tmp_path / "site")}
    monkeypatch.setattr(open_web, "sites_at_hand", lambda _: sites)
    status, report = run("teaching", "-n", "1", "--split", "train")
    assert status == 0
    assert re.search(r"hold their words +\| ([1-9]\d*) of \1 ", report)
    assert "Rests on: “" in (tmp_path / "out/evals/rust-error-handling.md").read_text()


def test_topics_are_counted_by_label_and_judgement(run):
    _, report = run("pace", "-n", "3", "--split", "train")
    assert "| stable | 3 | 0 | | fast-moving | 2 | 1 |" in " ".join(report.split())


def test_a_model_that_is_down_gives_no_figures(run):
    run.brain.down = {"*"}
    status, report = run("hard", "-n", "30", "--split", "train")
    assert status == 1 and "can't be reached" in report and "%" not in report


def test_wilson_intervals():
    assert Rate(0, 10).interval == pytest.approx((0, 0.2775), abs=1e-4)
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_sample_is_seeded_and_the_hard_sets_share_no_question():
    test, train = (cases.read(cases.OWN_DATA / f"hard-{s}.jsonl") for s in ("test", "train"))
    assert len(test) >= 150
    assert not {c.work.question.text for c in test} & {c.work.question.text for c in train}
    assert cases.sample(test, 9, 1) == cases.sample(test, 9, 1) != cases.sample(test, 9, 2)
    assert set(cases.sample(test, 9, 1)) < set(cases.sample(test, 20, 1))


def test_no_subject_of_the_rubric_test_is_trained_on():
    test, train = (
        [case for name in cases.MARKED_SETS for case in cases.with_marks(f"{name}-{split}")]
        for split in ("test", "train")
    )
    assert not {case.topic for case in test} & {case.topic for case in train}
    assert all(len(case.marks) == len(case.work.question.rubric) for case in test + train)


def test_a_held_out_score_has_learned_nothing_from_its_own_subject():
    """One input tells the label everywhere. Each of the others tells it in one subject only."""
    chance = np.random.default_rng(0)
    is_met, subjects = chance.integers(0, 2, 600), np.arange(600) % 6
    own = np.eye(6)[subjects] * (is_met * 2 - 1)[:, None]
    shared = is_met + chance.normal(0, 0.2, 600)

    def accuracy(inputs):
        scores = regression.held_out(inputs, is_met, list(map(str, subjects)), ridge=1)
        return ((scores > 0) == is_met).mean()

    assert accuracy(own) < 0.6
    assert accuracy(shared[:, None]) > 0.95


@pytest.mark.toolchain
@pytest.mark.shared
def test_every_tracing_key_agrees_with_the_judge(shared):
    need("rust")
    counts = asyncio.run(tracing.agreement(shared / "rust-quizzes", None))
    assert list(counts.values()) == [[True] * 17, [True] * 17, [True] * 10]
