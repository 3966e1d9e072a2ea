"""The verifier says whether passages bear a claim out. Nothing is cited without its word.

The entailment model decides where it can read the text, since it doesn't share the writer's
mistakes. Elsewhere the grading model does. Either way code has a veto: a claim with a figure or a
name that the passage lacks is not borne out. A model only ever picks among passages that code
found, so it can't invent a citation.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tutor.core.language.scripts import Script
from tutor.core.language.specifics import has_specifics
from tutor.core.language.words import stems
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage
from tutor.models.entailment import Entailment, Inference
from tutor.models.model import Model
from tutor.models.prompt import render

# In log-odds. To be told that you are mistaken takes more than to be agreed with.
BEARS_OUT, DENIES = 2.0, 4.0
# A language model's pick has no second opinion, so it must also share this much of a claim's words.
SHARED_TO_SUPPORT, SHARED_TO_DENY = 0.6, 0.4
MOST_TO_PICK_FROM = 3


class Claim(NamedTuple):
    text: str
    context: str  # the passages that it should follow from, run together


class Bearing(NamedTuple):
    """The passage that bears a claim out, and one that denies it. With neither it is unsettled."""

    supports: Passage | None = None
    against: Passage | None = None


class Stated(BaseModel):
    stated: bool


class Comparison(BaseModel):
    passage: int
    finding: Literal["same", "different", "silent"]


class Verifier:
    def __init__(self, checker: Model, entailment: Entailment | None) -> None:
        self._checker, self._entailment = checker, entailment

    async def follows(self, claim: str, context: str) -> bool:
        (borne_out,) = await self.each_follows([Claim(claim, context)])
        return borne_out

    async def each_follows(self, claims: Sequence[Claim]) -> list[bool]:
        """For each claim, whether its context says so. Several at once cost less."""
        exact = [claim for claim in claims if has_specifics(claim.context, claim.text)]
        if readings := await self._read(exact):
            verdicts = [reading.follows > BEARS_OUT for reading in readings]
        else:
            verdicts = await self._checker.each(partial(self._is_stated, claim) for claim in exact)
        borne_out = dict(zip(exact, verdicts, strict=True))
        return [borne_out.get(claim, False) for claim in claims]

    async def denies(self, claim: str, context: str) -> bool:
        """Whether the context says otherwise, which is more than not saying so."""
        if readings := await self._read([Claim(claim, context)]):
            return readings[0].contradicts > DENIES
        comparison = await self._compared(claim, [context])
        return comparison.finding == "different"

    async def bearing(self, claim: str, spots: Sequence[Spot]) -> Bearing:
        """Which of these sentences settles the claim. Each is read among its neighbours.

        Out of context, the entailment model misreads half of them.
        """
        readings = await self._read([Claim(claim, spot.text) for spot in spots])
        if not readings:
            return await self._picked(claim, [spot.passage for spot in spots[:MOST_TO_PICK_FROM]])

        read = list(zip(spots, readings, strict=True))
        if max(reading.follows for reading in readings) <= BEARS_OUT:
            denying = [spot.passage for spot, reading in read if reading.contradicts > DENIES]
            return Bearing(against=await self._plainest(claim, denying, lambda r: r.contradicts))

        # Where another sentence denies the claim more firmly, it stays unsettled.
        bar = max(BEARS_OUT, *(reading.contradicts for reading in readings))
        backing = [
            spot.passage
            for spot, reading in read
            if reading.follows > bar and has_specifics(f"{spot.passage.file} {spot.text}", claim)
        ]
        return Bearing(supports=await self._plainest(claim, backing, lambda r: r.follows))

    async def _plainest(
        self, claim: str, passages: Sequence[Passage], strength: Callable[[Inference], float]
    ) -> Passage | None:
        """The one to quote, which the learner will read without its neighbours."""
        if len(passages) <= 1:
            return passages[0] if passages else None
        alone = await self._read([Claim(claim, passage.text) for passage in passages])
        if not alone:
            return passages[0]
        return passages[alone.index(max(alone, key=strength))]

    async def _read(self, claims: Sequence[Claim]) -> list[Inference]:
        """Empty if there is no entailment model, or it can't read the script."""
        legible = all(Script.of(claim.context, claim.text) is Script.LATIN for claim in claims)
        if self._entailment is None or not claims or not legible:
            return []
        pairs = [(claim.context.replace("`", ""), claim.text.replace("`", "")) for claim in claims]
        return await self._entailment.infer(pairs)

    async def _is_stated(self, claim: Claim) -> bool:
        prompt = render("study_follows", passage=claim.context, claim=claim.text)
        return (await self._checker.typed(prompt, Stated, tokens=12)).stated

    async def _compared(self, claim: str, texts: Sequence[str]) -> Comparison:
        prompt = render("check_claim", claim=claim, passages=texts)
        return await self._checker.typed(prompt, Comparison, tokens=30)

    async def _picked(self, claim: str, passages: Sequence[Passage]) -> Bearing:
        if not any(_shared(claim, passage) >= SHARED_TO_DENY for passage in passages):
            return Bearing()
        comparison = await self._compared(claim, [passage.text for passage in passages])
        if not 0 < comparison.passage <= len(passages):
            return Bearing()

        passage = passages[comparison.passage - 1]
        shared = _shared(claim, passage)
        exact = has_specifics(f"{passage.place} {passage.text}", claim)
        if comparison.finding == "same" and exact and shared >= SHARED_TO_SUPPORT:
            return Bearing(supports=passage)
        if comparison.finding == "different" and shared >= SHARED_TO_DENY:
            return Bearing(against=passage)
        return Bearing()


def _shared(claim: str, passage: Passage) -> float:
    """The share of the claim's words in the passage, apart from those that name its subject."""
    own = stems(claim) - stems(passage.heading or passage.file) or stems(claim)
    return len(own & stems(passage.text)) / max(len(own), 1)
