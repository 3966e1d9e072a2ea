"""What one conversation has asked of providers' models."""

from contextvars import ContextVar
from dataclasses import dataclass

from tutor.core.language.text import counted


@dataclass
class Usage:
    calls: int = 0
    read: int = 0
    written: int = 0
    dollars: float | None = 0  # None once a call's price is unknown

    def add(self, read: int, written: int, dollars: float | None) -> None:
        self.calls += 1
        self.read += read
        self.written += written
        if dollars is None or self.dollars is None:
            self.dollars = None
        else:
            self.dollars += dollars

    def __str__(self) -> str:
        calls = counted(self.calls, "model call")
        if not self.read:
            return f"{calls}; the provider counted no tokens."
        cost = f"about ${self.dollars:.3f} at list prices" if self.dollars else "no price is known"
        return f"{calls}: {self.read:,} tokens read, {self.written:,} written; {cost}."


# Where the calling task's requests are counted, if anywhere.
tally: ContextVar[Usage | None] = ContextVar("tally", default=None)
