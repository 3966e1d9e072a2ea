"""The grader. Models judge each criterion; the verdict is derived from those in `core.grading`."""

import math

from pydantic import BaseModel

from tutor.core.errors import ModelError
from tutor.core.grading import MAX_ANSWER_BYTES, Criterion, Grade, Question, Submission, too_long
from tutor.core.replies import gives_up
from tutor.core.text import words
from tutor.models.entailment import Entailment
from tutor.models.model import Model
from tutor.models.prompt import Prompt, render


class Judgement(BaseModel):
    quote: str
    met: bool


class Judgements(BaseModel):
    criteria: list[Judgement]
    false_claim: bool


def _probe(work: Submission, criterion: str, lesson: str = "") -> Prompt:
    return render(
        "grade_criterion",
        question=work.question.text,
        reference=work.reference or " ".join(c.rstrip(".") + "." for c in work.question.rubric),
        answer=work.answer,
        criterion=criterion,
        lesson=lesson,
    )


class Grader:
    def __init__(self, model: Model, entailment: Entailment | None = None) -> None:
        self._model, self._entailment = model, entailment

    async def prime(self, question: Question) -> None:
        """Read the question while the learner types."""
        await self._model.prime(_probe(Submission(question, ""), ""))

    async def grade(self, work: Submission, lesson: str = "") -> Grade:
        """Blind, unless given a lesson. Any failure of the model is `ungraded`."""
        if too_long(work.answer):
            return Grade(remark=f"The answer is over the limit of {MAX_ANSWER_BYTES:,} bytes.")
        if gives_up(work.answer):
            return Grade.uniform(work.question.rubric, met=False)
        try:
            return await self._by_odds(work, lesson) or await self._by_quotes(work, lesson)
        except ModelError as error:
            return Grade(remark=str(error))

    async def _by_odds(self, work: Submission, lesson: str) -> Grade | None:
        criteria = []
        for criterion in work.question.rubric:
            chances = await self._model.odds(_probe(work, criterion, lesson)) or {}
            yes, no = chances.get("yes", 0), chances.get("no", 0)
            if yes + no < 0.2:
                return None
            criteria.append(Criterion(criterion, math.log((yes + 1e-5) / (no + 1e-5)) > 0))
        return Grade(tuple(criteria))

    async def _by_quotes(self, work: Submission, lesson: str) -> Grade:
        """For a provider without log-probabilities: a met criterion needs the answer's own words."""
        rubric = work.question.rubric

        def fault(reply: Judgements) -> str | None:
            if len(reply.criteria) != len(rubric):
                return f"Give exactly {len(rubric)} entries, one for each criterion."
            if any(j.met and not _quotes(j.quote, work.answer) for j in reply.criteria):
                return "Each met criterion needs a quote copied exactly from the learner's answer."
            return None

        prompt = render(
            "grade_quotes",
            question=work.question.text,
            reference=work.reference,
            rubric=rubric,
            answer=work.answer,
            lesson=lesson,
        )
        reply = await self._model.typed(prompt, Judgements, tokens=120 * len(rubric), fault=fault)
        criteria = (Criterion(c, j.met) for c, j in zip(rubric, reply.criteria, strict=True))
        remark = "The heart of that answer is a false claim." if reply.false_claim else ""
        return Grade(tuple(criteria), false_claim=reply.false_claim, remark=remark)


def _quotes(quote: str, answer: str) -> bool:
    if not words(quote):
        return bool(quote.strip()) and quote.strip() in answer
    pieces = (" ".join(words(piece)) for piece in quote.replace("…", "...").split("..."))
    return all(f" {piece} " in f" {' '.join(words(answer))} " for piece in pieces if piece)
