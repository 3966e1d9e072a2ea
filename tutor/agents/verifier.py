"""The fact-checker. The model only picks among numbered passages, so it can't write an address."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from tutor.core.language.text import stems
from tutor.core.web_passage import WebPassage, conflict, has_specifics, nearest, specifics
from tutor.judges.rubric.prober import is_latin
from tutor.models.entailment import Entailment
from tutor.models.model import Model
from tutor.models.prompt import render

CANDIDATES, SHORTLIST, MOST_FACTS = 3, 10, 4
LEAST_SHARED = 0.4  # of a claim's words, for a passage to be about it
LEAST_SHARED_ALONE = 0.6  # to verify it with no second opinion
CLEARLY = 2.0  # log-odds


class Checked(BaseModel):
    passage: int
    finding: Literal["same", "different", "silent"]


class Picked(BaseModel):
    passages: list[int] = Field(max_length=SHORTLIST)


@dataclass(frozen=True)
class Finding:
    """With neither passage the claim is unverified; with both, the sources disagree."""

    supports: WebPassage | None = None
    against: WebPassage | None = None


def _share(claim: str, passage: WebPassage) -> float:
    """Of the claim's words, apart from those that only name the page's subject."""
    own = stems(claim) - stems(passage.title) or stems(claim)
    return len(own & stems(passage.text)) / max(len(own), 1)


class Verifier:
    """Passages come best source first."""

    def __init__(self, model: Model, entailment: Entailment | None) -> None:
        self._model, self._entailment = model, entailment

    async def facts(self, subject: str, passages: Sequence[WebPassage]) -> list[Finding]:
        """What the pages say on a subject. Where two disagree, the better source's word stands."""
        if not (shortlist := nearest(passages, subject, SHORTLIST)):
            return []
        prompt = render("pick_passages", subject=subject, passages=[p.text for p in shortlist])
        reply = await self._model.typed(prompt, Picked, tokens=50)
        found: dict[WebPassage, Finding] = {}
        for picked in (shortlist[n - 1] for n in reply.passages if 0 < n <= len(shortlist)):
            best, *rivals = (p for p in passages if p is picked or conflict(p, picked))
            rival = next((p for p in rivals if conflict(p, best)), None)
            found.setdefault(best, Finding(best, rival))
        return list(found.values())[:MOST_FACTS]

    async def check(self, claim: str, passages: Sequence[WebPassage]) -> Finding:
        close = nearest(passages, claim, CANDIDATES)
        if not any(_share(claim, passage) >= LEAST_SHARED / 2 for passage in close):
            return Finding()
        prompt = render("check_claim", claim=claim, passages=[p.text for p in close])
        reply = await self._model.typed(prompt, Checked, tokens=30)
        if not 0 < reply.passage <= len(close):
            return Finding()
        passage = close[reply.passage - 1]
        supports, contradicts = await self._confirmed(claim, passage, reply.finding)
        if not supports:
            return Finding(against=passage if contradicts else None)
        rival = next((p for p in passages if conflict(p, passage)), None)
        if rival and passages.index(rival) < passages.index(passage):
            return Finding(against=rival)
        return Finding(passage, rival)

    async def _confirmed(self, claim: str, passage: WebPassage, finding: str) -> tuple[bool, bool]:
        """Whether the passage supports the claim, and whether it contradicts it."""
        exact, shared = has_specifics(passage, claim), _share(claim, passage)
        if self._entailment is None or not is_latin(passage.text):
            supports = finding == "same" and exact and shared >= LEAST_SHARED_ALONE
            return supports, finding == "different" and shared >= LEAST_SHARED
        premise = f"{passage.title}. {passage.text}".replace("`", "")
        (second,) = await self._entailment.infer([(premise, claim.replace("`", ""))])
        supports = exact and second.follows > (0 if finding == "same" else CLEARLY)
        differs = finding == "different" or bool(specifics(claim) and not exact)
        return supports, differs and second.contradicts > CLEARLY and shared >= LEAST_SHARED
