"""Installed as users install it, and run far from the checkout. The build fetches hatchling."""

import json
import re
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.conftest import ROOT
from tests.scripted import Brain
from tests.servers import provider, serving

pytestmark = pytest.mark.slow
PIP = [sys.executable, "-m", "pip", "--quiet"]
CHECK = ["alpha beta (sure)", "gamma delta (sure)"]
REPLIES = ["write a parser", "1", "Python", "1", "", "", "", "", *CHECK, "/quit"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of the files as they are now, committed or not."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "All of it"]):
        subprocess.run([*git, *step], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_it_runs_the_main_job_with_its_prompts_decks_and_page(origin, tmp_path, monkeypatch):
    site = tmp_path / "site"
    source = origin(tmp_path / "origin")
    subprocess.run([*PIP, "install", "--no-deps", "--target", site, source], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))

    def run(*command, typed=""):
        return subprocess.run(
            command, input=typed, capture_output=True, text=True, check=True
        ).stdout

    assert run(sys.executable, "-c", "import tutor; print(tutor.__file__)").startswith(str(site))
    with serving(provider(Brain())) as address:
        model = ["--model", "hosted_vllm/scripted", "--api-base", f"{address}/v1"]
        learn = [sys.executable, "-m", "tutor", "learn", "rust-ownership", *model]
        assert "A common misconception" in run(*learn, typed="\n".join(REPLIES))
    assert "1. ✓ Owners" in (tmp_path / "out/learn/rust-ownership.md").read_text()

    tutor = site / "bin" / "tutor"
    assert json.loads(run(tutor, "card", "--course", "faka", "--json"))["course"] == "faka"
    run(tutor, "skill", "install", "skills")
    assert list(tmp_path.glob("skills/*/SKILL.md"))
    with subprocess.Popen(
        [tutor, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE
    ) as server:
        try:
            link = json.loads(server.stdout.readline())["url"]
            with httpx.Client(follow_redirects=True, timeout=60, trust_env=False) as browser:
                page = browser.get(link)
                script = page.url.join(re.search(r'src="([^"]+)"', page.text)[1])
                assert "import" in browser.get(script).raise_for_status().text
        finally:
            server.terminate()
