import subprocess
import sys

import pytest

from tests.servers import provider, serving

COMMAND = [sys.executable, "-m", "tutor"]


@pytest.fixture
def served(room, monkeypatch):
    """The room's scripted model as the user's choice, and its log."""
    room.write()
    with serving(provider(room.brain)) as address:
        monkeypatch.setenv("TUTOR_MODEL", "openai/scripted")
        monkeypatch.setenv("TUTOR_API_BASE", f"{address}/v1")
        yield room


@pytest.fixture(autouse=True)
def _today(_own_home, monkeypatch):
    monkeypatch.setenv("TUTOR_TODAY", "2026-03-10")


@pytest.fixture
def tutor(monkeypatch, capsys):
    """Run a command in this process, and give its status and output."""
    from tutor.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tutor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run
