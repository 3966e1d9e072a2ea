"""Putting a source's excerpts into plain words, of which none is shown unverified.

Each sentence that the model writes is held against the passages that it retells. The source's own
sentence takes the place of one that fails, so a rejection leaves no hole.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tutor.agents.verifier import Claim, Verifier
from tutor.core.course.units import Mark, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.language import signposts
from tutor.core.language.askable import length
from tutor.core.language.sentences import FORMULA, sentences
from tutor.core.language.text import one_line
from tutor.core.language.words import stems
from tutor.core.material.lesson_plan import Excerpt
from tutor.core.passage import Passage, joined
from tutor.models.model import Model
from tutor.models.prompt import Prompt, render

TOKENS_A_WORD = 1.5  # of an excerpt, that its retelling may take
MOST_LOCAL_RETELLINGS = 2  # in a lesson; each takes about half a minute on two cores


@dataclass(frozen=True)
class Statement:
    """A sentence that may be shown, and the passage that it stands for."""

    text: str
    passage: Passage


class Reteller:
    """For one lesson. It is one conversation, so the model knows what it has explained already."""

    def __init__(
        self,
        model: Model,
        verifier: Verifier,
        unit: Unit,
        language: str,
        failed: str,
        tally: list[bool],
    ) -> None:
        self._model, self._verifier = model, verifier
        self._unit, self._language, self._failed = unit, language, failed
        self._tally = tally
        self._conversation: Prompt | None = None
        self._last_said = ""
        self._retellings = 0

    async def statements(self, excerpt: Excerpt) -> list[Statement]:
        if self._is_quoted(excerpt):
            return _quoted(excerpt)
        self._retellings += 1
        prompt = self._prompt(excerpt)
        statements = await self._retold(prompt, excerpt)
        self._conversation = prompt
        self._last_said = " ".join(statement.text for statement in statements)
        return statements

    def _is_quoted(self, excerpt: Excerpt) -> bool:
        if self._language != "English":
            return False  # the source may be in another language than the learner's
        if not _can_be_retold(excerpt):
            return True
        if not self._model.local:
            return False
        # A small model drops a "should" or a "standard" from about one sentence in sixty, and the
        # verifier lets that pass. So it retells only once the source's own words have failed.
        return self._unit.mark is Mark.NEW or self._retellings == MOST_LOCAL_RETELLINGS

    def _prompt(self, excerpt: Excerpt) -> Prompt:
        values = {"excerpt": joined(excerpt), "language": self._language}
        if self._conversation:
            return self._conversation.then(self._last_said, render("retell_more", **values))
        again = self._unit.mark is Mark.TAUGHT
        return render("retell", unit=self._unit.title, again=again, failed=self._failed, **values)

    async def _retold(self, prompt: Prompt, excerpt: Excerpt) -> list[Statement]:
        tokens = round(TOKENS_A_WORD * length(joined(excerpt))) + 20
        try:
            written = await self._model.write(prompt, tokens=tokens, temperature=0)
            drafts = list(dict.fromkeys(one_line(s).lstrip("-*# ") for s in sentences(written)))
            grounds = [_nearest(draft, excerpt) for draft in drafts]
            claims = [
                Claim(draft, _context(draft, ground, excerpt))
                for draft, ground in zip(drafts, grounds, strict=True)
            ]
            verdicts = await self._verifier.each_follows(claims)
        except ModelDownError:
            raise
        except ModelError:  # the source's own words make a lesson without the model's
            return _quoted(excerpt)
        self._tally += verdicts
        keys = self._unit.question.passages if self._unit.question else ()
        return _mended(list(zip(drafts, grounds, verdicts, strict=True)), excerpt, keys)


def _quoted(excerpt: Sequence[Passage]) -> list[Statement]:
    return [Statement(passage.text, passage) for passage in excerpt]


def _can_be_retold(excerpt: Excerpt) -> bool:
    """The verifier can't tell one formula from another, nor judge talk of a listing unseen."""
    text = joined(excerpt)
    is_particular = any(signposts.is_particular(passage.text) for passage in excerpt)
    return len(excerpt) > 1 and not FORMULA.search(text) and not is_particular


def _nearest(draft: str, excerpt: Sequence[Passage]) -> Passage:
    """The sentence that a draft most likely retells."""
    own = stems(draft)
    return max(excerpt, key=lambda passage: len(own & stems(passage.text)))


def _context(draft: str, ground: Passage, excerpt: Sequence[Passage]) -> str:
    """The sentence and its neighbours, which are quicker to read than the whole excerpt.

    A draft in another language can't be traced by its words, and is held against the whole.
    """
    at = excerpt.index(ground)
    near = joined(excerpt[max(at - 1, 0) : at + 2])
    traced = len(stems(draft) & stems(near)) >= len(stems(draft)) / 2
    return near if traced else joined(excerpt)


def _mended(
    drafts: Sequence[tuple[str, Passage, bool]], excerpt: Sequence[Passage], keys: Sequence[Passage]
) -> list[Statement]:
    """The drafts that were borne out, and the source's words wherever that leaves a hole.

    A sentence is either retold or quoted, never both. What will be asked is never missing.
    """
    if not any(borne_out for _, _, borne_out in drafts):
        return _quoted(excerpt)
    quoted = {ground for _, ground, borne_out in drafts if not borne_out}
    retold = {ground for _, ground, borne_out in drafts if borne_out}
    asked = {key.text for key in keys}
    quoted |= {p for p in excerpt if p.text in asked and p not in retold}

    statements: list[Statement] = []
    for at, passage in enumerate(excerpt):
        if passage not in quoted:
            statements += [Statement(d, passage) for d, ground, _ in drafts if ground is passage]
            continue
        before = excerpt[at - 1] if at else None
        if before and signposts.leans_back(passage.text) and before not in quoted | retold:
            statements.append(Statement(before.text, before))  # or "this" would mean nothing
        statements.append(Statement(passage.text, passage))
    return statements
