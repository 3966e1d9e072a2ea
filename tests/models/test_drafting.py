"""A refused draft is told why, in one more turn of the same conversation."""

import asyncio
import json
from dataclasses import replace

import pytest

from tests.scripted_api import ScriptedApi, ScriptedRoute
from tutor.agents.planner import FreshnessReply
from tutor.core.errors import ModelDownError, ModelError
from tutor.models.chat_api.chat_model import ChatModel
from tutor.models.prompt import render

PROMPT = render("freshness", topic="knots")
STABLE, FAST = {"freshness": "stable"}, {"freshness": "fast-moving"}


@pytest.fixture
def api():
    return ScriptedApi()


def drafted(api, replies, **options):
    api.script["freshness"].extend(replies)
    model = ChatModel(ScriptedRoute(api))
    return asyncio.run(model.typed(PROMPT, FreshnessReply, tokens=9, **options)).freshness


def conversations(api):
    return [body["messages"] for _, body in api.requests]


def must_be_stable(draft):
    return None if draft.freshness == "stable" else "Knots don't change."


def test_a_fault_is_told_in_a_plain_turn_that_extends_the_conversation(api):
    assert drafted(api, [FAST, FAST, STABLE], fault=must_be_stable) == "stable"
    first, second, third = conversations(api)
    refusal = [
        {"role": "assistant", "content": json.dumps(FAST)},
        {"role": "user", "content": "Knots don't change. Please try again."},
    ]
    assert second == first + refusal
    assert third == second + refusal


def test_each_retry_is_a_little_warmer(api):
    drafted(api, [FAST, FAST, STABLE], fault=must_be_stable, temperature=0.1)
    assert [body["temperature"] for _, body in api.requests] == pytest.approx([0.1, 0.3, 0.5])


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ({"freshness": "ripe"}, "freshness: Input should be"),
        ("Stable, I think", "Invalid JSON"),
        ("", "The reply was empty"),
    ],
)
def test_a_draft_that_misses_the_schema_is_told_how(api, draft, reason):
    assert drafted(api, [draft, STABLE]) == "stable"
    first, second = conversations(api)
    assert second[:-2] == first
    assert [turn["role"] for turn in second[-2:]] == ["assistant", "user"]
    assert reason in second[-1]["content"]


def test_a_draft_that_meets_the_token_limit_is_redone_and_not_quoted_whole(api):
    whole = api.openai

    def at_the_limit(body):
        status, headers, content = whole(body)
        return status, headers, content.replace(b'"stop"', b'"length"')

    api.openai = at_the_limit
    assert drafted(api, ['{"freshness": "' + "very " * 900, STABLE]) == "stable"
    assert len(conversations(api)[1][-2]["content"]) == 2000


@pytest.mark.parametrize("attempts", [1, 5])
def test_it_gives_up_after_its_attempts(api, attempts):
    with pytest.raises(ModelError, match="no usable reply"):
        drafted(api, [FAST] * 9, fault=must_be_stable, attempts=attempts)
    assert len(api.requests) == attempts


def test_an_async_fault_may_call_the_same_model_though_it_has_one_slot(api):
    api.script["freshness"].extend([FAST, STABLE])
    api.script["review"].extend(["no", "yes"])
    model = ChatModel(ScriptedRoute(api, local=True))
    model.share(1)

    async def fault(draft):
        odds = await model.odds(replace(PROMPT, name="review"))
        return None if "yes" in odds else "Look again."

    call = model.typed(PROMPT, FreshnessReply, tokens=9, fault=fault)
    assert asyncio.run(asyncio.wait_for(call, 30)).freshness == "stable"
    assert [job for job, _ in api.requests] == ["freshness", "review"] * 2


def test_an_error_inside_a_fault_comes_out_as_it_is(api):
    async def fault(draft):
        raise ModelDownError("The second model is damaged.")

    with pytest.raises(ModelDownError, match="second model"):
        drafted(api, [STABLE], fault=fault)
