"""The one conversation that a host has open, reported a call at a time."""

from typing import Any

from tutor.agents.team import Team
from tutor.core.errors import UsageError
from tutor.core.events import Event
from tutor.core.language.requests import Request
from tutor.flows.session import start
from tutor.flows.session.assembly import desk_for, team_for
from tutor.flows.session.host import Relay
from tutor.flows.session.port import MAX_REPLY
from tutor.store.settings import Settings

PATIENCE = 40  # seconds, since hosts give up on a call after about a minute
_NEXT = {
    "asking": "Show the user these events, then pass their own words to `reply`.",
    "working": "The tutor is still working. Show any events, then call `wait`.",
    "over": "The conversation is over. Show the user these events.",
}


class Conversations:
    def __init__(self) -> None:
        self._relay: Relay | None = None
        self._team: Team | None = None
        self._reported = 0

    @property
    def open_ask(self) -> str:
        return self._relay.asking.id if self._relay and self._relay.asking else ""

    def _tell(self, event: Event) -> None:
        if self._relay:
            self._relay.tell(event)

    def team(self, settings: Settings) -> Team:
        """Its models are loaded once, for all conversations."""
        self._team = self._team or team_for(settings, self._tell)
        return self._team

    async def start(self, settings: Settings, request: Request) -> dict[str, Any]:
        if self._relay:
            await self._relay.stop()
        self._relay, self._reported = Relay(), 0
        desk = desk_for(settings, self._relay, self.team(settings))
        self._relay.begin(desk, lambda desk: start.serve(desk, request))
        return await self.report()

    async def reply(self, text: str, ask_id: str) -> dict[str, Any]:
        if len(text) > MAX_REPLY:
            raise UsageError(f"A reply can have {MAX_REPLY:,} characters. It was not passed on.")
        taken = self._open().reply(text, ask_id)
        return {"accepted": taken} | await self.report()

    async def report(self) -> dict[str, Any]:
        """The events since the last call. A stream's pieces are left out: its `say` follows."""
        relay = self._open()
        await relay.settled(PATIENCE)
        new, self._reported = relay.events[self._reported :], len(relay.events)
        waits = [event for event in new[-1:] if event["event"] == "progress"]
        events = [event for event in new if event["event"] not in ("delta", "progress")] + waits
        state = "over" if relay.over else "asking" if relay.asking else "working"
        asks = (event for event in reversed(relay.events) if event["event"] == "ask")
        ask = next(asks) if relay.asking else None
        return {"state": state, "events": events, "ask": ask, "next": _NEXT[state]}

    def _open(self) -> Relay:
        if self._relay is None:
            raise UsageError(
                "No conversation is open. `start_conversation` resumes it at the same question."
            )
        return self._relay

    async def close(self) -> None:
        if self._relay:
            await self._relay.stop()
        if self._team:
            await self._team.close()
