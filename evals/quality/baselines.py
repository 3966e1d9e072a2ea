"""What the grader has to beat."""

from collections import Counter
from collections.abc import Callable, Sequence

from evals.figures import LABELS
from evals.quality.cases import Case
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.grading import Submission, Verdict
from tutor.core.language.words import likeness, words
from tutor.models.model import Model
from tutor.models.prompt import render


def commonest(train: Sequence[Case]) -> Verdict:
    return Counter(case.label for case in train).most_common(1)[0][0]


def similarity(train: Sequence[Case]) -> Callable[[Submission], Verdict]:
    """Words shared with the reference, cut at the two marks that suit the training set best."""
    scored = [(likeness(case.work.answer, case.work.model_answer), case.label) for case in train]

    def fit_for_right(mark: float) -> int:
        return sum((score >= mark) == (label is Verdict.RIGHT) for score, label in scored)

    def fit_for_wrong(mark: float) -> int:
        return sum((score < mark) == (label is Verdict.WRONG) for score, label in scored)

    marks = [step / 100 for step in range(101)]
    right, wrong = max(marks, key=fit_for_right), max(marks, key=fit_for_wrong)

    def verdict(work: Submission) -> Verdict:
        shared = likeness(work.answer, work.model_answer)
        if shared >= right:
            return Verdict.RIGHT
        return Verdict.WRONG if shared < wrong else Verdict.PARTIAL

    return verdict


async def asked_plainly(model: Model, work: Submission) -> Verdict:
    """The same model, asked for the verdict in one word, with no rubric."""
    prompt = render(
        "grade_plainly",
        question=work.question.text,
        reference=work.model_answer,
        answer=work.answer,
    )
    try:
        if chances := await model.odds(prompt):
            best = max(LABELS, key=lambda label: chances.get(label, 0))
            if best in chances:
                return best
        said = words(await model.write(prompt, tokens=12, temperature=0))
    except ModelDownError:
        raise
    except ModelError:
        return Verdict.UNGRADED
    return next((Verdict(word) for word in said if word in LABELS), Verdict.UNGRADED)
