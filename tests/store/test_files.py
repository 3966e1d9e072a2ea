import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tutor.store import files
from tutor.store.files import StoreError


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.md"
    path.write_text("start\n")
    return path


def add(path, line):
    return files.update(path, path.with_name("lock"), lambda text: text + line)


def test_a_link_and_permissions_are_kept(log, tmp_path):
    link = tmp_path / "link.md"
    link.symlink_to(log)
    log.chmod(0o600)
    add(link, "more\n")
    assert link.is_symlink()
    assert log.read_text() == "start\nmore\n"
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_writers_at_once_lose_nothing(log):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add(log, f"{n}\n"), range(20)))
    assert sorted(log.read_text().split()[1:], key=int) == list(map(str, range(20)))


def test_an_editors_save_in_mid_write_is_kept(log, monkeypatch):
    saves = ["edited\n"]
    monkeypatch.setattr(os, "fsync", lambda _: saves and log.write_text(saves.pop()))
    add(log, "more\n")
    assert log.read_text() == "edited\nmore\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a\ncaf\xe9", ":2: not UTF-8"), (b"x" * 8_000_001, "over 8 MB")],
    ids=["latin-1", "huge"],
)
def test_a_file_that_cannot_be_read_is_never_replaced(log, data, cause):
    log.write_bytes(data)
    with pytest.raises(StoreError, match=cause):
        add(log, "more")
    assert log.read_bytes() == data


def test_a_bom_and_line_endings_survive_a_change(log):
    log.write_bytes(b"\xef\xbb\xbfstart\r\n")
    add(log, "more\r\n")
    assert log.read_bytes() == b"\xef\xbb\xbfstart\r\nmore\r\n"
    assert files.read(log, keep_bom=False) == "start\r\nmore\r\n"


def test_a_line_torn_by_a_crash_does_not_swallow_the_next(log):
    log.write_text('{"torn')
    files.append_line(log, b"{}")
    assert log.read_text() == '{"torn\n{}\n'
