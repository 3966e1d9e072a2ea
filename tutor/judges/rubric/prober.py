"""Gathering evidence on an answer: one-token questions to the model, and a second opinion."""

import math
from dataclasses import replace
from functools import partial

from tutor.core.exercise import Exercise
from tutor.core.formats.submissions import points_of
from tutor.core.grading import Submission
from tutor.core.language.sentences import as_sentence, sentences
from tutor.judges.rubric.evidence import Evidence
from tutor.models.entailment import Entailment, Inference
from tutor.models.model import Model
from tutor.models.prompt import Prompt, render

LEAST_SHARE = 0.2  # of the first token's probability, that the expected words must hold
LEAST_CHANCE = 1e-5  # added to each word's, so that a word never offered has finite odds
# How much of the question's end the entailment model reads before the answer.
CONTEXT_SENTENCES = 3
CONTEXT_CHARACTERS = 300
LAST_LATIN_LETTER = "\u024f"


def _probe(work: Submission, criterion: str, lesson: str = "") -> Prompt:
    """The one-token question on a criterion or, with none, on the whole answer.

    Only the last line differs between the probes of one answer, so the rest is read once.
    """
    prompt = render(
        "grade_criterion",
        question=work.question.text,
        reference=work.model_answer,
        answer=work.answer,
        criterion=criterion,
        lesson=lesson,
    )
    return replace(prompt, subject=work.model_answer)


class Prober:
    def __init__(self, model: Model, entailment: Entailment | None) -> None:
        self._model = model
        self._entailment = entailment
        self._primed = False

    async def prime(self, question: Exercise) -> None:
        """Have the models read the question now, so that its answer is graded sooner."""
        work = Submission(question, "")
        await self._model.prime(_probe(work, ""))
        if not self._primed:  # this loads the second model
            self._primed = True
            await self._second_opinion(work, [work.model_answer])

    async def evidence(self, work: Submission, lesson: str = "") -> Evidence | None:
        """What the models make of an answer.

        None if the language model gives no log-probabilities, or won't answer in a word.
        """
        rubric = work.question.rubric
        points = [as_sentence(point) for point in rubric or points_of(work.reference)]
        whole = await self._odds(_probe(work, "", lesson), "right", "partial", "wrong")
        if whole is None:
            return None
        entails = await self._second_opinion(work, points)
        # These name a rubric's failed criteria. On a reference, a second opinion is enough.
        asked = points if rubric or not entails else []
        replies = await self._model.each(
            partial(self._odds, _probe(work, point, lesson), "yes", "no") for point in asked
        )
        conveys = tuple(odds["yes"] for odds in replies if odds)
        if len(conveys) < len(asked):
            return None
        return Evidence(work, whole["right"], whole["wrong"], conveys, tuple(entails))

    async def _second_opinion(self, work: Submission, points: list[str]) -> list[Inference]:
        """Whether each point follows from the answer; empty if no entailment model can say."""
        if self._entailment is None:
            return []
        if not (is_latin(work.answer) and is_latin(work.model_answer)):
            return []
        # A terse answer only means something after its question.
        question_end = " ".join(sentences(work.question.text)[-CONTEXT_SENTENCES:])
        premise = f"{question_end[-CONTEXT_CHARACTERS:]} {work.answer}"
        return await self._entailment.infer([(premise, point) for point in points])

    async def upholds(self, work: Submission, criterion: str, claim: str) -> bool:
        """Whether, with the learner's claim in view, their original answer meets a criterion."""
        objection = render("grade_claim", claim=claim, answer=work.answer, criterion=criterion)
        odds = await self._odds(_probe(work, criterion).then("no", objection), "yes", "no")
        return odds is not None and odds["yes"] > 0

    async def _odds(self, prompt: Prompt, *replies: str) -> dict[str, float] | None:
        """Each reply's log-odds against the others; None if the model would say something else."""
        given = await self._model.odds(prompt) or {}
        chances = {reply: given.get(reply, 0) + LEAST_CHANCE for reply in replies}
        total = sum(chances.values())
        if total < LEAST_SHARE:
            return None
        return {reply: math.log(chance / (total - chance)) for reply, chance in chances.items()}


def is_latin(text: str) -> bool:
    """Whether the text is mostly in Latin script, the only one that the entailment model reads."""
    letters = [character for character in text if character.isalpha()]
    foreign = sum(letter > LAST_LATIN_LETTER for letter in letters)
    return foreign <= max(len(letters) / 2, 2)  # two are allowed for a symbol, such as π
