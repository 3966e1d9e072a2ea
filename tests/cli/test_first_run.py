"""What the tutor says of its engine, and that it says so before any download.

Each xllamacpp here is a stand-in, which the engine's real process imports.
"""

import asyncio
import importlib.metadata
import json
import os
import platform
from pathlib import Path

import pytest

from tests.conftest import team_at
from tests.servers import serving
from tutor.core.errors import ModelDownError
from tutor.models.embedded import native
from tutor.models.embedded.cache import ENTAILMENT_MODEL, LANGUAGE_MODEL

CACHE = Path("cache")
WORKING = """
__version__ = "1.2"
def get_system_info():
    return "CPU : SSE3 = 1 | AVX2 = 1 | AVX512 = 0 | OPENMP = 1 | "
"""
NO_LIBGOMP = (
    "raise ImportError('libgomp.so.1: cannot open shared object file: No such file or directory')"
)
NOT_INSTALLED = "raise ModuleNotFoundError(\"No module named 'xllamacpp'\")"
ILLEGAL_INSTRUCTION = "import signal; signal.raise_signal(signal.SIGILL)"


def put_engine(folder, source):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "xllamacpp.py").write_text(source)


@pytest.fixture(autouse=True)
def hub_requests(monkeypatch):
    requests = []

    def refuse(request):
        requests.append(request.path)
        return 404, {}, b""

    monkeypatch.setenv("TUTOR_CACHE_DIR", str(CACHE))
    with serving(refuse) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield requests


@pytest.fixture(autouse=True)
def wheel(tmp_path, monkeypatch):
    """The folder of the ready engine, on an x86-64 processor that has AVX2."""
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(native, "features", lambda: {"avx", "avx2", "fma", "f16c", "bmi2"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "wheel"))
    put_engine(tmp_path / "wheel", WORKING)
    return tmp_path / "wheel"


def test_an_engine_that_can_start_lets_the_download_begin(tutor, hub_requests):
    assert "doesn't serve" in tutor("model", "fetch").stderr
    assert hub_requests


def test_the_multilingual_encoder_can_be_fetched_ahead(tutor, hub_requests):
    (CACHE / "models").mkdir(parents=True)
    for weights in (LANGUAGE_MODEL, ENTAILMENT_MODEL):
        (CACHE / "models" / weights.name).write_bytes(b"GGUF")
    assert "mDeBERTa" in tutor("model", "fetch", "multilingual").stderr
    without = tutor("model", "fetch", "multilingual", "--model", "qwen3-4b")
    assert (without.returncode, "No encoder is in use" in without.stderr) == (2, True)
    assert "`model fetch [multilingual]`" in tutor("model", "fetch", "other").stderr


@pytest.mark.parametrize(
    ("engine", "advice"),
    [
        (NO_LIBGOMP, "apt install libgomp1"),
        (NO_LIBGOMP.replace("libgomp.so.1", "libcuda.so.1"), "system library libcuda.so.1"),
        (NOT_INSTALLED, "Either pass --model a provider's"),
        ("raise ImportError('DLL load failed while importing xllamacpp')", "Visual C++"),
        ("raise ImportError('undefined symbol')", "undefined symbol). Reinstall xllamacpp"),
    ],
)
def test_an_engine_that_cannot_start_is_told_before_the_download(
    tutor, wheel, hub_requests, engine, advice
):
    put_engine(wheel, engine)
    done = tutor("model", "fetch")
    assert done.returncode == 1
    assert advice in done.stderr
    assert hub_requests == []


@pytest.mark.skipif(os.name == "nt", reason="Windows reports no signals")
@pytest.mark.parametrize("engine", [WORKING, ILLEGAL_INSTRUCTION], ids=["loads", "crashes"])
def test_a_processor_without_avx2_is_told_before_the_download(
    tutor, wheel, hub_requests, monkeypatch, engine
):
    put_engine(wheel, engine)
    monkeypatch.setattr(native, "features", lambda: {"avx", "fma", "f16c", "bmi2"})
    told = tutor("model", "fetch").stderr
    assert "needs AVX2, which this processor lacks. Run `tutor model build`" in told
    assert hub_requests == []


def test_a_build_serves_a_processor_without_avx2(tutor, hub_requests, monkeypatch):
    monkeypatch.setattr(native, "features", lambda: {"avx"})
    put_engine(native.folder(CACHE), WORKING.replace("AVX2", "AVX"))
    assert "doesn't serve" in tutor("model", "fetch").stderr


def test_a_missing_library_is_not_blamed_on_a_model_that_is_here(wheel):
    put_engine(wheel, NO_LIBGOMP)
    Path("own.gguf").write_bytes(b"GGUF")
    with pytest.raises(ModelDownError, match="apt install libgomp1"):
        asyncio.run(team_at("own.gguf").model.load())


def test_a_model_that_a_sound_engine_cannot_load_is_blamed(wheel):
    put_engine(wheel, WORKING + "def CommonParams(): raise SystemExit('error: bad tensor')")
    Path("own.gguf").write_bytes(b"GGUF")
    with pytest.raises(ModelDownError, match=r"bad tensor\)\. The file may be damaged"):
        asyncio.run(team_at("own.gguf").model.load())


def test_a_process_that_lives_on_notices_that_the_library_was_installed(wheel):
    model = team_at("embedded").model
    put_engine(wheel, NO_LIBGOMP)
    with pytest.raises(ModelDownError, match="libgomp"):
        asyncio.run(model.load())
    put_engine(wheel, WORKING)
    with pytest.raises(ModelDownError, match="doesn't serve"):
        asyncio.run(model.load())


def test_doctor_tells_what_the_engine_reports(tutor):
    assert "✓ engine: xllamacpp 1.2, the ready wheel" in tutor("doctor").stdout
    put_engine(native.folder(CACHE), WORKING.replace("1.2", "1.3").replace("512 = 0", "512 = 1"))
    found = tutor("doctor").stdout
    assert "✓ engine: xllamacpp 1.3, built for this processor" in found
    assert "cores, SSE3 AVX2 AVX512 OPENMP" in found


def test_a_build_that_the_engine_does_not_load_is_not_said_to_be_in_use(tutor):
    native.folder(CACHE).mkdir(parents=True)
    assert json.loads(tutor("model", "--json").stdout)["engine"] == "the ready wheel"
    assert "✗ engine: xllamacpp 1.2, the ready wheel" in tutor("doctor").stdout


def test_doctor_advises_no_download_for_an_engine_that_cannot_start(tutor, wheel):
    put_engine(wheel, NO_LIBGOMP)
    done = tutor("doctor")
    assert done.returncode == 1
    assert "apt install libgomp1" in done.stdout
    assert "tutor model fetch" not in done.stdout


@pytest.fixture
def no_engine(wheel, monkeypatch):
    version = importlib.metadata.version

    def without_xllamacpp(name):
        if name == "xllamacpp":
            raise importlib.metadata.PackageNotFoundError(name)
        return version(name)

    put_engine(wheel, NOT_INSTALLED)
    monkeypatch.setattr(importlib.metadata, "version", without_xllamacpp)
    (CACHE / "engines").mkdir(parents=True)  # as another machine that shares the cache may leave


@pytest.mark.parametrize("command", ["model", "model build", "doctor"])
def test_a_platform_with_no_engine_is_pointed_to_a_provider(tutor, no_engine, command):
    done = tutor(*command.split())
    assert "Either pass --model a provider's" in done.stdout + done.stderr


def test_a_platform_with_no_engine_can_use_a_provider(tutor, no_engine, served):
    assert tutor("doctor").returncode == 0
