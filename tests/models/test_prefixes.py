import asyncio
import os

import pytest

from tutor.core.errors import ModelDownError
from tutor.models.embedded import native, prefixes
from tutor.models.prompt import render

GRADE = render(
    "grade_criterion", question="Q", reference="R", answer="private", criterion="", lesson=""
)
HINT = render("freshness", topic="knots")


class Engine:
    """One slot, which holds the last prompt read."""

    def __init__(self, root, pid):
        self.folder, self.slot, self.reads = prefixes.folder_for(root), "", 0
        if not (model := root / "model.gguf").exists():
            model.write_text("weights")
        self.prefixes = prefixes.Prefixes(self.folder, model, pid)

    async def act(self, action, name):
        if action == "save":
            return bool((self.folder / name).write_text(self.slot))
        self.slot = (self.folder / name).read_text()
        return bool(self.slot)

    async def read(self, prompt):
        self.slot, self.reads = repr(prompt), self.reads + 1

    def held_for(self, prompt):
        async def call():
            async with self.prefixes.holding(prompt, self.act, self.read):
                held, self.slot = self.slot, repr(prompt)
                return held

        return asyncio.run(call())


def test_a_prompt_gets_back_what_was_read_and_only_fixed_openings_outlast_the_run(tmp_path):
    engine = Engine(tmp_path, os.getpid())
    assert "private" not in engine.held_for(GRADE)
    assert "Next.js" in engine.held_for(HINT)
    assert engine.held_for(GRADE) == repr(GRADE)
    assert engine.reads == 2
    prefixes.forget_run(engine.folder, os.getpid())
    assert ["private" in path.read_text() for path in engine.folder.iterdir()] == [False, False]
    later = Engine(tmp_path, os.getpid())
    assert "Why does ice float" in later.held_for(GRADE)
    assert not later.reads


@pytest.mark.parametrize("spoilt", ["model.gguf", "prefixes/fixed-*"])
def test_another_model_or_a_damaged_file_is_read_afresh(tmp_path, spoilt):
    Engine(tmp_path, os.getpid()).held_for(GRADE)
    next(tmp_path.glob(spoilt)).write_text("")
    later = Engine(tmp_path, os.getpid())
    assert "Why does ice float" in later.held_for(GRADE)
    assert later.reads == 1


def test_what_a_killed_run_left_is_cleared(tmp_path):
    folder = prefixes.folder_for(tmp_path)
    for name in ("99999999-a", f"{os.getpid()}-a", "fixed-new", "fixed-old"):
        (folder / name).touch()
    os.utime(folder / "fixed-old", (0, 0))
    left = {path.name for path in prefixes.folder_for(tmp_path).iterdir()}
    assert left == {f"{os.getpid()}-a", "fixed-new"}


def test_a_build_is_used_only_on_the_processor_that_made_it(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "features", lambda: {"avx2", "avx512f"})
    assert native.would_help(tmp_path) == {"avx512f"}
    (built := native.folder(tmp_path)).mkdir(parents=True)
    assert native.environment(tmp_path)["PYTHONPATH"].startswith(str(built))
    assert not native.would_help(tmp_path)
    monkeypatch.setattr(native, "features", lambda: {"avx2"})
    assert "engines" not in native.environment(tmp_path)["PYTHONPATH"]


def test_a_failed_build_leaves_the_wheel_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ModelDownError, match="needs cmake"):
        native.build(tmp_path, print)
    monkeypatch.setattr(native.shutil, "which", str)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(ModelDownError, match=r"build\.log|needs pip"):
        native.build(tmp_path, print)
    assert not native.is_built(tmp_path)
