"""The examiner: questions, each written together with the statements that answer it."""

from dataclasses import replace

from pydantic import BaseModel, Field

from tutor.agents.grader import Grader
from tutor.agents.planner import language_of
from tutor.core.course import Profile
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.grading import Question, Submission, Verdict
from tutor.core.text import one_line, printable
from tutor.core.vetting import asks_the_same, question_fault
from tutor.models.model import Model
from tutor.models.prompt import render

ATTEMPTS = 4


class Part(BaseModel):
    question: str = Field(max_length=500)
    answer: str = Field(max_length=400)


class Draft(BaseModel):
    """Each criterion answers one part, so the rubric can't demand what was never asked."""

    parts: list[Part] = Field(min_length=2, max_length=3)
    wrong_answer: str = Field(max_length=400)

    def question(self) -> Question:
        asked = [printable(part.question).strip() for part in self.parts]
        joint = "\n\n" if any("\n" in text for text in asked) else " "
        return Question(joint.join(asked), tuple(one_line(part.answer) for part in self.parts))


class Rubric(BaseModel):
    answer: list[str] = Field(min_length=2, max_length=3)


class Reworded(BaseModel):
    question: str = Field(max_length=1500)


class Examiner:
    def __init__(self, model: Model, grader: Grader) -> None:
        self._model, self._grader = model, grader
        self.rejections: list[str] = []  # for the evals

    async def question(
        self,
        topic: str,
        profile: Profile,
        idea: str,
        *,
        material: str = "",
        focus: str = "",
        avoid: tuple[str, ...] = (),
    ) -> Question:
        """A question that has passed vetting. One that fails is written afresh."""
        prompt = render(
            "question",
            topic=topic,
            idea=idea,
            material=material,
            focus=focus,
            avoid=avoid,
            language=language_of(profile),
        )
        for attempt in range(ATTEMPTS):
            draft = await self._model.typed(
                prompt, Draft, tokens=360, temperature=0.3 + 0.15 * attempt
            )
            question = draft.question()
            fault = question_fault(question, avoid) or await self._unfair(draft)
            if not fault:
                return question
            self.rejections.append(fault)
        raise ModelError(
            f"The model wrote no sound question on “{idea}” in {ATTEMPTS} tries. "
            "Run again, reword the unit, or try another --model."
        )

    async def _unfair(self, draft: Draft) -> str | None:
        """The blind grader has to pass the model answer, and fail a plausible wrong one."""
        key = Submission(draft.question(), "")
        for answer, passes in ((key.model_answer, True), (draft.wrong_answer, False)):
            grade = await self._grader.grade(replace(key, answer=answer))
            if grade.verdict is Verdict.UNGRADED:
                raise ModelDownError(grade.remark)
            if (grade.verdict is Verdict.RIGHT) != passes:
                return "its own answer fails" if passes else "a wrong answer passes"
        return None

    async def reworded(self, question: Question) -> str:
        """The question in other words, or in its own if the model's would change it."""
        prompt = render("reword", question=question.text)
        reply = await self._model.typed(prompt, Reworded, tokens=240, temperature=0.5)
        wording = printable(reply.question).strip()
        return wording if asks_the_same(wording, question) else question.text

    async def rubric_for(self, topic: str, text: str) -> Question:
        """The learner's own question, with a rubric."""

        def question(reply: Rubric) -> Question:
            return Question(text, tuple(map(one_line, reply.answer)))

        def fault(reply: Rubric) -> str | None:
            return question_fault(Question("A question of the learner's", question(reply).rubric))

        prompt = render("rubric", topic=topic, question=text)
        return question(await self._model.typed(prompt, Rubric, tokens=160, fault=fault))
