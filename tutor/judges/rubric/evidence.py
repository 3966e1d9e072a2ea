"""What the models make of an answer, as numbers for `weighing.py` to weigh."""

import math
from dataclasses import dataclass
from statistics import fmean

from tutor.core.grading import Submission
from tutor.core.language.text import stems, words
from tutor.models.entailment import Inference

LIMIT = 8.0  # log-odds beyond this say no more
PLAIN_REFERENCE_WORDS = 30


@dataclass(frozen=True)
class Evidence:
    """All in log-odds. The points are the rubric's criteria, or a reference's sentences."""

    work: Submission
    right: float  # the language model on the whole answer
    wrong: float
    conveys: tuple[float, ...] = ()  # the language model on each point
    entails: tuple[Inference, ...] = ()  # the entailment model, from the answer to each point

    def features(self) -> dict[str, float]:
        """On the points, the entailment model speaks if it can, and else the language model."""
        points = [clipped(p) for p in [i.follows for i in self.entails] or self.conveys]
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

    def _shared_words(self) -> float:
        secret = stems(self.work.model_answer) - stems(self.work.question.text)
        return len(secret & stems(self.work.answer)) / max(len(secret), 1)

    def _slack(self) -> float:
        """A long reference says more than a right answer needs to; a rubric doesn't."""
        length = 0 if self.work.question.rubric else len(words(self.work.reference))
        return math.log(min(max(length / PLAIN_REFERENCE_WORDS, 1), 4))


def clipped(odds: float) -> float:
    return max(-LIMIT, min(odds, LIMIT))
