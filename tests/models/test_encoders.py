"""Which encoder is fetched and held. The networks themselves are in `test_real.py`."""

import asyncio
import weakref

import numpy as np
import pytest

from tests.servers import serving
from tutor.core.events import Say
from tutor.core.language.scripts import Script
from tutor.models import entailment
from tutor.models.embedded import deberta
from tutor.models.embedded.cache import Cache, Repository, Weights
from tutor.models.entailment import EmbeddedEntailment


class Hub:
    is_up = True
    requests = 0

    def __call__(self, request):
        self.requests += 1
        return (200, {"content-length": 5}, b"model") if self.is_up else (404, {}, b"")


@pytest.fixture
def hub(monkeypatch):
    small = Weights("the test encoder", "other", (Repository("ready", ("file",)),))
    monkeypatch.setitem(entailment.MODELS, Script.OTHER, small)
    hub = Hub()
    with serving(hub) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield hub


def can_read(encoder, **how):
    return asyncio.run(encoder.can_read(Script.OTHER, **how))


def notices(events):
    return [e.text for e in events if isinstance(e, Say) and "fetch multilingual" in e.text]


def test_with_nobody_to_ask_the_encoder_is_fetched_when_first_needed(hub, tmp_path):
    encoder = EmbeddedEntailment(Cache(tmp_path, print))
    assert asyncio.run(encoder.can_read(Script.LATIN))
    assert hub.requests == 0
    assert can_read(encoder)
    assert (tmp_path / "models" / "other").read_bytes() == b"model"


@pytest.mark.parametrize("agrees", [True, False])
def test_a_learner_is_asked_once_and_never_from_the_background(hub, tmp_path, agrees):
    asked, events = [], []

    async def consent():
        asked.append(True)
        return agrees

    encoder = EmbeddedEntailment(Cache(tmp_path, events.append, consent))
    assert not can_read(encoder)
    assert (asked, hub.requests) == ([], 0)
    assert can_read(encoder, may_ask=True) == can_read(encoder, may_ask=True) == agrees
    assert can_read(encoder) == agrees
    assert len(asked) == 1
    assert len(notices(events)) == (0 if agrees else 1)


def test_a_failed_download_is_told_with_its_cause_and_tried_again_later(hub, tmp_path, monkeypatch):
    events = []
    hub.is_up = False
    encoder = EmbeddedEntailment(Cache(tmp_path, events.append))
    assert not can_read(encoder)
    (notice,) = notices(events)
    assert "404" in notice

    hub.is_up = True
    assert not can_read(encoder)
    monkeypatch.setattr(encoder, "_next_try", 0)
    assert can_read(encoder)


def test_one_encoder_is_let_go_before_the_other_is_loaded(tmp_path, monkeypatch):
    held, loads = weakref.WeakSet(), []

    class Network:
        def __init__(self, folder, read_layers):
            loads.append((folder.name[:4], len(held)))
            held.add(self)

        def impression(self, question, answer, point):
            return np.zeros(1)

    monkeypatch.setattr(deberta, "Deberta", Network)
    cache = Cache(tmp_path, print)
    for weights in entailment.MODELS.values():
        cache.path(weights).mkdir(parents=True)
    encoder = EmbeddedEntailment(cache)
    for script in (Script.LATIN, Script.OTHER, Script.OTHER, Script.LATIN):
        asyncio.run(encoder.impression("Why?", "Because", "So", script))
    assert loads == [("debe", 0), ("mdeb", 0), ("debe", 0)]
