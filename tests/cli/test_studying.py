import json

from tests import materials


def test_bookmarks_are_saved_listed_and_done(tutor):
    assert "Saved “Rolling hitches”" in tutor("later", "Rolling", "hitches").stdout
    assert [row["title"] for row in json.loads(tutor("later", "--list", "--json").stdout)] == [
        "Rolling hitches"
    ]
    missed = tutor("later", "--done", "rolling")
    assert missed.returncode == 1
    assert "Did you mean “Rolling hitches”" in missed.stderr
    assert tutor("later", "--done", "rolling hitches").returncode == 0
    assert tutor("later", "--list", "--json").stdout == "[]\n"


def test_check_exam_says_ok_or_lists_the_errors(tutor, tmp_path):
    question = {"q": "Why?", "type": "oral", "rubric": ["a", "b", "c"]}
    (tmp_path / "e.json").write_text(json.dumps({"title": "T", "questions": [question]}))
    assert tutor("check-exam", "e.json").stdout == "e.json: ok\n"
    (tmp_path / "e.json").write_text(json.dumps({"title": "T", "questions": [question, {}]}))
    result = tutor("check-exam", "e.json")
    assert result.returncode == 1
    assert result.stdout.count("e.json: question 2: ") == 4


def test_a_plan_by_command_and_by_sentence(tutor, tmp_path):
    materials.folder(tmp_path / "my boats")
    assert "Sitting 1" in tutor("study", "my", "boats", "plan").stdout
    assert "Sitting 1" in tutor("study", "plan", "for", "my boats").stdout
    assert tutor("study", "my boats", "plan", "--link", "nonsense").returncode == 2
    assert tutor("study", "my boats", "--count", "0").returncode == 2


def test_a_sentence_stops_the_cards_and_stats_need_no_model(tutor):
    assert "No more cards" in tutor("别学了").stdout
    assert json.loads(tutor("card", "status", "--json").stdout)["unasked"] is False
    assert json.loads(tutor("stats", "--json").stdout)["streak"] == 0
    assert "Nothing is due" in tutor("review").stdout
