"""The librarian writes only from the learner's material, and checks that it has."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field

from tutor.core.exercise import Exercise
from tutor.core.language import askable
from tutor.core.language.question_faults import grounded_fault, without_example
from tutor.core.language.text import one_line, sentences, stems, words
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage
from tutor.core.web_passage import WebPassage, has_specifics
from tutor.judges.rubric.prober import is_latin
from tutor.models.entailment import Entailment, Inference
from tutor.models.model import Model
from tutor.models.prompt import render

LEAST_SHARED, LEAST_SHARED_ALONE = 0.5, 0.65  # of a claim's words; alone, with no second opinion
BEARS_OUT, DENIES = 2.0, 4.0  # log-odds; to be told that you are mistaken takes more
_ENGLISH = {"the", "of", "and", "to", "is", "that", "it", "with"}


class Written(BaseModel):
    question: str = Field(max_length=300)
    answer: str = Field(max_length=350)
    wrong_answer: str = Field(max_length=250)


class Stated(BaseModel):
    stated: bool


class Titled(BaseModel):
    title: str = Field(min_length=2, max_length=80)


class Bearing(NamedTuple):
    """The line that bears a claim out, or else the one that denies it."""

    supports: Passage | None = None
    against: Passage | None = None


class Librarian:
    def __init__(self, model: Model, judge: Model, entailment: Entailment | None) -> None:
        self._model, self._judge, self._entailment = model, judge, entailment

    async def write(self, subject: str, spot: Spot) -> tuple[Exercise, str]:
        """A question on the spot with its key, and a wrong answer. None of it is checked yet."""
        prompt = render(
            "study_question",
            subject=subject,
            passage=spot.passage,
            key=spot.line.text,
            angle=askable.angle(spot.line.text),
            foreign=len(_ENGLISH & set(words(spot.passage))) < 2,
        )
        reply = await self._model.typed(prompt, Written, tokens=220, temperature=0.1)
        key = without_example(one_line(reply.answer))
        return Exercise(one_line(reply.question), (key,)), reply.wrong_answer

    async def fault(
        self, question: Exercise, subject: str, spot: Spot, avoid: Sequence[str]
    ) -> str | None:
        """Why the question can't be asked, if it can't. The cheap checks come first."""
        if fault := grounded_fault(question, spot, subject, tuple(avoid)):
            return fault
        if not await self.follows(question.model_answer, spot.passage, asked=question.text):
            return "the passage doesn't say that"
        return None

    async def follows(self, claim: str, passage: str, asked: str = "") -> bool:
        """Whether the passage says so: its words, its figures, and a model's reading."""
        own = stems(claim) - stems(asked) or stems(claim)
        shared = len(own & stems(passage)) / max(len(own), 1)
        if not has_specifics(WebPassage(passage, "", ""), claim) or shared < LEAST_SHARED:
            return False
        if read := await self._read(claim, [passage]):
            return read[0].follows > 0
        if shared < LEAST_SHARED_ALONE:
            return False
        prompt = render("study_follows", passage=passage, claim=claim)
        return (await self._judge.typed(prompt, Stated, tokens=12)).stated

    async def bearing(self, claim: str, spots: Sequence[Spot]) -> Bearing | None:
        """None if the entailment model can't say. Out of context, it misreads half the lines."""
        if not (read := await self._read(claim, [spot.passage for spot in spots])):
            return None
        pairs = list(zip(spots, read, strict=True))
        denial = max(inference.contradicts for inference in read)
        if max(inference.follows for inference in read) > BEARS_OUT:
            backing = [
                spot.line
                for spot, inference in pairs
                if inference.follows > max(BEARS_OUT, denial)
                and has_specifics(WebPassage(spot.passage, "", ""), claim)
            ]
            return Bearing(supports=await self._plainest(claim, backing, lambda i: i.follows))
        denying = [spot.line for spot, inference in pairs if inference.contradicts > DENIES]
        return Bearing(against=await self._plainest(claim, denying, lambda i: i.contradicts))

    async def _plainest(
        self, claim: str, lines: Sequence[Passage], strength: Callable[[Inference], float]
    ) -> Passage | None:
        """The one to quote, which will be read without its neighbours."""
        read = await self._read(claim, [line.text for line in lines]) if lines[1:] else []
        return lines[read.index(max(read, key=strength))] if read else next(iter(lines), None)

    async def _read(self, claim: str, passages: Sequence[str]) -> list[Inference]:
        if not (self._entailment and passages and all(map(is_latin, passages))):
            return []
        pairs = [(passage.replace("`", ""), claim.replace("`", "")) for passage in passages]
        return await self._entailment.infer(pairs)

    async def settles(self, question: str, passage: str) -> bool:
        prompt = render("study_settles", passage=passage, question=question)
        return (await self._judge.typed(prompt, Stated, tokens=12)).stated

    async def summary(self, subject: str, lines: Sequence[Passage]) -> list[tuple[str, Passage]]:
        """The passage retold. Only sentences that it bears out are kept, each with its ground."""
        passage = " ".join(line.text for line in lines)
        prompt = render("study_summary", subject=subject, passage=passage)
        kept = []
        for sentence in sentences(await self._model.write(prompt, tokens=170, temperature=0.1))[:5]:
            close = sorted(lines, key=lambda line: -len(stems(line.text) & stems(sentence)))[:3]
            premise = " ".join(line.text for line in sorted(close, key=lambda line: line.number))
            if "passage" not in words(sentence) and await self.follows(sentence, premise):
                kept.append((sentence, close[0]))
        return kept

    async def title(self, lines: Sequence[Passage]) -> str:
        prompt = render("study_title", passage=" ".join(line.text for line in lines))
        return one_line((await self._model.typed(prompt, Titled, tokens=30)).title).rstrip(".")
