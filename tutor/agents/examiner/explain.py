"""The examiner: questions, each written together with the statements that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel, Field

from tutor.agents.librarian import Librarian
from tutor.agents.planner import language_of
from tutor.core.course.units import Profile
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission, Verdict
from tutor.core.language.askable import tests_understanding
from tutor.core.language.question_faults import (
    asks_the_same,
    gives_away,
    is_yes_or_no,
    question_fault,
)
from tutor.core.language.text import likeness, one_line, printable
from tutor.core.material.sections import Spot
from tutor.judges.rubric.grader import Grader
from tutor.models.model import Model
from tutor.models.prompt import render

ATTEMPTS = 3
ASIDE_ODDS = 24  # a small model leans to "no": at even odds it rejects half of the sound parts


class Part(BaseModel):
    """The fact comes first: a small model states one far more reliably than it works out a case."""

    fact: str = Field(max_length=400)
    question: str = Field(max_length=500)


class Draft(BaseModel):
    """Each criterion answers one part, so the rubric can't demand what was never asked."""

    parts: list[Part] = Field(min_length=2, max_length=3)
    wrong_answer: str = Field(max_length=400)

    def question(self) -> Exercise:
        asked = [printable(part.question).strip() for part in self.parts]
        joint = "\n\n" if any("\n" in text for text in asked) else " "
        return Exercise(
            joint.join(asked), tuple(one_line(part.fact).removesuffix(".") for part in self.parts)
        )


class Rubric(BaseModel):
    answer: list[str] = Field(min_length=2, max_length=3)


class Reworded(BaseModel):
    question: str = Field(max_length=1500)


@dataclass(frozen=True)
class Brief:
    """What a question is to be about."""

    topic: str
    profile: Profile
    idea: str
    material: str = ""
    focus: str = ""
    avoid: tuple[str, ...] = ()
    spots: tuple[Spot, ...] | None = None  # of the learner's material, if it is the only ground


class Candidate(NamedTuple):
    question: Exercise
    wrong_answer: str


class Examiner:
    def __init__(self, model: Model, grader: Grader, librarian: Librarian) -> None:
        self._model, self._grader, self._librarian = model, grader, librarian
        self.rejections: list[str] = []  # why each was, for the evals

    async def draft(self, brief: Brief, attempt: int = 0) -> Candidate:
        """A question with no fault that code can see. It is not fit to ask until it is vetted."""
        if brief.spots is not None:
            return await self._from_material(brief, brief.spots[2 * attempt :] or brief.spots)
        language = language_of(brief.profile)
        for tries in range(attempt, attempt + ATTEMPTS):
            prompt = render("question", **vars(brief), language=language, again=bool(tries))
            heat = min(0.3 + 0.2 * tries, 0.9)
            draft = await self._model.typed(prompt, Draft, tokens=400, temperature=heat)
            if not (fault := question_fault(draft.question(), brief.avoid, brief.idea)):
                return Candidate(draft.question(), draft.wrong_answer)
            self.rejections.append(fault)
        raise _gave_up(brief)

    async def _from_material(self, brief: Brief, spots: Sequence[Spot]) -> Candidate:
        """Two parts, each on a sentence of its own; one, if the material allows no more."""
        parts: list[Candidate] = []
        for spot in spots:
            avoid = (*brief.avoid, *(part.question.text for part in parts))
            part = await self._grounded(f"{brief.topic}: {brief.idea}", spot, avoid)
            if part and not any(_overlap(part.question, other.question) for other in parts):
                parts.append(part)
            if len(parts) == 2:
                break
        if not parts:
            raise _gave_up(brief)
        rubric = tuple(part.question.rubric[0].removesuffix(".") for part in parts)
        text = " ".join(part.question.text for part in parts)
        return Candidate(Exercise(text, rubric), " ".join(part.wrong_answer for part in parts))

    async def _grounded(self, subject: str, spot: Spot, avoid: Sequence[str]) -> Candidate | None:
        candidate = Candidate(*await self._librarian.write(subject, spot))
        if fault := await self._librarian.fault(candidate.question, subject, spot, avoid):
            self.rejections.append(fault)
        return None if fault else candidate

    async def card(
        self, subject: str, spot: Spot, avoid: Sequence[str], *, deep: bool, graded: bool = True
    ) -> Exercise | None:
        """A vetted question on one sentence, if it yields one. `deep` refuses bare recall."""
        if not (candidate := await self._grounded(subject, spot, avoid)):
            return None
        shallow = deep and not tests_understanding(candidate.question.text)
        fault = "it asks for bare recall" if shallow else None
        if fault := fault or (await self._ungradable(candidate) if graded else None):
            self.rejections.append(fault)
        return None if fault else candidate.question

    async def question(self, brief: Brief, drafted: Candidate | None = None) -> Exercise:
        """A vetted question: the one `drafted` earlier if it passes, or else a new one."""
        for attempt in range(ATTEMPTS):
            candidate = drafted if drafted and not attempt else await self.draft(brief, attempt)
            # The signs of weakness are rough and a draft is slow, so they cost one draft at most.
            fault = None if attempt else await self._weakness(candidate.question)
            if not (fault := fault or await self._ungradable(candidate)):
                return candidate.question
            self.rejections.append(fault)
        raise _gave_up(brief)

    async def _weakness(self, question: Exercise) -> str | None:
        if any(map(is_yes_or_no, question.parts)):
            return "a part can be guessed"
        for part, fact in zip(question.parts, question.rubric, strict=False):
            chances = await self._model.odds(render("asks_for", question=part, fact=fact)) or {}
            if chances.get("no", 0) > ASIDE_ODDS * chances.get("yes", 0):
                return "a part doesn't ask for its fact"
        return None

    async def _ungradable(self, candidate: Candidate) -> str | None:
        """The blind grader has to pass the model answer, and fail a plausible wrong one."""
        question = candidate.question
        answers = (question.model_answer, candidate.wrong_answer)
        own, wrong = await self._model.each(partial(self._passes, question, a) for a in answers)
        return "a wrong answer passes" if own and wrong else None if own else "its own answer fails"

    async def _passes(self, question: Exercise, answer: str) -> bool:
        grade = await self._grader.grade(Submission(question, answer))
        if grade.verdict is Verdict.UNGRADED:
            raise ModelDownError(grade.remark)
        return grade.verdict is Verdict.RIGHT

    async def reworded(self, question: Exercise) -> str:
        """The question in other words, or in its own if the model's would change it."""
        prompt = render("reword", question=question.text)
        reply = await self._model.typed(prompt, Reworded, tokens=240, temperature=0.5)
        wording = printable(reply.question).strip()
        return wording if asks_the_same(wording, question) else question.text

    async def rubric_for(self, topic: str, text: str, material: str = "") -> Exercise:
        """The learner's own question, with a rubric."""

        def question(reply: Rubric) -> Exercise:
            return Exercise(text, tuple(map(one_line, reply.answer)))

        def fault(reply: Rubric) -> str | None:
            return question_fault(Exercise("A question of the learner's", question(reply).rubric))

        prompt = render("rubric", topic=topic, question=text, material=material)
        return question(await self._model.typed(prompt, Rubric, tokens=160, fault=fault))


def _overlap(first: Exercise, second: Exercise) -> bool:
    return (
        gives_away(first.text, second)
        or gives_away(second.text, first)
        or (likeness(first.model_answer, second.model_answer) > 0.5)
    )


def _gave_up(brief: Brief) -> ModelError:
    return ModelError(
        f"The model wrote no sound question on “{brief.idea}”. "
        "Run again, reword the unit, or try another --model."
    )
