"""What is done ahead, side by side or not at all, so that the learner waits and pays less."""

import asyncio

import pytest

from tests.conftest import KNOTS, WARMED_UP
from tests.pupil import work_ahead_is_done
from tests.scripted import Brain, ScriptedRoute
from tutor.agents.ahead import Ahead, Job
from tutor.core.errors import ModelError
from tutor.core.events import Say
from tutor.models.chat_api.chat_model import ChatModel
from tutor.models.chat_api.provider import ProviderRoute
from tutor.models.giving_way import WorkGate, gate
from tutor.models.prompt import render
from tutor.models.usage import Usage


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


def test_a_job_gives_way_and_repeats_only_the_call_that_it_was_in():
    calls, replied = [], asyncio.Event()

    async def call(name):
        calls.append(name)
        if name == "second":
            await replied.wait()
        return name

    async def two_calls():
        return [await gate.get().through(lambda n=n: call(n)) for n in ("first", "second")]

    async def urgent():
        await settled()
        replied.set()
        await settled()
        return await call("urgent")

    async def play():
        ahead, job = Ahead(), Job("slow", two_calls)
        ahead.prepare([job])
        await settled()
        await ahead.result(Job("other", urgent))
        return await ahead.result(job)

    assert asyncio.run(play()) == ["first", "second"]
    assert calls == ["first", "second", "urgent", "second"]


def test_a_gate_that_shuts_and_opens_at_once_cuts_nothing_off():
    calls, replied = [], asyncio.Event()

    async def call():
        calls.append(1)
        await replied.wait()

    async def play():
        own = WorkGate()
        work = asyncio.create_task(own.through(call))
        await settled()
        own.set(open_=False)
        own.set(open_=True)
        await settled()
        replied.set()
        await work

    asyncio.run(play())
    assert calls == [1]


def test_a_job_that_failed_ahead_is_run_again_when_it_is_needed():
    outcomes = iter([None, "written"])

    async def flaky():
        if not (outcome := next(outcomes)):
            raise ModelError("no")
        return outcome

    async def play():
        ahead, job = Ahead(), Job("key", flaky, then=lambda _: pytest.fail("it has no result"))
        ahead.prepare([job])
        await settled()
        return await ahead.result(job)

    assert asyncio.run(play()) == "written"


@pytest.mark.parametrize(
    ("local", "mark", "ahead"),
    [(True, "☐", 3), (False, "☐", 3), (False, "◐", 0)],
    ids=["local", "provider", "provider, but the warm-up may spare the lesson"],
)
def test_the_lesson_is_written_during_the_warm_up_if_free_or_certain(room, local, mark, ahead):
    room.write(KNOTS.replace("3. ☐", f"3. {mark}"))
    room.local, written = local, []

    async def slow(_):
        await work_ahead_is_done()
        written.append(len(room.brain.sent("lesson")))
        assert "lesson's concept" not in repr(room.pupil.events)
        return WARMED_UP[0]

    pupil = room.run(answer=[slow, WARMED_UP[1]])
    assert written == [ahead] and len(room.brain.sent("lesson")) == 3
    assert pupil.said.count("lesson's concept") == 1


def test_with_no_exercise_the_checks_next_question_is_written_during_the_first(room):
    async def slow(_):
        while begun := room.desk.ahead._first_unfinished():
            await begun.task
        room.brain.down = {"question"}
        return "diagonally, against surging (sure)"

    room.write(KNOTS)
    room.local = True
    pupil = room.run(answer=[*WARMED_UP, slow], to_the_end=True)
    assert "**Check 1**" in pupil.said
    assert "**Check 2 of 2**" in pupil.said


@pytest.mark.parametrize(("local", "most"), [(True, 1), (False, 4)], ids=["local", "provider"])
def test_independent_calls_run_side_by_side_at_a_provider(local, most):
    under_way, seen = set(), []

    async def call(number):
        under_way.add(number)
        await settled()
        seen.append(len(under_way))
        under_way.remove(number)
        return number

    calls = (lambda n=n: call(n) for n in range(6))
    assert asyncio.run(ChatModel(ScriptedRoute(Brain(), local)).each(calls)) == list(range(6))
    assert max(seen) == most


def test_a_sitting_ends_with_its_tokens_only_at_a_provider(room):
    room.write(KNOTS.replace("3. ☐", "3. ◐"))  # so that no call is under way when it ends
    last = room.run(answer=[WARMED_UP[0]]).all(Say)[-1].text
    calls = len(room.brain.requests)
    assert (
        last == f"*{calls} model calls: {calls} tokens read, {calls} written; no price is known.*"
    )
    room.local = True
    assert "tokens" not in room.run(answer=[WARMED_UP[1]]).said


def test_the_cost_comes_from_the_price_list():
    class Litellm:
        model_cost = {"large": {"input_cost_per_token": 3e-6, "output_cost_per_token": 15e-6}}  # noqa: RUF012

    route, usage = ProviderRoute("maker/large", "", 5), Usage()
    route._litellm = Litellm
    usage.add(10_000, 1000, route._price(10_000, 1000))
    assert str(usage).endswith("about $0.045 at list prices.")


def test_a_stream_that_stops_short_is_no_lesson():
    brain = Brain()
    route, whole = ScriptedRoute(brain), brain.openai

    def cut(body):
        status, headers, content = whole(body)
        return status, headers, b"\n\n".join(content.split(b"\n\n")[:2]) + b"\n\n"

    brain.openai = cut
    with pytest.raises(ModelError):
        asyncio.run(
            ChatModel(route).write(render("hint", question="?", language="English"), tokens=9)
        )
