"""What the models make of an answer, as numbers for `weighing.py` to weigh."""

import math
from dataclasses import dataclass
from statistics import fmean

from tutor.core.grading import Submission
from tutor.core.language.words import stems, words
from tutor.models.entailment import Inference

LIMIT = 8.0  # log-odds beyond this say no more
PLAIN_REFERENCE_WORDS = 30  # a reference up to this long is taken to hold no asides
MOST_SLACK = 4  # times that length, past which a longer reference excuses no more


@dataclass(frozen=True)
class Evidence:
    """All in log-odds. The points are the rubric's criteria, or a reference's sentences."""

    work: Submission
    right: float  # the language model on the whole answer
    wrong: float
    conveys: tuple[float, ...] = ()  # the language model on each point
    entails: tuple[Inference, ...] = ()  # the entailment model, from the answer to each point

    def features(self) -> dict[str, float]:
        """The numbers that the weights multiply, by the names that `weights.py` uses."""
        points = self._points()
        return {
            "constant": 1.0,
            "rubric": float(bool(self.work.question.rubric)),
            "long reference": self._slack(),
            "right": clipped(self.right),
            "wrong": clipped(self.wrong),
            "weakest point": min(points),
            "mean point": fmean(points),
            "strongest point": max(points),
            "shared words": self._shared_words(),
        }

    def _points(self) -> list[float]:
        """On each point the entailment model speaks if it can, and else the language model."""
        if self.entails:
            return [clipped(inference.follows) for inference in self.entails]
        return [clipped(odds) for odds in self.conveys]

    def _shared_words(self) -> float:
        """The share of the key's words that the answer has, but for those in the question."""
        secret = stems(self.work.model_answer) - stems(self.work.question.text)
        if not secret:
            return 0.0
        return len(secret & stems(self.work.answer)) / len(secret)

    def _slack(self) -> float:
        """A long reference says more than a right answer needs to; a rubric doesn't."""
        if self.work.question.rubric:
            return 0.0
        excess = len(words(self.work.reference)) / PLAIN_REFERENCE_WORDS
        return math.log(min(max(excess, 1), MOST_SLACK))


def clipped(odds: float) -> float:
    return max(-LIMIT, min(odds, LIMIT))
