from datetime import date, datetime

import pytest

from tests.conftest import KNOTS
from tutor.core.clock import moment
from tutor.core.errors import TutorError
from tutor.store import settings
from tutor.store.workspace import Workspace


def load(config="", environment=None, **flags):
    settings.config_path().parent.mkdir(parents=True, exist_ok=True)
    settings.config_path().write_bytes(config.encode())
    return settings.load(flags, environment or {}, datetime(2026, 3, 10, 12))


def test_a_flag_beats_the_environment_which_beats_the_file():
    config, environment = '\ufeffmodel = "file"\r\n', {"TUTOR_MODEL": "environment"}
    assert load().model == "embedded" and load(config).model == "file"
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
    assert load(config).api_base and not load(config, model="anthropic/other").api_base


def test_the_workspace_is_the_nearest_above(tmp_path, monkeypatch):
    (tmp_path / "out" / "learn").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "out")
    assert load('dir = "/elsewhere"').dir == tmp_path


@pytest.mark.parametrize(
    ("config", "flags", "cause"),
    [
        ("", {"today": "10/03/2026"}, "--today should be a date"),
        ("strict = 'perhaps'", {}, "`strict` in .* true or false"),
        ("model = ", {}, "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(config, flags, cause):
    with pytest.raises(TutorError, match=cause):
        load(config, **flags)


def test_saving_keeps_comments():
    load("# mine\nstrict = true\n")
    assert settings.save({"model": "x"}).read_text() == '# mine\nstrict = true\nmodel = "x"\n'


def test_a_log_named_by_the_plain_rule_is_found_by_its_title(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.logs.mkdir(parents=True)
    (workspace.logs / "c.md").write_text(KNOTS.replace("Knots", "C++"), encoding="utf-8")
    assert workspace.topic("C++").path.name == "c.md" and not workspace.topic("C").exists
