import asyncio
import hashlib
import shutil
import threading
import time
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, file_download

from tests.servers import serving
from tutor.core.errors import ModelDownError
from tutor.core.events import Progress
from tutor.models.embedded import cache as cache_module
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
        self.downloads_left = 99  # after which it fails
        self.headers = []
        self.before_a_download = lambda: None

    def __call__(self, request):
        if not request.path.startswith(self.served):
            return 403, {}, b""
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        self.headers.append(str(request.headers))
        if request.command == "GET":
            self.before_a_download()
            if not self.downloads_left:
                return 502, {}, b""
            self.downloads_left -= 1
            self.starts.append(start)
        etag = f'"{hashlib.sha256(DATA).hexdigest()}"'
        headers = {"etag": etag, "content-length": len(DATA) - start}
        if start:
            headers["content-range"] = f"bytes {start}-{len(DATA) - 1}/{len(DATA)}"
        return 206 if start else 200, headers, self.data[start : start + self.most]

    def fetch(self, consent=None):
        cache = Cache(self.folder, self.events.append, consent)
        asyncio.run(cache.ensure([WEIGHTS]))
        return cache.path(WEIGHTS).read_bytes()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 8000)  # its own is more than our file
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda _: None))
    with serving(hub) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield hub


def test_it_says_what_it_will_download_and_downloads_once(hub):
    assert hub.fetch() == DATA == hub.fetch()
    assert hub.starts == [0]
    assert "the test model: 0.0 GB from `ready`" in hub.events[1].text


def test_it_builds_from_the_makers_files_where_the_ready_one_is_refused(hub):
    hub.served = "/makers/"
    assert hub.fetch() == DATA[::-1]
    assert not list(hub.folder.rglob("raw*"))


def test_an_interrupted_download_resumes_in_the_next_run(hub):
    hub.most, hub.downloads_left = 40_000, 3
    with pytest.raises(ModelDownError, match="it resumes"):
        hub.fetch()
    hub.downloads_left = 99
    assert hub.fetch() == DATA
    assert hub.starts == list(range(0, len(DATA), 40_000))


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


def test_a_model_that_no_origin_serves_says_what_to_pass_instead(hub):
    hub.served = "/neither/"
    with pytest.raises(ModelDownError, match=r"doesn't serve makers \(HTTP 403\)"):
        hub.fetch()


def test_a_part_that_the_first_release_left_is_resumed(hub):
    staging = hub.folder / "models" / "model.download"
    staging.mkdir(parents=True)
    (staging / f"file.{hashlib.sha256(DATA).hexdigest()[:12]}.part").write_bytes(DATA[:1234])
    assert hub.fetch() == DATA
    assert hub.starts == [1234]


def test_progress_is_told_up_to_the_whole_file(hub, monkeypatch):
    monkeypatch.setattr(cache_module, "WORTH_A_BAR", 0)
    hub.fetch()
    assert hub.events[2] == Progress("Downloading file", 8000, len(DATA))
    assert hub.events[-1] == Progress("Downloading file", len(DATA), len(DATA))


def test_the_learners_token_is_not_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    hub.fetch()
    assert hub.headers
    assert "hf_made_up" not in str(hub.headers)


def test_ctrl_c_does_not_wait_for_a_stalled_download(hub):
    stalled, released = threading.Event(), threading.Event()

    def stall():
        stalled.set()
        released.wait(60)

    async def interrupt():
        fetching = asyncio.create_task(Cache(hub.folder, hub.events.append).ensure([WEIGHTS]))
        await asyncio.to_thread(stalled.wait, 60)
        fetching.cancel()
        return time.monotonic()

    hub.before_a_download = stall
    interrupted = asyncio.run(interrupt())
    waited = time.monotonic() - interrupted
    released.set()
    assert waited < 5
    assert hub.fetch() == DATA
