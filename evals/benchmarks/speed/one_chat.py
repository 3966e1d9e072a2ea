"""The baseline: the same sitting as one long chat that holds the rules, the log and the history.

It has the engine's prefix cache, with its rules read beforehand as the tutor's are. Each turn is
cued so that a small model keeps to the steps, and nobody waits while it writes the log.
It does nothing while the learner reads or types, so that time is counted and not slept.
"""

import time
from collections.abc import Iterator, Sequence

import httpx
import orjson

from evals.benchmarks.speed import engine
from evals.benchmarks.speed.clock import Clock
from evals.benchmarks.speed.engine import Tokens
from evals.quality.cases import OWN_DATA
from tutor.models.chat_api.route import Endpoint

TURNS = (  # whether an answer goes first, the cue, the most tokens
    (False, "Let's go on. Ask only the first warm-up question.", 80),
    (True, "Grade that, then ask only the second warm-up question.", 160),
    (True, "Grade that, then teach the lesson.", 480),
    (False, "No questions. Ask only the pass question.", 80),
    (True, "Grade that, then ask only the second check question.", 160),
    (True, "Grade that, then wrap up, without the log.", 200),
    (False, "Write only the lines of the log that change.", 200),
)


def _stream(http: httpx.Client, body: dict[str, object]) -> Iterator[str]:
    with http.stream("POST", "/v1/chat/completions", json=body | {"stream": True}) as response:
        response.raise_for_status()
        for line in response.iter_lines():
            if line.startswith("data: {") and (choices := orjson.loads(line[6:])["choices"]):
                yield choices[0]["delta"].get("content") or ""


def hold(
    endpoint: Endpoint, log: str, answers: Sequence[str], loading: float
) -> tuple[Clock, Tokens]:
    rules = endpoint.system_prefix + (OWN_DATA / "one-chat.md").read_text(encoding="utf-8")
    messages = [{"role": "system", "content": f"{rules}\n{log}"}]
    clock, given = Clock(), iter(answers)
    with engine.client(endpoint) as http:
        opening = [{"role": "system", "content": rules}, {"role": "user", "content": "?"}]
        list(_stream(http, {"messages": opening, "max_tokens": 1} | endpoint.extra_body))
        before = engine.tokens(endpoint)
        for number, (answered, cue, most) in enumerate(TURNS):
            answer = f"{next(given, answers[-1])} (sure)" if answered else ""
            saving = number == len(TURNS) - 1
            sent = loading if not number or saving else clock.replied(answer)
            messages.append({"role": "user", "content": f"{answer}\n{cue}".strip()})
            body = {"messages": messages, "max_tokens": most, "temperature": 0.2, "seed": 0}
            started, text = time.monotonic(), ""
            for piece in filter(None, _stream(http, body | endpoint.extra_body)):
                text += piece
                if not saving:
                    clock.shown(piece, sent + time.monotonic() - started, cue)
            messages.append({"role": "assistant", "content": text})
    return clock, Tokens(*(a - b for a, b in zip(engine.tokens(endpoint), before, strict=True)))
