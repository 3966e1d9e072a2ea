"""`python -m evals.benchmarks.load`: a class in sittings at once, with a worker killed half-way.

Everything runs on loopback. A turn's overhead is the time from sending a reply to receiving the
next ask, less the time for which the scripted model was working for that learner.
"""

import argparse
import asyncio
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import psutil

from evals.benchmarks import classroom
from tutor.store.learners import Roster
from tutor.store.workspace import Workspace

CALL_SECONDS, PIECE_SECONDS = 0.3, 0.02  # the model's wait before a reply, and within a stream
ANSWERS_EACH = 4
TARGET_MS, TARGET_MB = 100, 500


class PacedModel:
    """It takes its time only where a prompt shows whose it is, so that no wait goes uncounted."""

    def __init__(self) -> None:
        self._brain = classroom.brain()
        self.busy: dict[str, list[tuple[float, float]]] = defaultdict(list)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = re.findall(rb"(?i)content-length: (\d+)", head)[0]
                job = re.findall(rb"(?i)x-tutor-job: (\w+)", head)[0].decode()
                await self._answer(job, await reader.readexactly(int(length)), writer)
        writer.close()

    async def _answer(self, job: str, body: bytes, writer: asyncio.StreamWriter) -> None:
        began, whose = time.monotonic(), re.search(rb"pupil\d+", body)
        spans = self.busy[whose[0].decode()] if whose else []
        _, headers, content = self._brain.openai(json.loads(body) | {"job": job})
        self._brain.requests.clear()
        await asyncio.sleep(CALL_SECONDS if whose else 0)
        head = f"HTTP/1.1 200 OK\r\ncontent-type: {headers['content-type']}\r\n"
        pieces = re.findall(rb"(?s).+?(?:\n\n|\Z)", content)
        pieces[0] = f"{head}content-length: {len(content)}\r\n\r\n".encode() + pieces[0]
        for number, piece in enumerate(pieces):
            await asyncio.sleep(PIECE_SECONDS if whose and number else 0)
            spans.append((began, began := time.monotonic()))
            writer.write(piece)
            await writer.drain()

    def seconds(self, name: str, start: float, end: float) -> float:
        total, reached = 0.0, start
        for began, ended in sorted(self.busy[name]):
            total += max(min(ended, end) - max(began, reached), 0)
            reached = max(reached, ended)
        return total


@dataclass
class Trial:
    server: psutil.Process
    model: PacedModel
    size: int
    think: float
    overheads: list[float] = field(default_factory=list)
    acknowledged: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    at_once: int = 0
    most_at_once: int = 0
    peak_bytes: int = 0
    killed: int = 0

    def workers(self) -> list[psutil.Process]:
        return [p for p in self.server.children() if "spawn_main" in " ".join(p.cmdline())]

    def answered(self, name: str, answer: str) -> None:
        self.acknowledged[name].append(answer)
        if sum(map(len, self.acknowledged.values())) == self.size * ANSWERS_EACH // 2:
            busiest = max(self.workers(), key=lambda process: len(process.open_files()))
            self.killed = busiest.pid
            busiest.kill()

    async def weigh(self) -> None:
        while True:
            with suppress(psutil.Error):
                everyone = [self.server, *self.server.children()]
                self.peak_bytes = max(self.peak_bytes, sum(p.memory_info().rss for p in everyone))
            await asyncio.sleep(0.5)


async def _post(http: httpx.AsyncClient, path: str, body: dict[str, str]) -> Any:
    """Sent again until it is answered, as the page does."""
    while True:
        with suppress(httpx.TransportError):
            return (await http.post(path, json=body)).raise_for_status().json()
        await asyncio.sleep(0.1)


async def _follow(http: httpx.AsyncClient, path: str, seen: asyncio.Queue[Any]) -> None:
    seq = 0
    while True:
        with suppress(httpx.TransportError):
            headers = {"last-event-id": str(seq)}
            async with http.stream("GET", f"{path}/events?html=true", headers=headers) as stream:
                async for line in stream.aiter_lines():
                    if line.startswith("data: "):
                        seq = (event := json.loads(line[6:]))["seq"]
                        if event["event"] in ("ask", "done", "error"):
                            seen.put_nowait((event, time.monotonic()))
        await asyncio.sleep(0.5)


