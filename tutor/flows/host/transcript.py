"""What a conversation's events and replies, as its journal has them, add up to."""

from dataclasses import dataclass, field
from typing import Literal

from tutor.flows.learn.open_floor import CHATS
from tutor.flows.study.quiz import LAST_CALL
from tutor.store.journal import Row

State = Literal["working", "asking", "over"]


@dataclass
class Transcript:
    events: list[Row] = field(default_factory=list)  # the first is `start`
    replies: list[Row] = field(default_factory=list)  # each with the `seq` of its ask; and signals

    @property
    def seq(self) -> int:
        return int(self.events[-1]["seq"]) if self.events else 0

    def last(self, kind: str) -> Row | None:
        return next((event for event in reversed(self.events) if event["event"] == kind), None)

    def after(self, seq: int) -> list[Row]:
        start = len(self.events)
        while start and self.events[start - 1]["seq"] > seq:
            start -= 1
        return self.events[start:]

    @property
    def over(self) -> bool:
        return any(event["event"] == "done" or event.get("fatal") for event in self.events[-1:])

    @property
    def stopped(self) -> bool:
        return any(row.get("signal") == "stop" for row in self.replies)

    @property
    def open_ask(self) -> Row | None:
        if self.over or not (ask := self.last("ask")):
            return None
        answered = any(row["seq"] == ask["seq"] and "text" in row for row in self.replies) or any(
            event["event"] == "reply" and "unused" not in event for event in self.after(ask["seq"])
        )
        return None if answered else ask

    @property
    def state(self) -> State:
        return "over" if self.over else "asking" if self.open_ask else "working"

    @property
    def undelivered(self) -> list[Row]:
        """Replies that were acknowledged, and that no flow has been given."""
        given = {event["to"] for event in self.events if event["event"] == "reply"}
        return [row for row in self.replies if "text" in row and row["seq"] not in given]

    @property
    def cut_off(self) -> bool:
        """Whether a stream has begun and not ended."""
        kinds = (e["event"] for e in reversed(self.events) if e["event"] in ("delta", "say", "ask"))
        return next(kinds, "") == "delta"

    @property
    def chat(self) -> str:
        """The prompt of the chat that it is in, if any: the files don't say where that stands."""
        for ask in (event for event in reversed(self.events) if event["event"] == "ask"):
            if ask["kind"] in ("answer", "confidence"):
                break
            if ask["text"] in CHATS:
                return str(ask["text"])
        return ""

    @property
    def wound_up(self) -> bool:
        """Whether only the goodbye is left, so that the files would begin another sitting."""
        ask, checklist = self.last("ask"), self.last("checklist")
        if checklist and checklist["seq"] > (ask["seq"] if ask else 0):
            return bool(checklist["steps"][-1]["state"] != "todo")
        return bool(ask and ask["text"].startswith(LAST_CALL))


def same_ask(old: Row, new: Row) -> bool:
    """A question keeps its id. Other asks get a new one in each run, so they go by their words."""
    if old["kind"] in ("answer", "confidence"):
        return bool(old["id"] == new["id"] and old["text"] == new["text"])
    return all(old.get(key) == new.get(key) for key in ("kind", "text", "choices", "units"))
