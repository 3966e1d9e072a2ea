"""A learner's time. They wait only while they have nothing left to read and nothing to answer."""

from collections import Counter
from dataclasses import dataclass, field

READ_WORDS, TYPED_WORDS = 4.0, 2 / 3  # a second: 240 and 40 a minute
THINK_SECONDS, KEY_SECONDS = 5.0, 1.0
WORD = 5.7  # characters, with the space


@dataclass
class Clock:
    free_at: float = 0
    waits: Counter[str] = field(default_factory=Counter)  # milliseconds, by what came next

    def shown(self, text: str, at: float, what: str) -> None:
        self.waits[what] += round(max(at - self.free_at, 0) * 1000)
        self.free_at = max(at, self.free_at) + len(text) / WORD / READ_WORDS

    def replied(self, reply: str) -> float:
        """When the reply is sent. A choice is one key."""
        typed = len(reply) / WORD / TYPED_WORDS
        self.free_at += THINK_SECONDS + typed if len(reply) > 1 else KEY_SECONDS
        return self.free_at

    @property
    def waited(self) -> float:
        return self.waits.total() / 1000
