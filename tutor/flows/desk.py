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

from tutor.agents.ahead import Ahead, Job
from tutor.agents.team import Team
from tutor.core.cards.wishes import stops_cards
from tutor.core.clock import moment
from tutor.core.errors import TutorError
from tutor.core.events import Ask, AskKind, Delta, Error, Progress, Say
from tutor.core.log.sources import Cited
from tutor.core.passages import inert
from tutor.core.phrases import Wish, to_save
from tutor.core.replies import pick
from tutor.core.text import as_written
from tutor.flows.cards import Cards
from tutor.flows.port import Learner, Stopped
from tutor.research.web import Web
from tutor.store.settings import STALE_DAYS
from tutor.store.workspace import Workspace

T = TypeVar("T")
_SLASHED = re.compile(r"\s*/[a-z]+\s*", re.I)
COMMANDS = {
    "hint": "a hint; a hinted answer earns no pass",
    "skip": "skip this question or step",
    "ask": "`/ask QUESTION` asks the tutor something, also while a question is open",
    "dispute": "`/dispute WHY` has your last missed answer graded again, blind",
    "overrule": "`/overrule right|partial|wrong` sets a grade yourself; the log says so",
    "withdraw": "strike out a faulty question",
    "strict": "blind grading for this topic from now on; `/strict off` ends it",
    "plan": "change the units that are still to come (after a lesson)",
    "later": "`/later [TEXT]` saves a topic for later, and goes on",
    "help": "this list",
    "quit": "stop; the next run picks up here",
}


def command(reply: str) -> tuple[str, str]:
    """A reply's command and argument; no command if it has none."""
    found = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", reply.strip(), re.I | re.S)
    name = found[1].casefold() if found else ""
    name = "quit" if name in ("exit", "q", "stop", "bye") else name
    return (name, found[2] or "") if found and name in COMMANDS else ("", "")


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
    subject: str = ""  # what the conversation is about
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=4))  # what was said in it
    bookmark: Callable[["Desk", str, Ask], Awaitable[str]] | None = None

    @property
    def now(self) -> datetime:
        return moment(self.clock(), self.today)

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
            if self.bookmark and (text_to_save := _to_save(reply, kind)) is not None:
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


def _to_save(reply: str, kind: AskKind) -> str | None:
    """ "Save the result for later" may well be an answer; "save this for later" is not."""
    name, argument = command(reply)
    if name == "later":
        return argument
    text = to_save(reply)
    return (
        text
        if kind != "answer" or re.match(r"\W*(\w+ ){1,3}this for later\b", reply, re.I)
        else None
    )


def chosen(reply: str, choices: Sequence[str]) -> int | None:
    if not reply.strip():
        return 0
    if command(reply)[0] == "skip":
        return pick("no", choices) or 0
    if Wish.GO_ON.said(reply):
        reply = "yes" if any(choice.startswith("Yes") for choice in choices) else "1"
    return pick("no" if Wish.NO_MORE.said(reply) else reply, choices)
