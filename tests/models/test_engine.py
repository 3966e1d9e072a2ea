"""Which llama.cpp the engine's process imports. Each one here only fails, under its own name."""

import asyncio
from pathlib import Path

import pytest

import tutor
from tutor.core.errors import ModelDownError
from tutor.models.embedded import native
from tutor.models.embedded.cache import Cache
from tutor.models.embedded.route import EmbeddedRoute


def put_engine(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "xllamacpp.py").write_text(f"import sys; sys.exit('error from {name}')")


@pytest.mark.parametrize(("built", "expected"), [(True, "the build"), (False, "the wheel")])
def test_an_installed_tutor_prefers_the_built_engine(tmp_path, monkeypatch, built, expected):
    site, cache = tmp_path / "site-packages", tmp_path / "cache"
    put_engine(site, "the wheel")
    (site / "tutor").symlink_to(Path(tutor.__file__).parent)
    monkeypatch.setattr(native, "__file__", str(site / "tutor/models/embedded/native.py"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(site)
    if built:
        put_engine(native.folder(cache), "the build")
    model = tmp_path / "model.gguf"
    model.write_bytes(b"GGUF")

    route = EmbeddedRoute("model.gguf", model, Cache(cache, print), needs=())
    with pytest.raises(ModelDownError, match=f"error from {expected}"):
        asyncio.run(route.open())
