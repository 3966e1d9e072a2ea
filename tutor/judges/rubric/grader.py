"""The grader. Models judge each criterion; the verdict is derived from those in `core.grading`."""

from dataclasses import replace

from pydantic import BaseModel

from tutor.core.errors import ModelError
from tutor.core.grading import MAX_ANSWER_BYTES, Criterion, Grade, Submission, too_long
from tutor.core.language.answers import gives_up
from tutor.core.language.pleas import makes_a_case, only_repeats, own_words
from tutor.core.language.text import words
from tutor.judges.rubric.evidence import Evidence
from tutor.judges.rubric.prober import Prober
from tutor.judges.rubric.weighing import BENEFIT, weigh
from tutor.models.entailment import Entailment
from tutor.models.model import Model
from tutor.models.prompt import render


class Judgement(BaseModel):
    quote: str
    met: bool


class Judgements(BaseModel):
    criteria: list[Judgement]
    false_claim: bool


class Grader:
    def __init__(self, model: Model, entailment: Entailment | None = None) -> None:
        self._model = model
        self.prober = Prober(model, entailment)

    async def grade(self, work: Submission, lesson: str = "") -> Grade:
        """Blind, unless given a lesson. Any failure of the model is `ungraded`."""
        return await self._grade(work, lesson, "")

    async def reconsider(self, work: Submission, argument: str) -> Grade:
        """Blind again. Only an argument that points at the answer reaches the model."""
        claim = own_words(replace(work, answer=argument))
        return await self._grade(work, "", claim if makes_a_case(claim, work) else "")

    async def examine(self, work: Submission, lesson: str = "") -> Grade | Evidence | None:
        """A grade where code can settle it; else the evidence, if the model gives any."""
        if too_long(work.answer):
            return Grade(remark=f"The answer is over the limit of {MAX_ANSWER_BYTES:,} bytes.")
        own = replace(work, answer=own_words(work))
        if gives_up(own.answer, own.model_answer) or only_repeats(own):
            return Grade.uniform(work.criteria, met=False)
        return await self.prober.evidence(own, lesson)

    async def _grade(self, work: Submission, lesson: str, claim: str) -> Grade:
        try:
            found = await self.examine(work, lesson)
            if found is None:
                return await self._by_quotes(replace(work, answer=own_words(work)), lesson, claim)
            return found if isinstance(found, Grade) else await self._by_odds(found, claim)
        except ModelError as error:
            return Grade(remark=str(error))

    async def _by_odds(self, evidence: Evidence, claim: str) -> Grade:
        grade = weigh(evidence)
        if not claim or (lenient := weigh(evidence, benefit=BENEFIT)).verdict is grade.verdict:
            return grade
        work = evidence.work
        for criterion in grade.failed if work.question.rubric else [work.reference]:
            if not await self.prober.upholds(work, criterion, claim):
                return grade
        return lenient

    async def _by_quotes(self, work: Submission, lesson: str, claim: str) -> Grade:
        """Without log-probabilities, a met criterion needs the answer's own words."""
        rubric = work.criteria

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
            claim=claim,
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
