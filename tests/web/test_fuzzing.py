import subprocess
import sys

import pytest

from tests.web.conftest import TOKEN
from tutor.web import gate


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(api, tmp_path, monkeypatch):
    """With no web and a scripted model, whatever address it makes up is never called."""
    monkeypatch.setattr(gate, "A_SECOND", 10_000)
    over = api.start("nothing", mode="quiz")["id"]  # so that its stream ends
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\n"path.id" = "{over}"\n"path.slug" = "knots"\n"query.wait" = 0\n'
    )
    options = "--checks not_a_server_error --seed 1 --max-examples 15 --workers 1 --no-color"
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as s; s()", "run"]
    command += [f"{api.address}/openapi.json", "-H", f"Authorization: Bearer {TOKEN}"]
    command += [*options.split(), "--phases", "coverage,fuzzing"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " generated" in done.stdout
