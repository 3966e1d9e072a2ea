"""Ridge logistic regression, and its scores on subjects that it was not fitted on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FOLDS = 6
MOST_STEPS = 300


def line(inputs: Array, is_met: Array, ridge: float) -> Array:
    """A slope for each input, and last a constant. The ridge acts on inputs of equal spread."""
    from sklearn.linear_model import LogisticRegression  # late: no other eval needs it

    centre, spread = inputs.mean(0), inputs.std(0) + 1e-6
    fitted = LogisticRegression(C=1 / ridge, max_iter=MOST_STEPS)
    fitted.fit((inputs - centre) / spread, is_met)
    slopes = fitted.coef_[0] / spread
    return np.append(slopes, fitted.intercept_[0] - slopes @ centre)


def scores(weights: Array, inputs: Array) -> Array:
    return np.asarray(inputs @ weights[:-1] + weights[-1])


def held_out(inputs: Array, is_met: Array, subjects: Sequence[str], ridge: float) -> Array:
    """Each row's score from a fit that saw nothing of its subject."""
    order = {subject: number for number, subject in enumerate(sorted(set(subjects)))}
    folds = np.array([order[subject] % FOLDS for subject in subjects])
    found = np.zeros(len(inputs))
    for fold in np.unique(folds):
        kept_out = folds == fold
        fitted = line(inputs[~kept_out], is_met[~kept_out], ridge)
        found[kept_out] = scores(fitted, inputs[kept_out])
    return found
