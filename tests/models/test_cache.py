import asyncio
import hashlib
import shutil
from types import SimpleNamespace

import pytest

from tests.servers import serving
from tutor.core.errors import ModelDownError
from tutor.models.embedded.cache import Cache, Repository, Weights

DATA = bytes(range(256)) * 1000


def reverse(checkpoint, target, tick):
    target.write_bytes((checkpoint / "raw").read_bytes()[::-1])


WEIGHTS = Weights(
    "the test model",
    "model",
    (Repository("ready", ("file",)), Repository("makers", ("raw",), reverse)),
)


class Hub:
    def __init__(self, folder):
        self.served, self.data, self.most = "/ready/", DATA, len(DATA)
        self.starts, self.events, self.folder = [], [], folder

    def __call__(self, request):
        if not request.path.startswith(self.served):
            return 403, {}, b""
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        self.starts += [start] if request.command == "GET" else []
        etag = f'"{hashlib.sha256(DATA).hexdigest()}"'
        headers = {"etag": etag, "content-length": len(DATA) - start}
        return 206 if start else 200, headers, self.data[start : start + self.most]

    def fetch(self, consent=None):
        cache = Cache(self.folder, self.events.append, consent)
        asyncio.run(cache.ensure([WEIGHTS]))
        return cache.path(WEIGHTS).read_bytes()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    with serving(hub) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield hub


def test_it_says_what_it_will_download_and_downloads_once(hub):
    assert hub.fetch() == DATA == hub.fetch() and hub.starts == [0]
    assert "the test model: 0.0 GB from `ready`" in hub.events[1].text


def test_it_builds_from_the_makers_files_where_the_ready_one_is_refused(hub):
    hub.served = "/makers/"
    assert hub.fetch() == DATA[::-1] and not list(hub.folder.rglob("raw*"))


def test_an_interrupted_download_resumes_in_the_next_run(hub):
    hub.most = 40_000
    with pytest.raises(ModelDownError, match="it resumes"):
        hub.fetch()
    assert hub.fetch() == DATA and hub.starts == list(range(0, len(DATA), 40_000))


def test_a_damaged_download_is_discarded(hub):
    hub.data = DATA[::-1]
    with pytest.raises(ModelDownError, match="damaged"):
        hub.fetch()
    hub.data = DATA
    assert hub.fetch() == DATA


def test_nothing_is_fetched_without_room(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    with pytest.raises(ModelDownError, match=r"needs 0\.2 GB of disk, and 0\.1 GB is free"):
        hub.fetch()
    assert not hub.starts


def test_nothing_is_fetched_against_the_learners_word(hub):
    async def no():
        return False

    with pytest.raises(ModelDownError, match="Nothing was downloaded"):
        hub.fetch(no)
    assert not hub.starts
