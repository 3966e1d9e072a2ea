import json

from evals.quality import fit, mark
from evals.quality.bench import Bench


def test_it_is_checked_on_wrong_answers_to_questions_that_the_fit_never_saw(tmp_path):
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
