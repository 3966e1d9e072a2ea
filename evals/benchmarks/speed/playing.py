"""A learner at the real program, over `--json`, who takes human time to read and to type."""

import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import psutil

from evals.benchmarks.speed.clock import Clock
from evals.benchmarks.speed.engine import Tokens

Event = dict[str, Any]


@dataclass
class Played:
    events: list[tuple[float, Event]] = field(default_factory=list)  # with the learner's replies
    clock: Clock = field(default_factory=Clock)
    peak_bytes: int = 0

    def times(self, name: str, kind: str = "") -> list[float]:
        return [at for at, e in self.events if e["event"] == name and kind in ("", e.get("kind"))]

    @property
    def tokens(self) -> Tokens:
        return next(Tokens(*e["counts"]) for _, e in self.events if e["event"] == "tokens")


def _watch_memory(process: psutil.Popen, played: Played) -> None:
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            played.peak_bytes = max(played.peak_bytes, sum(p.memory_info().rss for p in family))
        time.sleep(0.25)


def play(
    arguments: list[str], environment: dict[str, str], reply_to: Callable[[Event], str]
) -> Played:
    played, started = Played(), time.monotonic()
    process = psutil.Popen(
        [sys.executable, "-m", "evals.benchmarks.speed.metered", *arguments, "--json", "--no-web"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        cwd=Path(__file__).parents[3],
    )
    lines: queue.Queue[tuple[float, bytes] | None] = queue.Queue()

    def listen() -> None:
        for line in process.stdout:
            lines.put((time.monotonic() - started, line))
        lines.put(None)

    threading.Thread(target=listen, daemon=True).start()
    threading.Thread(target=_watch_memory, args=(process, played), daemon=True).start()
    streamed, doing = False, "the start"
    for at, line in iter(lines.get, None):
        played.events.append((at, event := orjson.loads(line)))
        name = event["event"]
        if name == "error":
            print(event["text"], file=sys.stderr)
        elif name == "progress":
            doing = event["text"]
        elif name == "graded":
            played.clock.shown(" ".join(c["text"] for c in event["criteria"]), at, doing)
        elif name in ("delta", "say", "ask"):
            glanced = event.get("kind") == "confidence" or (streamed and name == "say")
            played.clock.shown("" if glanced else event["text"], at, doing)
            streamed = name == "delta"
        if name == "ask":
            reply = reply_to(event)
            time.sleep(max(played.clock.replied(reply) - (time.monotonic() - started), 0))
            sent = {"event": "reply", "kind": event["kind"], "text": reply}
            played.events.append((time.monotonic() - started, sent))
            process.stdin.write(orjson.dumps(reply) + b"\n")
            process.stdin.flush()
    if process.wait():
        sys.exit("The sitting failed.")
    return played
