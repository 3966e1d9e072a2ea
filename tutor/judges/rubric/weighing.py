"""From evidence to criteria met: two linear scores, with the weights in `weights.py`."""

from collections.abc import Mapping

from tutor.core.grading import Criterion, Grade
from tutor.judges.rubric import weights
from tutor.judges.rubric.evidence import Evidence, clipped

Table = Mapping[str, Mapping[str, float]]
UNSURE = 0.5  # log-odds on either side of the pass mark
CLEAR_NO = -2.0  # log-odds at which the language model plainly denies a criterion
GENEROSITY = 1.0  # log-odds by which the language model, judging alone, is too kind
BENEFIT = 0.75  # the most that a sound objection can add, so that no argument rescues a clear miss


def score(evidence: Evidence, weights: Mapping[str, float]) -> float:
    features = evidence.features()
    return sum(weight * features[name] for name, weight in weights.items())


def weigh(evidence: Evidence, table: Table = weights.TABLE, benefit: float = 0) -> Grade:
    """The grade that the evidence amounts to. `benefit` is added to the odds of a pass.

    One score says whether all is met, another whether any is, and each point's own says which.
    """
    models = "two models" if evidence.entails else "one model"
    whole = score(evidence, table[f"all met, {models}"]) + benefit
    some = score(evidence, table[f"some met, {models}"])
    all_met = whole > 0
    any_met = all_met or some > 0

    if evidence.work.question.rubric:
        own = _own_scores(evidence)
        weakest = own.index(min(own))
        if all_met and not vetoed(evidence):
            met = [True] * len(own)
        else:
            # Short of a pass, some criterion must fail, so the weakest does whatever its score.
            met = [any_met and value > 0 for value in own]
            met[weakest] = False
    else:
        weakest = 0
        met = [any_met, all_met]  # the two `REFERENCE_CRITERIA`

    criteria = tuple(map(Criterion, evidence.work.criteria, met))
    denied = evidence.wrong > 0 or any(point.contradicts > 0 for point in evidence.entails)
    in_part = some > 0 and not denied
    return Grade(criteria, unsure=abs(whole) < UNSURE, weakest=weakest, in_part=in_part)


def vetoed(evidence: Evidence) -> bool:
    """Whether a criterion of a rubric is so clearly unmet that no score makes it a pass."""
    return bool(evidence.work.question.rubric) and min(evidence.conveys) <= CLEAR_NO


def _own_scores(evidence: Evidence) -> list[float]:
    """For each criterion: the language model's odds, tempered by the second opinion."""
    if not evidence.entails:
        return [clipped(odds) - GENEROSITY for odds in evidence.conveys]
    opinions = zip(evidence.conveys, evidence.entails, strict=True)
    return [clipped(odds) + clipped(inference.follows) / 2 for odds, inference in opinions]
