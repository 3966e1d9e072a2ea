import shutil
from pathlib import Path

import pytest

from tests.conftest import Room

SAMPLES = Path(__file__).parent


def unpacked(version, folder, monkeypatch):
    """A copy of all that a version stored, as this user's."""
    shutil.copytree(SAMPLES / version, folder)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.chdir(folder / "workspace")
    return Room(folder / "workspace")


@pytest.fixture
def first(tmp_path, monkeypatch):
    return unpacked("1", tmp_path / "1", monkeypatch)
