"""From evidence to criteria met: two linear scores, with the weights in `weights.py`."""

from collections.abc import Mapping

from tutor.core import weights
from tutor.core.evidence import Evidence, clipped
from tutor.core.grading import Criterion, Grade

UNSURE = 0.5  # log-odds on either side of the pass mark
CLEAR_NO = -2.0


def score(evidence: Evidence, weights: Mapping[str, float]) -> float:
    features = evidence.features()
    return sum(weight * features[name] for name, weight in weights.items())


def weigh(evidence: Evidence, table: Mapping[str, Mapping[str, float]] = weights.TABLE) -> Grade:
    """One score says whether all is met, another whether any is; each point's own says which."""
    models = "two models" if evidence.supported else "one model"
    whole = score(evidence, table[f"all met, {models}"])
    some = score(evidence, table[f"some met, {models}"])
    work, unsure = evidence.work, abs(whole) < UNSURE
    if not work.question.rubric:
        met = [whole > 0 or some > 0, whole > 0]
    else:
        own = _own_scores(evidence)
        if whole > 0 and min(evidence.conveys) > CLEAR_NO:
            met = [True] * len(own)
        elif whole > 0 or some > 0:
            weakest = own.index(min(own))
            met = [n != weakest and value > 0 for n, value in enumerate(own)]
        else:
            met = [False] * len(own)
    return Grade(tuple(map(Criterion, work.criteria, met)), unsure=unsure)


def _own_scores(evidence: Evidence) -> list[float]:
    second = [clipped(inference.follows) / 2 for inference in evidence.entails]
    second = second or [-1.0] * len(evidence.conveys)  # alone, the language model is generous
    return [clipped(first) + other for first, other in zip(evidence.conveys, second, strict=True)]
