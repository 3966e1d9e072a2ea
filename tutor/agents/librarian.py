"""The librarian finds things in passages and names them. It writes nothing that is taught."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from tutor.agents.verifier import Stated
from tutor.core.language.text import one_line
from tutor.core.passage import Passage
from tutor.models.model import Model
from tutor.models.prompt import render

SHORTLIST = 10


class Title(BaseModel):
    title: str = Field(min_length=2, max_length=80)


class Selection(BaseModel):
    passages: list[int] = Field(max_length=SHORTLIST)


class Librarian:
    def __init__(self, model: Model, judge: Model) -> None:
        self._model, self._judge = model, judge

    async def settles(self, question: str, context: str) -> bool:
        """Whether the text holds the answer, and isn't merely on the same subject."""
        prompt = render("study_settles", passage=context, question=question)
        return (await self._judge.typed(prompt, Stated, tokens=12)).stated

    async def key_facts(self, subject: str, shortlist: Sequence[Passage]) -> list[Passage]:
        """Those of the passages that matter most to the subject, best first."""
        if not shortlist:
            return []
        prompt = render("pick_passages", subject=subject, passages=[p.text for p in shortlist])
        selection = await self._judge.typed(prompt, Selection, tokens=50)
        return [shortlist[n - 1] for n in selection.passages if 0 < n <= len(shortlist)]

    async def title(self, passages: Sequence[Passage]) -> str:
        """A name for a stretch of text that has no heading."""
        prompt = render("study_title", passage=" ".join(passage.text for passage in passages))
        reply = await self._model.typed(prompt, Title, tokens=30)
        return one_line(reply.title).rstrip(".")
