"""Any litellm name, through the real litellm, against loopback servers."""

import asyncio
import threading

import pytest

from tests.conftest import team_at
from tests.scripted import TITLES, Brain, Status
from tests.servers import provider, serving
from tutor.core.course.units import Profile, Unit
from tutor.core.errors import ModelDownError
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission

WORK = Submission(Exercise("What comes first, and last?", ("first alpha", "then beta")), "alpha")


def run(name, address, job, timeout=20):
    async def main():
        team = team_at(name, address, timeout=timeout)
        try:
            return await job(team)
        finally:
            await team.close()

    return asyncio.run(main())


@pytest.mark.parametrize(
    ("name", "base", "path"),
    [
        ("openai/gpt-4o-mini", "/v1", "/v1/chat/completions"),
        ("anthropic/claude-sonnet-4-5", "", "/v1/messages"),
        ("ollama_chat/llama3.2", "", "/api/chat"),
    ],
)
def test_planning_teaching_and_grading_on_each_route(name, base, path):
    seen = []

    async def job(team):
        return (
            await team.planner.draft("knots", Profile(), lambda _: None),
            await team.teacher.lesson("knots", Profile(), Unit(1, "Bowline"), "", lambda _: None),
            await team.grader.grade(WORK),
        )

    with serving(provider(Brain(), seen)) as address:
        titles, lesson, grade = run(name, address + base, job)
    assert titles == TITLES
    assert "lesson's misconception" in lesson
    assert [criterion.met for criterion in grade.criteria] == [True, False]
    chats = [body for where, _, body in seen if where == path]
    assert chats
    assert {body["model"] for body in chats} == {name.split("/")[1]}
    assert path != "/api/chat" or all(body["options"]["num_ctx"] == 8192 for body in chats)


def freshness(team):
    return team.planner.freshness("knots")


@pytest.mark.parametrize(
    ("code", "requests", "cause"),
    [(401, 1, "valid key"), (404, 1, "not found"), (429, 3, "limiting"), (500, 3, "be reached")],
)
def test_a_failure_is_a_sentence_and_retries_do_not_stack(code, requests, cause):
    brain = Brain()
    brain.script["freshness"].extend([Status(code, {"retry-after": "0"})] * 9)
    with serving(provider(brain)) as address, pytest.raises(ModelDownError, match=cause):
        run("openai/x", f"{address}/v1", freshness)
    assert len(brain.requests) == requests


def test_a_timeout_is_ungraded():
    release = threading.Event()
    with serving(lambda _: release.wait() and (500, {}, b"")) as address:
        grade = run("openai/x", f"{address}/v1", lambda t: t.grader.grade(WORK), timeout=0.2)
        release.set()
    assert grade.verdict == "ungraded"
    assert "timed out" in grade.remark


def test_one_providers_key_never_goes_to_another(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    seen = []
    with serving(provider(Brain(), seen)) as address:
        run("anthropic/claude-sonnet-4-5", address, freshness)
    assert seen
    assert "secret" not in str(seen)


def test_a_name_that_means_no_model_says_what_to_give():
    with pytest.raises(ModelDownError, match="provider/model"):
        run("nonesuch", "", freshness)
