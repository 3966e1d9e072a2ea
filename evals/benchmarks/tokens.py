"""The tokens of sitting 5, and of sitting 50.

Run as `python -m evals.benchmarks.tokens TOKENIZER.json`.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from evals.benchmarks import classroom, grown
from tutor.agents.team import Team
from tutor.core.events import Ask
from tutor.core.language.requests import Mode, Request
from tutor.flows.session import start
from tutor.flows.session.desk import Desk
from tutor.models.chat_api.chat_model import ChatModel
from tutor.store.workspace import Workspace

ANSWER = "I would say that it starts with alpha or gamma, and that it ends on beta or delta"
TURN_TOKENS = 5  # what a chat template puts around each message


def _reply(ask: Ask) -> str:
    return f"{ANSWER} (sure)" if ask.kind == "answer" else ""


def count(tokenizer: Tokenizer, log: str) -> None:
    brain = classroom.brain()
    calls, read, written, reply_to = Counter[str](), Counter[str](), Counter[str](), brain.reply
    longest = 0

    def counting(body: dict[str, Any]) -> str:
        nonlocal longest
        text, job = str(reply_to(body)), brain.requests[-1][0]
        size = sum(len(tokenizer.encode(m["content"])) + TURN_TOKENS for m in body["messages"])
        calls[job] += 1
        read[job] += size
        written[job] += len(tokenizer.encode(text))
        longest = max(longest, size)
        return text

    brain.reply = counting
    model = ChatModel(classroom.scripted.ScriptedRoute(brain))
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        workspace.logs.mkdir(parents=True)
        (workspace.logs / "knots.md").write_text(log, encoding="utf-8")
        pupil = classroom.scripted.Pupil([_reply] * 20)
        desk = Desk(pupil, workspace, grown.TODAY, Team(model, model))
        asyncio.run(start.converse(desk, lambda d: start.serve(d, Request(Mode.LEARN, "knots"))))
    for job in calls:
        print(f"{job:20} {calls[job]:3} calls {read[job]:7,} read {written[job]:6,} written")
    print(f"{'all':20} {calls.total():3} calls {read.total():7,} read {written.total():6,} written")
    print(f"{len(pupil.verdicts)} answers graded; the longest prompt has {longest:,} tokens")


if __name__ == "__main__":
    for sitting in (5, 50):
        print(f"Sitting {sitting}")
        count(Tokenizer.from_file(sys.argv[1]), grown.log(sitting - 1))
