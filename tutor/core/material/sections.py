"""Study material as sentences that know where they lie. Every citation is written from that."""

import math
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from tutor.core.exercise import Exercise
from tutor.core.language.text import stems
from tutor.core.passage import Passage


@dataclass(frozen=True)
class Section:
    """The lines under one heading, or a stretch of a text that has no headings."""

    first: int
    last: int
    file: str
    trail: tuple[str, ...]
    words: int
    askable: int  # how many of its lines a question could rest on
    worth: float

    @property
    def title(self) -> str:
        return self.trail[-1] if self.trail else PurePosixPath(self.file).stem

    @property
    def weight(self) -> float:
        """Its claim on questions, which grows slower than its length."""
        return self.worth * math.sqrt(self.askable)

    def holds(self, number: int) -> bool:
        return self.first <= number <= self.last


@dataclass(frozen=True)
class Idea:
    """A core idea that the source itself lists, and the files that it points to."""

    title: str
    text: str
    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spot:
    """A sentence to ask about, among its neighbours."""

    line: Passage
    around: tuple[Passage, ...]

    @property
    def passage(self) -> str:
        return " ".join(line.text for line in self.around)

    def ground(self, question: Exercise) -> Passage:
        """The sentence that holds most of the answer; among equals, the one that was meant."""
        secret = stems(question.model_answer) - stems(question.text)
        return max(
            self.around, key=lambda line: (len(secret & stems(line.text)), line == self.line)
        )


def is_stretch(heading: str) -> bool:
    """Whether it is no heading of the source's, but the label given to a part that has none."""
    return bool(re.fullmatch(r"part \d+|from [\d:]+", heading))
