"""The learner's port, over a journal. The worker that holds the journal's lock runs the flow.

A runner may be the second to hold a conversation. Its flow starts again from the learner's files,
so what that repeats is left out, and a reply that its forerunner left is given to the same ask.
"""

import asyncio
import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace

from tutor.core.events import Ask, Delta, Done, Event, Say, as_json
from tutor.core.language.requests import Request
from tutor.flows.session import start
from tutor.flows.session.desk import Desk
from tutor.flows.session.host import failure_of
from tutor.flows.session.port import Learner, Stopped
from tutor.store.journal import Row
from tutor.store.settings import Settings
from tutor.flows.host.conversation import Followed
from tutor.web.paths import relative
from tutor.flows.host.transcript import same_ask

IDLE_SECONDS = 3600
DELTA_SECONDS = 0.08  # a stream's pieces are joined for this long, since each costs a write

current: ContextVar[Learner | None] = ContextVar("current", default=None)


class _Idle(BaseException):
    """Nobody has replied for long. Like a cancellation, it passes through the flow unseen."""


class _Overtaken(BaseException):
    """The learner's files have moved on, in a terminal or an editor."""


class Runner:
    def __init__(self, followed: Followed, settings: Settings) -> None:
        self._followed, self._transcript, self._settings = followed, followed.transcript, settings
        self._resuming = False
        self._owed: list[tuple[Row, Row]] = []  # asks from before, each with its reply
        self._units: list[str] = []  # of the plan that was last listed
        self._piece = ""
        self._flushing: asyncio.TimerHandle | None = None

    async def run(self, request: Request, desk: Callable[[Learner], Desk]) -> None:
        current.set(self)
        try:
            while not await self._held(request, desk(self)):
                self._followed.journal.touch()
        except _Idle:
            pass
        finally:
            if self._flushing:
                self._flushing.cancel()

    async def _held(self, request: Request, desk: Desk) -> bool:
        """False if it has to be begun again."""
        self._take_stock()
        if self._transcript.cut_off:
            self._write(as_json(Say("*That was cut off, so here it is from the start.*"), 0))
        if self._transcript.wound_up:
            self.tell(Done("That is all for this sitting. Everything is saved."))
            return True
        request = replace(request, chat=self._transcript.chat)
        try:
            failure = await failure_of(desk, lambda desk: start.serve(desk, request))
        except _Overtaken:
            return False
        if failure:
            self._give_up(lambda _: True)
            self._write(relative(as_json(failure, 0), self._settings) | {"fatal": True})
        return True

    def _take_stock(self) -> None:
        """The last reply counts as owed even if it was delivered: it may not have been stored."""
        transcript = self._transcript
        self._resuming = len(transcript.events) > 1
        asks = {event["seq"]: event for event in transcript.events if event["event"] == "ask"}
        last, waiting = max(asks, default=0), transcript.undelivered
        self._owed = [
            (asks[row["seq"]], row)
            for row in transcript.replies
            if "text" in row and row["seq"] in asks and (row["seq"] == last or row in waiting)
        ]

    def tell(self, event: Event) -> None:
        if isinstance(event, Delta):
            self._piece += event.text
            loop = asyncio.get_running_loop()
            self._flushing = self._flushing or loop.call_later(DELTA_SECONDS, self._flush)
            return
        row = relative(as_json(event, 0), self._settings)
        if isinstance(event, Done):
            self._give_up(lambda _: True)
        if isinstance(event, Say):
            if event.text.startswith("1. "):
                self._units = re.findall(r"(?m)^\d+\. (.*)", event.text)
            if self._resuming and not self._piece and self._just_said(row["text"]):
                return
        self._write(row)

    def _just_said(self, text: str) -> bool:
        said = [event["text"] for event in self._transcript.events if event["event"] == "say"]
        return text in said[-3:]

    def _flush(self) -> None:
        if self._flushing:
            self._flushing.cancel()
        piece, self._piece, self._flushing = self._piece, "", None
        if piece:
            self._followed.append(as_json(Delta(piece), 0))

    def _write(self, row: Row) -> Row:
        self._flush()
        return self._followed.append(row)

    async def ask(self, ask: Ask) -> str:
        row = relative(as_json(ask, 0), self._settings)
        if ask.kind == "syllabus":
            row["units"] = self._units
        self._followed.refresh()
        if self._resuming:
            self._take_stock()  # a reply may have come while the flow found its place
        resuming, self._resuming = self._resuming, False
        if owed := next((pair for pair in self._owed if same_ask(pair[0], row)), None):
            self._owed.remove(owed)
            return self._delivered(owed[1])
        self._give_up(lambda old: old["kind"] not in ("answer", "confidence"))
        waiting = self._transcript.open_ask
        if resuming and waiting and same_ask(waiting, row):
            if all(event["event"] != "say" for event in self._transcript.after(waiting["seq"])):
                return await self._reply_to(waiting)
            row["id"] = waiting["id"]
        return await self._reply_to(self._write(row))

    async def _reply_to(self, ask: Row) -> str:
        transcript, deadline = self._transcript, time.monotonic() + IDLE_SECONDS
        known = len(transcript.replies)
        while True:
            if reply := next((r for r in transcript.undelivered if r["ask"] == ask["id"]), None):
                return self._delivered(reply)
            if transcript.stopped:
                raise Stopped
            if any(row.get("signal") == "overtaken" for row in transcript.replies[known:]):
                raise _Overtaken
            if (left := deadline - time.monotonic()) <= 0:
                raise _Idle
            await self._followed.change(left)

    def _delivered(self, reply: Row, **more: bool) -> str:
        if reply in self._transcript.undelivered or more:
            fields = {key: reply[key] for key in ("ask", "key", "text")}
            self._write({"event": "reply", "to": reply["seq"], **fields, **more})
        return str(reply["text"])

    def _give_up(self, on: Callable[[Row], bool]) -> None:
        """Show the learner a reply whose ask is not coming back, so that it isn't lost unseen."""
        for ask, reply in [pair for pair in self._owed if on(pair[0])]:
            self._owed.remove((ask, reply))
            since = {event["event"] for event in self._transcript.after(ask["seq"])}
            unanswered = ask["kind"] == "chat" and reply["text"].strip() and "say" not in since
            if unanswered or reply in self._transcript.undelivered:
                if ask["kind"] == "syllabus":
                    self._write(
                        as_json(Say("The plan is not saved yet: `/plan` has your changes."), 0)
                    )
                self._delivered(reply, unused=True)
