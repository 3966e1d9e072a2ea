"""The conversations that one worker runs or follows. Any worker can serve any request."""

import asyncio
import hashlib
import logging
import time
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from tutor.core.errors import TutorError
from tutor.core.events import Done, as_json
from tutor.core.formats.slugs import slug
from tutor.core.language.requests import Mode, Request
from tutor.flows.session.assembly import desk_for
from tutor.models.fair_queue import asker
from tutor.store import journal
from tutor.store.journal import Journal, Row
from tutor.flows.host.conversation import Followed
from tutor.web.refusals import Refusal
from tutor.flows.host.runner import Runner
from tutor.web.service import Person, Service

MOST_RUNNING = 8  # for one learner
FORGET_SECONDS = 60
STOPPED = "Stopped. Everything so far is kept."
_REQUEST = TypeAdapter(Request)
Key = tuple[str, str]  # a learner's name, and a conversation's id


def id_of(request: Request) -> str:
    """The same for every way of asking for the same thing."""
    mode = Mode.LEARN if request.mode is Mode.CONTINUE else request.mode
    named = mode in (Mode.LEARN, Mode.QUIZ, Mode.LEVEL) and request.topic.strip()
    subject = slug(request.topic) if named else request.topic or request.source
    digest = hashlib.sha256(repr((subject, str(request.activity), request.exam)).encode())
    return f"{mode}-{digest.hexdigest()[:12]}"


