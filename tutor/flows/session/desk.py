"""What every conversation has to hand: the learner, the workspace, the date and the agents."""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, TypeVar

from tutor.actions.cards import Cards
from tutor.agents.ahead import Ahead, Job
from tutor.agents.team import Team
from tutor.core.clock import moment
from tutor.core.commands import COMMANDS, chosen, command, for_later
from tutor.core.errors import TutorError
from tutor.core.events import Ask, AskKind, Delta, Error, Progress, Say
from tutor.core.formats.log.sources import Cited
from tutor.core.language.requests import Wish
from tutor.core.language.text import as_written
from tutor.core.language.wishes import stops_cards
from tutor.core.passage import inert
from tutor.core.schedule.ladder import ROLLOVER_HOUR
from tutor.flows.session.port import Learner, Stopped
from tutor.sources.web.gather import Web
from tutor.store.settings import STALE_DAYS
from tutor.store.workspace import Workspace

T = TypeVar("T")
_SLASHED = re.compile(r"\s*/[a-z]+\s*", re.I)


@dataclass
class Desk:
    learner: Learner
    workspace: Workspace
    today: date
    team: Team
    strict: bool = False
    web: Web | None = None
    stale_days: int = STALE_DAYS
    offline: bool = False
    unverified: bool = False  # whether the learner has been told that the web is out of reach
    new_id: Callable[[], str] = lambda: secrets.token_hex(4)
    ahead: Ahead = field(default_factory=Ahead)
    cards: Cards | None = None
    clock: Callable[[], datetime] = datetime.now
    rollover_hour: int = ROLLOVER_HOUR
    subject: str = ""  # what the conversation is about
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=4))  # what was said in it
    bookmark: Callable[["Desk", str, Ask], Awaitable[str]] | None = None

    @property
    def now(self) -> datetime:
        return moment(self.clock(), self.today, self.rollover_hour)

    def say(self, text: str) -> None:
        self.learner.tell(Say(text))
        if not text.startswith("*") or len(text) > 100:  # not a mere heading or aside
            self.recent.append(text)

    def trusts(self, source: Cited) -> bool:
        return source.is_fresh(self.today, self.stale_days)

    def stream(self) -> Callable[[str], None]:
        """A callback for text as it grows. The caller ends the stream by saying the whole."""
        sent = ""

        def show(text: str) -> None:
            nonlocal sent
            if text.startswith(sent) and text != sent:
                self.learner.tell(Delta(text[len(sent) :]))
                sent = text

        return show

    async def ask(
        self, kind: AskKind, text: str, choices: Sequence[str] = (), ask_id: str = ""
    ) -> str:
        """The learner's reply. `/help`, `/later` and `/quit` work at every question."""
        ask = Ask(ask_id or self.new_id(), kind, as_written(text), tuple(choices))
        unknown = ""
        while True:
            reply = (await self.learner.ask(ask)).encode(errors="replace").decode()
            name, _ = command(reply)
            if name == "quit" or (kind in ("chat", "choice", "syllabus") and Wish.QUIT.said(reply)):
                raise Stopped
            if self.bookmark and (text_to_save := for_later(reply, kind)) is not None:
                await self._save_for_later(text_to_save, ask)
            elif self.cards and kind != "answer" and stops_cards(reply):
                self.say(self.cards.opt_out())
            elif name == "help":
                self.say("\n".join(f"- `/{name}`: {does}" for name, does in COMMANDS.items()))
            elif not name and kind != "syllabus" and reply != unknown and _SLASHED.fullmatch(reply):
                unknown = reply  # a typo, or an answer such as /etc
                self.say("That is no command; `/help` lists them. If you meant it, send it again.")
            else:
                if kind == "chat" and len(reply.split()) > 2:
                    self.recent.append(reply)
                return reply

    async def _save_for_later(self, text: str, during: Ask) -> None:
        bookmark, self.bookmark = self.bookmark, None
        assert bookmark
        try:
            self.learner.tell(Say(inert(await bookmark(self, text, during))))
        except TutorError as error:
            self.learner.tell(Error(str(error)))
        finally:
            self.bookmark = bookmark

    async def choose(self, text: str, choices: Sequence[str], *, default: int = 0) -> int:
        """The index chosen; an empty reply takes the default."""
        while True:
            reply = await self.ask("choice", text, choices)
            if not reply.strip():
                return default
            if (index := chosen(reply, choices)) is not None:
                return index
            self.say(f"Reply with a number from 1 to {len(choices)}.")

    @asynccontextmanager
    async def loading(self) -> AsyncIterator[None]:
        """The models load while the first questions, which need none, are asked."""

        async def load() -> None:
            with suppress(TutorError):  # reported when the model is first needed
                await self.team.load()

        task = asyncio.create_task(load())
        try:
            yield
        finally:
            task.cancel()

    @asynccontextmanager
    async def tallied(self) -> AsyncIterator[None]:
        """Ends with the tokens and the cost, if a provider's model was used."""
        with self.team.counting() as usage:
            stopped = None
            try:
                yield
            except Stopped as error:
                stopped = error
        if usage.calls:
            self.say(f"*{usage}*")
        if stopped:
            raise stopped

    def meanwhile(self, *jobs: Job[Any]) -> None:
        if self.team.works_ahead:
            self.ahead.prepare(jobs)

    async def wait(self, doing: str, work: Job[T] | Callable[[], Awaitable[T]]) -> T:
        """Model work that the learner is waiting for, perhaps already done ahead."""
        self.learner.tell(Progress(doing))
        return await self.ahead.result(work if isinstance(work, Job) else Job(object(), work))
