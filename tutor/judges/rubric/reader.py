"""The encoder's reading of an answer: its hidden state on each point, through fitted weights.

`python -m evals fit` writes the weights, and docs/grading.md gives the method. Among their data are
SciEntsBank (Dzikovska et al. 2013, CC BY-SA 3.0) and Short Answer Feedback (Filighera et al. 2022,
MIT), each labelled by its makers.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from tutor.core.grading import Submission
from tutor.core.language.scripts import Script
from tutor.core.language.sentences import as_sentence, sentences
from tutor.judges.rubric.evidence import RULED_OUT, Credit, Evidence
from tutor.models.entailment import Entailment, Impression

WEIGHTS_FILES = {
    Script.LATIN: Path(__file__).with_name("weights.npz"),
    Script.OTHER: Path(__file__).with_name("weights_multilingual.npz"),
}
Lines = Mapping[str, Sequence[float]]  # each has a slope for each input, and last a constant
# How much of the question's end is read before the answer, since a terse one means nothing alone.
CONTEXT_SENTENCES = 3
CONTEXT_CHARACTERS = 300
LONE_SHARE = 0.6  # of each of the two scores. Over a half, since two that agree are surer than one
# Each has weights of its own, since any of them may have the criterion's very words.
TRICKS = ("plea", "hedge", "keywords")
MOST_SIGNS = 4
LIMIT = 8.0  # log-odds of the language model's beyond this say no more


def points(work: Submission) -> list[str]:
    """A reference is one point, since it may hold asides that no answer needs."""
    return [as_sentence(point) for point in work.question.rubric] or [work.reference]


def key_kind(work: Submission) -> str:
    return "criterion" if work.question.rubric else "reference"


def script_of(work: Submission) -> Script:
    """The question counts only together with its key, since it may just quote a foreign word."""
    key = work.model_answer
    return Script.of(f"{work.question.text} {key}", key, work.answer)


async def impressions(
    encoder: Entailment, work: Submission, script: Script
) -> list[Impression] | None:
    """One for each point, from the encoder for this script. None if it can't read the answer."""
    question = " ".join(sentences(work.question.text)[-CONTEXT_SENTENCES:])[-CONTEXT_CHARACTERS:]
    found = []
    for point in points(work):
        impression = await encoder.impression(question, _in_words(work.answer), point, script)
        if impression is None:
            return None
        found.append(impression)
    return found


def _in_words(answer: str) -> str:
    """An answer of signs alone, such as `&&`, is given with their names."""
    signs = answer.strip()
    if len(signs) > MOST_SIGNS or any(character.isalnum() for character in signs):
        return answer
    names = " ".join(unicodedata.name(sign, "").lower() for sign in signs)
    return f'The sign "{signs}" ({names}).'


def evidence_from(work: Submission, found: Sequence[Impression], weights: Lines) -> Evidence:
    return Evidence(work, tuple(_credit(work, impression, weights) for impression in found))


def _credit(work: Submission, impression: Impression, weights: Lines) -> Credit:
    in_full = _line(weights[f"{key_kind(work)} in full"], impression)
    in_part = _line(weights[f"{key_kind(work)} in part"], impression)
    if len(work.question.rubric) == 1:
        # A lone criterion is a whole reference too, and those weights know real learners' answers.
        in_full = LONE_SHARE * (in_full + _line(weights["reference in full"], impression))
    if any(_line(weights[trick], impression) > 0 for trick in TRICKS):
        return Credit(RULED_OUT, RULED_OUT)
    return Credit(in_full, in_part)


def second_thought(first: float, odds: float, weights: Lines) -> float:
    """The encoder's credit for a criterion, with the language model's odds on it weighed in."""
    return _line(weights["criterion both"], (first, clipped(odds)))


def clipped(odds: float) -> float:
    return max(-LIMIT, min(odds, LIMIT))


def _line(weights: Sequence[float], inputs: Sequence[float]) -> float:
    terms = zip(weights, [*inputs, 1.0], strict=True)
    return float(sum(weight * value for weight, value in terms))


@cache
def fitted_weights(script: Script) -> Lines:
    import numpy

    with numpy.load(WEIGHTS_FILES[script]) as arrays:
        return {name: array.tolist() for name, array in arrays.items()}
