"""From evidence to criteria met: two linear scores, with the weights in `weights.py`."""

from collections.abc import Mapping

from tutor.core.grading import Criterion, Grade
from tutor.judges.rubric import weights
from tutor.judges.rubric.evidence import Evidence, clipped

Table = Mapping[str, Mapping[str, float]]
UNSURE = 0.5  # log-odds on either side of the pass mark
CLEAR_NO = -2.0
BENEFIT = 0.75  # the most that a sound objection can add, so that no argument rescues a clear miss


def score(evidence: Evidence, weights: Mapping[str, float]) -> float:
    features = evidence.features()
    return sum(weight * features[name] for name, weight in weights.items())


def weigh(evidence: Evidence, table: Table = weights.TABLE, benefit: float = 0) -> Grade:
    """One score says whether all is met, another whether any is; each point's own says which."""
    models = "two models" if evidence.entails else "one model"
    whole = score(evidence, table[f"all met, {models}"]) + benefit
    some = score(evidence, table[f"some met, {models}"])
    work, weakest = evidence.work, 0
    met = [whole > 0 or some > 0, whole > 0]
    if work.question.rubric:
        own = _own_scores(evidence)
        weakest = own.index(min(own))
        met = [met[0] and value > 0 and n != weakest for n, value in enumerate(own)]
        if whole > 0 and not vetoed(evidence):
            met = [True] * len(own)
    criteria = tuple(map(Criterion, work.criteria, met))
    denied = evidence.wrong > 0 or any(point.contradicts > 0 for point in evidence.entails)
    in_part = some > 0 and not denied
    return Grade(criteria, unsure=abs(whole) < UNSURE, weakest=weakest, in_part=in_part)


def vetoed(evidence: Evidence) -> bool:
    """One criterion of a rubric that is clearly unmet stops a pass, whatever the score."""
    return bool(evidence.work.question.rubric) and min(evidence.conveys) <= CLEAR_NO


def _own_scores(evidence: Evidence) -> list[float]:
    second = [clipped(inference.follows) / 2 for inference in evidence.entails]
    second = second or [-1.0] * len(evidence.conveys)  # alone, the language model is generous
    return [clipped(first) + other for first, other in zip(evidence.conveys, second, strict=True)]
