import json
from dataclasses import replace

import pytest

from evals import fit, mark
from evals.bench import Bench
from tutor.core.evidence import Evidence
from tutor.core.submissions import submission
from tutor.core.weighing import score

ROW = {"question": "Which letter?", "answer": "omega"}
LINE = {"right": 1.0, "constant": 0.5, "rubric": -2.0}


def test_the_mark_lets_the_stated_share_through_and_leaves_a_rubrics_alone():
    bare = Evidence(submission(ROW | {"reference": "Alpha."}), 0, 0, (0,))
    wrong = [replace(bare, right=n / 25) for n in range(100)]
    line = mark.moved(LINE, wrong)
    assert sum(score(evidence, line) > 0 for evidence in wrong) == 3
    ruled = replace(bare, work=submission(ROW | {"rubric": ["It is alpha"]}))
    assert score(ruled, line) == pytest.approx(score(ruled, LINE))


def test_it_is_set_on_wrong_answers_to_questions_that_the_fit_never_saw(tmp_path):
    rows = [
        {"question": f"Q{q}?", "reference": "Alpha.", "answer": f"a{n}", "label": label}
        for q in range(50)
        for n, label in enumerate(["right", "partial", *["wrong"] * 6])
    ]
    (tmp_path / "scientsbank-train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    bench = Bench(None, tmp_path, None, 0)
    unseen, seen = mark.unseen(bench), fit.drawn(bench, "scientsbank")
    assert len(unseen) == 40 and {case.label for case in unseen} == {"wrong"}
    assert not {case.work.question.text for case in unseen} & {c.work.question.text for c in seen}
