"""The one conversation that an agent has open, as the results of its tool calls."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tutor.agents.team import Team
from tutor.core.errors import UsageError
from tutor.core.events import Delta, Progress
from tutor.core.formats.journal import Delivered, EventRow, Started, as_json
from tutor.core.language.requests import Request
from tutor.core.reply import read
from tutor.flows.host.conversation import Conversation
from tutor.flows.host.host import ConflictError, Host, Person
from tutor.flows.host.runner import tell_whoever_waits
from tutor.flows.session.assembly import team_for
from tutor.flows.session.port import MAX_REPLY
from tutor.store.settings import Settings

PATIENCE = 40  # seconds, since agents give up on a call after about a minute
_NEXT = {
    "asking": "Show the user these events, then pass their own words to `reply`.",
    "working": "The tutor is still working. Show any events, then call `wait`.",
    "over": "The conversation is over. Show the user these events.",
}
_SENT_BEFORE = (
    "That reply had been sent before, and counted once. If the user has themselves said the same "
    "thing again, pass it to `reply` without `ask_id`."
)


@dataclass
class _Hosted:
    """Its journal is private and short-lived: the page must not take over an agent's run."""

    folder: TemporaryDirectory[str]
    host: Host
    person: Person
    conversation: Conversation
    reported: int = 0  # the `seq` of the last event that the agent has been given


class Relay:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._team: Team | None = None
        self._hosted: _Hosted | None = None

    def person(self, name: str = "") -> Person:
        """The server's only learner."""
        return Person(name, self._settings())

    def team_of(self, person: Person) -> Team:
        """Its models are loaded once, for all conversations."""
        if self._team is None:
            self._team = team_for(person.settings, tell_whoever_waits)
        return self._team

    @property
    def open_ask_id(self) -> str:
        if self._hosted and (ask := self._hosted.conversation.transcript.open_ask):
            return ask.event.id
        return ""

    async def start(self, request: Request) -> dict[str, Any]:
        person = self.person()
        await self._drop()
        folder = TemporaryDirectory(prefix="tutor-mcp-")
        host = Host(self, Path(folder.name))
        self._hosted = _Hosted(folder, host, person, await host.start(person, request))
        return await self.report()

    async def reply(self, text: str, ask_id: str) -> dict[str, Any]:
        if len(text) > MAX_REPLY:
            raise UsageError(f"A reply can have {MAX_REPLY:,} characters. It was not passed on.")
        hosted = self._open()
        key = ""
        if not ask_id:  # then it is meant for whatever is open, and is never a repeat
            ask_id, key = self.open_ask_id, secrets.token_hex(8)
        elif ask_id == self.open_ask_id and not self._may_be_graded(text):
            key = secrets.token_hex(8)  # as a second `/hint` is
        try:
            taken = await hosted.host.reply(hosted.person, hosted.conversation, ask_id, text, key)
        except ConflictError:
            return {"accepted": False} | await self.report()

        report = {"accepted": taken} | await self.report()
        if not taken and ask_id == self.open_ask_id:
            report["next"] = f"{report['next']} {_SENT_BEFORE}"
        return report

    def _may_be_graded(self, text: str) -> bool:
        """Words that were taken for a question count as the answer when they come again."""
        ask = self._open().conversation.transcript.open_ask
        if ask is None or ask.event.kind != "answer":
            return False
        reply = read(text, "answer")
        return not (reply.slashed or reply.is_empty)

    async def report(self) -> dict[str, Any]:
        """The events since the last call, once there is an ask or an end, or patience runs out."""
        hosted = self._open()
        await hosted.host.settled(hosted.person, hosted.conversation, PATIENCE)
        transcript = hosted.conversation.transcript
        new = transcript.after(hosted.reported)
        hosted.reported = transcript.seq
        ask = transcript.open_ask
        return {
            "state": transcript.state,
            "events": [as_json(row) for row in _worth_showing(new)],
            "ask": as_json(ask) if ask else None,
            "next": _NEXT[transcript.state],
        }

    async def close(self) -> None:
        await self._drop()
        if self._team:
            await self._team.close()

    def _open(self) -> _Hosted:
        if self._hosted is None:
            raise UsageError(
                "No conversation is open. `start_conversation` resumes it at the same question."
            )
        return self._hosted

    async def _drop(self) -> None:
        hosted, self._hosted = self._hosted, None
        if hosted:
            hosted.host.close()
            await hosted.host.drop_all()
            hosted.folder.cleanup()


def _worth_showing(rows: list[EventRow]) -> list[EventRow]:
    """Without the agent's own calls, a stream's pieces (its `say` follows), or waits now over."""
    left_out = Started | Delivered | Delta | Progress
    shown = [row for row in rows if not isinstance(row.event, left_out)]
    if rows and isinstance(rows[-1].event, Progress):
        shown.append(rows[-1])
    return shown
