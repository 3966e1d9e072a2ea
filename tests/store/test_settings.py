import os
from datetime import date, datetime
from pathlib import Path

import pytest

from tests.conftest import KNOTS
from tutor.core.clock import moment
from tutor.core.errors import TutorError
from tutor.store import preferences, settings
from tutor.store.workspace import Workspace


def load(config="", environment=None, **flags):
    settings.config_path().parent.mkdir(parents=True, exist_ok=True)
    settings.config_path().write_bytes(config.encode())
    return settings.load(flags, environment or {}, datetime(2026, 3, 10, 12))


def test_a_flag_beats_the_environment_which_beats_the_file():
    config, environment = '\ufeffmodel = "file"\r\n', {"TUTOR_MODEL": "environment"}
    assert load().model == "embedded"
    assert load(config).model == "file"
    assert load(config, environment).model == "environment"
    assert load(config, environment, model="flag").model == "flag"


def test_a_line_pasted_with_no_break_spaces_is_read():
    assert load('model\xa0=\xa0"a\xa0b"').model == "a\xa0b"


def test_the_small_hours_keep_their_real_time_until_the_users_own_rollover():
    early, evening_before = datetime(2026, 3, 10, 5), date(2026, 3, 9)
    assert moment(early, evening_before, 6) == early
    assert moment(early, evening_before, 4) == datetime(2026, 3, 9, 5)


def test_a_saved_address_is_not_used_for_another_model():
    config = 'model = "openai/mine"\napi_base = "http://127.0.0.1:1"'
    assert load(config).api_base
    assert not load(config, model="anthropic/other").api_base


def test_the_workspace_is_the_nearest_above(tmp_path, monkeypatch):
    (tmp_path / "out" / "learn").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "out")
    assert load('dir = "/elsewhere"').dir == tmp_path


@pytest.mark.parametrize(
    ("config", "flags", "cause"),
    [
        ("", {"today": "10/03/2026"}, "--today should be a date"),
        ("strict = 'perhaps'", {}, "`strict` in .* true or false"),
        ("daily_goal = 0", {}, "`daily_goal` in .* 1 to 10000 cards, not “0”"),
        ("", {"api_base": "http://a.test, b.test"}, "--api-base should be an http"),
        ("wikipedia_url = 'wiki.test'", {}, "`wikipedia_url` in .* an http"),
        ("wikibooks_url = 'books.test'", {}, "`wikibooks_url` in .* an http"),
        ('contact = "me@a.test\\nX: y"', {}, "`contact` in .* an email or a page"),
        (f"docs_dirs = ['{__file__}']", {}, "`docs_dirs` in .* a list of folders"),
        ("model = ", {}, "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(config, flags, cause):
    with pytest.raises(TutorError, match=cause):
        load(config, **flags)


def test_a_bad_variable_is_named():
    with pytest.raises(TutorError, match="TUTOR_TIMEOUT should be 1 to 3600 seconds, not “soon”"):
        load(environment={"TUTOR_TIMEOUT": "soon"})


@pytest.mark.parametrize(
    ("key", "default", "written", "value"),
    [
        ("contact", "", "'me@example.org'", "me@example.org"),
        ("wikipedia_url", "", "'http://wiki.test'", "http://wiki.test"),
        ("wikibooks_url", "", "'https://books.test/'", "https://books.test/"),
        ("docs_dirs", (), "['/a:b', '/c d']", (Path("/a:b"), Path("/c d"))),
        ("local_docs", True, "false", False),
        ("strict", False, "'Yes'", True),
        ("rollover_hour", 4, "'05'", 5),
        ("allow_hosts", (), "'http://a.test/, b.test'", ("a.test", "b.test")),
        ("api_base", "", "'http://a.test , http://b.test'", "http://a.test,http://b.test"),
    ],
)
def test_a_setting_has_its_default_until_the_file_gives_a_value(key, default, written, value):
    assert getattr(load(), key) == default
    assert getattr(load(f"{key} = {written}"), key) == value


def test_a_variable_lists_folders_as_path_does(tmp_path):
    folders = (tmp_path / "one", tmp_path / "two, three")
    listed = os.pathsep.join(map(str, folders))
    assert load(environment={"TUTOR_DOCS_DIRS": listed}).docs_dirs == folders


def test_a_learners_bad_preference_leaves_the_servers_in_force(tmp_path):
    preferences.save(tmp_path, {"daily_goal": 0, "enabled": "no", "strict": True, "model": "x"})
    own = preferences.settings_of(load("daily_goal = 7"), tmp_path)
    assert (own.daily_goal, own.enabled, own.strict, own.model) == (7, True, True, "embedded")


def test_saving_keeps_comments():
    load("# mine\nstrict = true\n")
    assert settings.save({"model": "x"}).read_text() == '# mine\nstrict = true\nmodel = "x"\n'


def test_a_log_named_by_the_plain_rule_is_found_by_its_title(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.logs.mkdir(parents=True)
    (workspace.logs / "c.md").write_text(KNOTS.replace("Knots", "C++"), encoding="utf-8")
    assert workspace.topic("C++").path.name == "c.md"
    assert not workspace.topic("C").exists