async def _sit(trial: Trial, url: str, name: str, token: str) -> None:
    chance, seen = random.Random(name), asyncio.Queue[Any]()
    await asyncio.sleep(chance.uniform(0, trial.think))
    headers = {"authorization": f"Bearer {token}"}
    async with httpx.AsyncClient(base_url=url, headers=headers, timeout=60, verify=False) as http:
        sent = time.monotonic()
        path = "/v1/conversations"
        path += "/" + (await _post(http, path, {"topic": "knots"}))["id"]
        following = asyncio.create_task(_follow(http, path, seen))
        trial.at_once += 1
        trial.most_at_once = max(trial.most_at_once, trial.at_once)
        for turn in range(30):
            event, at = await asyncio.wait_for(seen.get(), 300)
            trial.overheads.append(max(at - sent - trial.model.seconds(name, sent, at), 0))
            if event["event"] != "ask":
                trial.errors += [f"{name}: {event['text']}"] * (event["event"] == "error")
                break
            await asyncio.sleep(chance.uniform(0.5, 1.5) * trial.think)
            answer = f"{classroom.answer_to(event['text'])}, says {name} in turn {turn}"
            text, sent = f"{answer} (sure)" if event["kind"] == "answer" else "", time.monotonic()
            await _post(
                http, f"{path}/replies", {"ask": event["id"], "text": text, "key": f"{turn}"}
            )
            if text:
                trial.answered(name, answer)
        trial.at_once -= 1
        following.cancel()


async def run(folder: Path, size: int, workers: int, think: float) -> bool:
    roster, model = Roster(folder), PacedModel()
    tokens = {name: roster.add(name) for name in (f"pupil{number}" for number in range(size))}
    for name in tokens:
        (logs := Workspace(folder / name).logs).mkdir(parents=True)
        (logs / "knots.md").write_text(classroom.log(f"climbing with {name}"), encoding="utf-8")
    listener = await asyncio.start_server(model.serve, "127.0.0.1", 0, backlog=1024)
    command = [sys.executable, "-m", "tutor", "serve", "--port", "0", "--json", "--no-web"]
    command += ["--learners", str(folder), "--workers", str(workers), "--today", "2026-03-10"]
    command += ["--model", "hosted_vllm/scripted", "--api-base"]
    command += [f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/v1"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TUTOR_")}
    environment |= {"XDG_CONFIG_HOME": str(folder / ".config"), "TUTOR_MODEL_SLOTS": str(size)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            assert process.stdout
            url = json.loads(process.stdout.readline())["url"]
            trial = Trial(psutil.Process(process.pid), model, size, think)
            async with httpx.AsyncClient(timeout=120, verify=False) as http:
                await http.get(f"{url}healthz")
            await asyncio.sleep(3)  # for the slowest worker
            weighing = asyncio.create_task(trial.weigh())
            await asyncio.gather(*(_sit(trial, url, *pair) for pair in tokens.items()))
            weighing.cancel()
        finally:
            process.terminate()
            listener.close()
    return _report(trial, folder)


def _report(trial: Trial, folder: Path) -> bool:
    given = Counter(answer for answers in trial.acknowledged.values() for answer in answers)
    topics = [Workspace(folder / name).topic("knots") for name in trial.acknowledged]
    recorded = Counter(str(record.turn.answer) for topic in topics for record in topic.records())
    lost, doubled = (given - Counter(set(recorded))).total(), (recorded - given).total()
    rows = (topic.read().session(3) for topic in topics)
    sound = sum(bool(row and (row.warm_up, row.check) == ("2/2", "2/2")) for row in rows)
    times = sorted(1000 * seconds for seconds in trial.overheads)
    p95, megabytes = times[int(0.95 * len(times))], trial.peak_bytes / 10**6
    print(f"learners: {trial.size}, at most {trial.most_at_once} at once; killed: {trial.killed}")
    print(f"answers: {given.total()} acknowledged, {lost} lost, {doubled} recorded twice")
    print(f"logs that score every answer once: {sound} of {trial.size}", *trial.errors, sep="\n")
    print(
        f"overhead in {len(times)} turns: median {times[len(times) // 2]:.0f} ms, "
        f"p95 {p95:.0f} ms (target {TARGET_MS}), worst {times[-1]:.0f} ms"
    )
    print(f"peak memory of all the server's processes: {megabytes:.0f} MB (target {TARGET_MB})")
    kept = not (lost or doubled or trial.errors) and sound == trial.size and trial.killed
    return bool(kept) and p95 < TARGET_MS and megabytes < TARGET_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2, choices=range(2, 65), metavar="N")
    parser.add_argument("--think", type=float, default=30, help="mean seconds before each reply")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = asyncio.run(run(Path(folder), given.learners, given.workers, given.think))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
