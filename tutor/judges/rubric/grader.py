"""The grader. Models judge each criterion; the verdict is derived from those in `core.grading`."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from tutor.core.errors import ModelError
from tutor.core.exercise import Exercise
from tutor.core.grading import MAX_ANSWER_BYTES, Criterion, Grade, Submission, too_long
from tutor.core.language.answers import gives_up
from tutor.core.language.pleas import makes_a_case, pleads
from tutor.core.language.scripts import Script
from tutor.judges.rubric import reader
from tutor.judges.rubric.evidence import BENEFIT, Evidence, weigh
from tutor.judges.rubric.prober import Prober
from tutor.judges.rubric.quoting import by_quotes
from tutor.judges.rubric.suspicions import misspellings, without_pleas
from tutor.models.entailment import Entailment
from tutor.models.model import Model

DOUBT = 1.5  # log-odds on either side of the mark, within which the language model is asked too


class Grader:
    def __init__(self, model: Model, encoder: Entailment | None = None, name: str = "") -> None:
        """With a `name`, each grade that a model gives is signed with it."""
        self._model, self._encoder, self._name = model, encoder, name
        self._prober = Prober(model)

    @property
    def without_encoder(self) -> "Grader":
        """For a criterion on the answer's form, such as its grammar. The encoder reads meaning."""
        return Grader(self._model, None, self._name)

    async def prime(self, question: Exercise) -> None:
        """Load the models and have the question read, so that its answer is graded sooner."""
        script = reader.script_of(Submission(question, ""))
        if self._encoder and self._encoder.has(script):
            await self._encoder.load(script)
        await self._prober.prime(question)

    async def offer_download(self, work: Submission) -> None:
        """Of the encoder for this answer's script. A grade in the background can't ask for it."""
        script = reader.script_of(work)
        if self._encoder is None or script is Script.LATIN or self._encoder.has(script):
            return
        if gives_up(work.answer, work.model_answer, work.question.text):
            return
        with suppress(ModelError):  # the grade will meet the same error, and report it
            await self._model.fetch()  # first, since one refusal holds for every later download
            await self._encoder.can_read(script, may_ask=True)

    async def grade(self, work: Submission, lesson: str = "") -> Grade:
        """Grade an answer: blind, unless given a lesson. Any failure of the model is `ungraded`."""
        try:
            return await self.examine(work, lesson)
        except ModelError as error:
            return Grade(remark=str(error))

    async def reconsider(self, work: Submission, argument: str) -> Grade:
        """Grade a disputed answer again, blind, with the learner's argument as a claim to check."""
        try:
            claim = (await without_pleas(self._model, replace(work, answer=argument))).answer
            if not makes_a_case(claim, work):  # mere insistence must not sway the model
                claim = ""
            return await self.examine(work, claim=claim)
        except ModelError as error:
            return Grade(remark=str(error))

    async def examine(self, work: Submission, lesson: str = "", claim: str = "") -> Grade:
        """As `grade`, but a model's failure is raised."""
        if too_long(work.answer):
            return Grade(remark=f"The answer is over the limit of {MAX_ANSWER_BYTES:,} bytes.")
        if gives_up(work.answer, work.model_answer, work.question.text):
            return Grade.uniform(work.criteria, met=False)
        # A capable model sees a wrong figure or ending by itself, and more surely.
        ruled_out = {} if self._model.capable else await self._ruled_out(work)
        if evidence := await self._read(work):
            evidence = await self._with_doubts_settled(evidence.ruling_out(ruled_out), lesson)
            grade = await self._weighed(evidence, claim)
        else:
            grade = await self._by_language_model(work, lesson, claim, ruled_out)
        told = " ".join(text for text in (grade.feedback, *ruled_out.values()) if text)
        return replace(grade, graded_by=self._name, feedback=told)

    async def _ruled_out(self, work: Submission) -> dict[int, str]:
        """The criteria that code finds unmet, each with any advice for the learner."""
        from tutor.judges.rubric.figures import wrong_figures  # late: it loads the maths

        ruled_out = dict.fromkeys(wrong_figures(work), "")
        for point, slips in (await misspellings(self._model, work)).items():
            ruled_out[point] = " ".join(slip.advice for slip in slips)
        return ruled_out

    async def _by_language_model(
        self, work: Submission, lesson: str, claim: str, ruled_out: Collection[int]
    ) -> Grade:
        if not self._model.capable:  # a capable one is not swayed
            work = await without_pleas(self._model, work)
        if not work.answer.strip():
            return Grade.uniform(work.criteria, met=False)
        if evidence := await self._prober.evidence(work, lesson):
            return await self._weighed(evidence.ruling_out(ruled_out), claim)

        grade = await by_quotes(self._model, work, lesson, claim)
        criteria = (
            Criterion(criterion.text, criterion.met and point not in ruled_out)
            for point, criterion in enumerate(grade.criteria)
        )
        return replace(grade, criteria=tuple(criteria))

    async def _read(self, work: Submission) -> Evidence | None:
        script = reader.script_of(work)
        if self._encoder is None or not await self._encoder.can_read(script):
            return None
        found = await reader.impressions(self._encoder, work, script)
        if found is None:
            return None
        return reader.evidence_from(work, found, reader.fitted_weights(script))

    async def _with_doubts_settled(self, evidence: Evidence, lesson: str) -> Evidence:
        """The language model is slow, so it is asked only about the criteria near the mark.

        That includes one which can't make a pass, since its tick would praise a mistake.
        """
        work = evidence.work
        if not work.question.rubric:  # against a whole reference it adds nothing to the encoder
            return evidence
        if pleads(work.answer):  # it might obey, where the encoder can't
            return evidence
        weights = reader.fitted_weights(reader.script_of(work))
        for point, credit in enumerate(evidence.credits):
            if abs(credit.in_full) >= DOUBT:
                continue
            odds = await self._prober.on_point(work, point, lesson)
            if odds is None:
                break
            second = reader.second_thought(credit.in_full, odds, weights)
            evidence = evidence.with_credit(point, second)
        return evidence

    async def _weighed(self, evidence: Evidence, claim: str) -> Grade:
        """A claim that the language model upholds can lift a near miss."""
        grade = weigh(evidence)
        if not claim:
            return grade
        lenient = weigh(evidence, benefit=BENEFIT)
        if lenient.verdict is grade.verdict:
            return grade
        work = evidence.work
        contested = [criterion for criterion in grade.failed if criterion not in lenient.failed]
        for criterion in contested if work.question.rubric else [work.reference]:
            if not await self._prober.upholds(work, criterion, claim):
                return grade
        return lenient
