"""What the models make of an answer, as numbers for `weighing.py` to weigh."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from tutor.core.grading import Submission
from tutor.core.text import stems, words

LIMIT = 8.0  # log-odds beyond this say no more
PLAIN_REFERENCE_WORDS = 30


class Inference(NamedTuple):
    """Log-odds that a hypothesis follows from a premise, and that it contradicts it."""

    follows: float
    contradicts: float


@dataclass(frozen=True)
class Evidence:
    """All in log-odds. The points are the rubric's criteria, or a reference's sentences."""

    work: Submission
    right: float  # the language model on the whole answer
    wrong: float
    conveys: tuple[float, ...]  # the language model on each point
    entails: tuple[Inference, ...] = ()  # the entailment model, from the answer to each point
    supported: Inference | None = None  # and from the model answer to the answer

    def features(self) -> dict[str, float]:
        conveys = list(map(clipped, self.conveys))
        found = {
            "constant": 1.0,
            "right": clipped(self.right),
            "wrong": clipped(self.wrong),
            "least conveyed": min(conveys),
            "mean conveyed": fmean(conveys),
            "most conveyed": max(conveys),
            "shared words": self._shared_words(),
            "long reference": self._slack(),
        }
        if self.supported:
            follows = [clipped(inference.follows) for inference in self.entails]
            found |= {
                "least entailed": min(follows),
                "mean entailed": fmean(follows),
                "most entailed": max(follows),
                "contradicts": clipped(max(inference.contradicts for inference in self.entails)),
                "supported": clipped(self.supported.follows),
                "contradicted": clipped(self.supported.contradicts),
            }
        return found

    def _shared_words(self) -> float:
        secret = stems(self.work.model_answer) - stems(self.work.question.text)
        return len(secret & stems(self.work.answer)) / max(len(secret), 1)

    def _slack(self) -> float:
        """A long reference says more than a right answer needs to; a rubric doesn't."""
        length = 0 if self.work.question.rubric else len(words(self.work.reference))
        return math.log(min(max(length / PLAIN_REFERENCE_WORDS, 1), 4))


def clipped(odds: float) -> float:
    return max(-LIMIT, min(odds, LIMIT))
