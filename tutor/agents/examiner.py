"""The examiner: questions, each written together with the statements that answer it."""

from pydantic import BaseModel, Field

from tutor.agents.planner import language_of
from tutor.core.course import Profile
from tutor.core.grading import Question
from tutor.core.text import one_line, printable
from tutor.core.vetting import question_fault
from tutor.models.model import Model
from tutor.models.prompt import render


class Part(BaseModel):
    question: str = Field(max_length=500)
    answer: str = Field(max_length=400)


class Draft(BaseModel):
    """Each criterion answers one part, so the rubric can't demand what was never asked."""

    parts: list[Part] = Field(min_length=2, max_length=3)

    def question(self) -> Question:
        asked = [printable(part.question).strip() for part in self.parts]
        joint = "\n\n" if any("\n" in text for text in asked) else " "
        return Question(joint.join(asked), tuple(one_line(part.answer) for part in self.parts))


class Rubric(BaseModel):
    answer: list[str] = Field(min_length=2, max_length=3)


class Examiner:
    def __init__(self, model: Model) -> None:
        self._model = model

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
        prompt = render(
            "question",
            topic=topic,
            idea=idea,
            material=material,
            focus=focus,
            avoid=avoid,
            language=language_of(profile),
        )
        draft = await self._model.typed(
            prompt,
            Draft,
            tokens=320,
            temperature=0.4,
            fault=lambda draft: question_fault(draft.question(), avoid),
        )
        return draft.question()

    async def rubric_for(self, topic: str, text: str) -> Question:
        """The learner's own question, with a rubric."""

        def question(reply: Rubric) -> Question:
            return Question(text, tuple(map(one_line, reply.answer)))

        def fault(reply: Rubric) -> str | None:
            return question_fault(Question("A question of the learner's", question(reply).rubric))

        prompt = render("rubric", topic=topic, question=text)
        return question(await self._model.typed(prompt, Rubric, tokens=160, fault=fault))
