import asyncio
from pathlib import Path

import pytest

from tests.conftest import team_at
from tests.scripted import Brain, pieces
from tests.servers import provider, serving
from tutor.agents.team import Team
from tutor.models import back_ends
from tutor.models.prompt import Message, Prompt


def freshness(addresses, fallback=("", ""), times=1):
    quiet = {"tell": lambda _: None, "consent": None, "grader": "", "cache_dir": Path("cache")}
    api_base = ",".join(f"{address}/v1" for address in addresses)
    team = Team.named("hosted_vllm/big", api_base=api_base, timeout=20, fallback=fallback, **quiet)

    async def run():
        try:
            return {await team.planner.freshness("knots") for _ in range(times)}
        finally:
            await team.close()

    return asyncio.run(run())


def test_one_server_is_called_directly_by_its_models_name():
    seen = []
    with serving(provider(Brain(), seen)) as address:
        assert freshness([address]) == {"stable"}
    assert [body["model"] for _, _, body in seen] == ["big"]


def test_a_stream_is_joined_and_loses_nothing():
    brain, shown = Brain(), []
    brain.script["chat"].append(text := " ".join(f"wörd{number}" for number in range(300)))
    prompt = Prompt((Message("system", "Talk."), Message("user", "Hi")), name="chat")
    with serving(provider(brain)) as address:
        model = team_at("hosted_vllm/big", f"{address}/v1").model
        assert asyncio.run(model.write(prompt, tokens=10, on_text=shown.append)) == text
    assert 0 < len(shown) < len(pieces(text)) / 2


@pytest.mark.slow
def test_back_ends_share_the_calls_and_stand_in_for_each_other():
    one, two, spare = Brain(), Brain(), Brain()
    with serving(provider(one)) as a, serving(provider(two)) as b, serving(provider(spare)) as c:
        fallback = ("hosted_vllm/small", f"{c}/v1")
        assert freshness([a, b], fallback, 24) == {"stable"}
        assert one.requests
        assert two.requests
        assert not spare.requests
        one.down.add("*")
        assert freshness([a, b], fallback, 6) == {"stable"}
        assert not spare.requests
        two.down.add("*")
        assert freshness([a, b], fallback) == {"stable"}
        assert [body["model"] for _, body in spare.requests] == ["small"]


def test_a_new_back_end_is_one_file_and_one_line(tmp_path, monkeypatch):
    (tmp_path / "parrots.py").write_text(
        "def model_for(choice):\n    return 'a parrot' if choice.name == 'parrot' else None\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(back_ends, "BACK_ENDS", ("parrots", *back_ends.BACK_ENDS))
    assert back_ends.model_named("parrot", None, "", 5) == "a parrot"
    assert back_ends.model_named("openai/x", None, "", 5).name == "openai/x"