class Conversations:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._followed = WeakValueDictionary[Key, Followed]()  # while a runner or a stream has it
        self._recent: dict[Key, Followed] = {}  # and for a while after a request
        self._running: dict[Key, asyncio.Task[None]] = {}
        self.closing = False

    def _follow(self, person: Person, name: str) -> Followed:
        key = person.name, name
        followed = self._followed.get(key) or Followed(Journal(person.settings.workspace, name))
        self._followed[key] = self._recent[key] = followed
        followed.used = time.monotonic()
        followed.refresh()
        return followed

    def find(self, person: Person, name: str) -> Followed:
        if not (followed := self._follow(person, name)).transcript.events:
            raise Refusal(404, "There is no such conversation. Start it first.")
        return followed

    async def start(self, person: Person, request: Request) -> Followed:
        """Resume it, or begin it if it is new, over, or was left waiting on an earlier day."""
        followed, today = self._follow(person, id_of(request)), str(person.settings.today)
        transcript = followed.transcript

        def ended() -> bool:
            followed.refresh()
            return not transcript.events or transcript.over

        def outdated() -> bool:
            return ended() or (
                transcript.events[0].get("day") != today and not transcript.undelivered
            )

        for _ in range(100):
            if outdated() and followed.journal.take():
                try:
                    if outdated():  # still, now that nobody else can begin it
                        first = {"event": "start", "seq": transcript.seq + 1, "day": today}
                        followed.journal.begin(first | {"request": asdict(request)})
                finally:
                    followed.journal.release()
                await asyncio.to_thread(journal.prune, person.settings.workspace)
            if not ended():
                await self.rejoin(person, followed)
                return followed
            await asyncio.sleep(0.02)  # another worker is ending it, or beginning it
        raise Refusal(409, "Another worker is holding that conversation. Try again.")

    async def rejoin(self, person: Person, followed: Followed) -> None:
        """A learner is back. Their open question may have been answered elsewhere since."""
        ask = followed.transcript.open_ask
        on_disk = ask and ask["kind"] not in ("chat", "choice")
        overtaken = on_disk and await asyncio.to_thread(lambda: followed.journal.overtaken)
        if overtaken:
            await self._signal(followed, "overtaken")
            followed.journal.touch()
        self.attend(person, followed, anyway=bool(overtaken))

    def attend(self, person: Person, followed: Followed, *, anyway: bool = False) -> None:
        """Run it here if there is work to do and no worker is doing it."""
        key, transcript = (person.name, followed.journal.name), followed.transcript
        wanted = anyway or transcript.state == "working" or transcript.stopped
        if self.closing or not wanted or transcript.over or not followed.journal.take():
            return
        followed.refresh()
        self._make_room(person)
        self._running[key] = task = asyncio.create_task(self._run(person, followed))

        def release(_: object) -> None:
            del self._running[key]
            followed.journal.release()

        task.add_done_callback(release)

    def _make_room(self, person: Person) -> None:
        """Dropping one loses nothing: it is taken up again when it is next wanted."""
        own = [key for key in self._running if key[0] == person.name]
        own.sort(key=lambda key: not self._followed[key].transcript.open_ask)
        if len(own) >= MOST_RUNNING:
            self._running[own[0]].cancel()

    async def _run(self, person: Person, followed: Followed) -> None:
        transcript = followed.transcript
        asker.set(person.name)
        try:
            if not transcript.over:
                settings = self._service.person(person.name).settings
                # Another day's flow would drop the open question, and with it any reply to that.
                settings = replace(settings, today=date.fromisoformat(transcript.events[0]["day"]))
                request = _REQUEST.validate_python(transcript.events[0]["request"])
                team = self._service.team
                await Runner(followed, settings).run(request, lambda r: desk_for(settings, r, team))
        except asyncio.CancelledError:
            if transcript.stopped and not transcript.over and not transcript.undelivered:
                followed.append(as_json(Done(STOPPED), 0))
            raise
        except Exception as error:  # the journal itself has failed, as on a full disk
            logging.getLogger("tutor").error("A conversation failed: %r", error)
            with suppress(TutorError):
                text = "The conversation's journal has failed. Your answers are kept."
                followed.append({"event": "error", "text": text, "fatal": True})

    async def reply(self, person: Person, name: str, ask: str, text: str, key: str) -> bool:
        """Once this returns, the reply is on disk. False if it was there already."""
        followed = self.find(person, name)
        waiting = followed.transcript.open_ask
        reply: Row = {"seq": waiting["seq"] if waiting else 0, "ask": ask, "key": key, "text": text}

        def wanted(earlier: list[Row]) -> bool:
            replies = [row for row in earlier if "text" in row]
            mark = "key" if key else "text"
            if any((row["ask"], row[mark]) == (ask, reply[mark]) for row in replies):
                return False
            if not waiting or waiting["id"] != ask or reply["seq"] in (r["seq"] for r in replies):
                raise Refusal(409, "That question is not open any more. Your reply was not taken.")
            return True

        taken = await asyncio.to_thread(followed.journal.add_reply, reply, wanted)
        followed.refresh()
        self.attend(person, followed)
        return taken

    async def stop(self, person: Person, followed: Followed) -> None:
        if not followed.transcript.over:
            await self._signal(followed, "stop")
            self.attend(person, followed)

    async def _signal(self, followed: Followed, signal: str) -> None:
        row: Row = {"seq": followed.transcript.seq, "signal": signal}
        await asyncio.to_thread(followed.journal.add_reply, row)
        followed.refresh()

    async def settled(self, person: Person, followed: Followed, seconds: float) -> None:
        """Wait, at most that long, until it asks something or is over."""
        transcript, deadline = followed.transcript, time.monotonic() + seconds
        while transcript.state == "working" or (transcript.stopped and not transcript.over):
            if self.closing or (left := deadline - time.monotonic()) <= 0:
                return
            self.attend(person, followed)
            await followed.change(min(left, 1))

    async def watch(self, seconds: float) -> None:
        """Notice what other workers write, and forget what nobody is following."""
        with suppress(TutorError):  # a damaged roster, which each request reports
            await self._take_up_unheard()
        while True:
            await asyncio.sleep(seconds)
            forgotten = time.monotonic() - FORGET_SECONDS
            self._recent = {key: f for key, f in self._recent.items() if f.used > forgotten}
            for key, followed in list(self._followed.items()):
                task, transcript = self._running.get(key), followed.transcript
                if task or followed.waiters:
                    followed.refresh(events=not task)
                if (
                    task
                    and transcript.stopped
                    and not (transcript.undelivered or task.cancelling())
                ):
                    task.cancel()  # it is waiting for a model, or it would have stopped itself

    async def _take_up_unheard(self) -> None:
        """A reply that a dead worker acknowledged is applied even if its learner has left."""
        for name in self._service.names():
            with suppress(TutorError):
                person = self._service.person(name)
                for conversation in journal.unheard(person.settings.workspace):
                    self.attend(person, self.find(person, conversation))
            await asyncio.sleep(0)

    async def drop_all(self) -> None:
        if tasks := list(self._running.values()):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def close(self) -> None:
        """End the streams, which would otherwise hold up the server's exit."""
        self.closing = True
        for followed in self._followed.values():
            followed.wake()
