"""Teaching from sources: a model puts passages into plain words, and none of it shows unverified.

A lesson has three parts. The idea is retold an excerpt at a time; each sentence is held against its
excerpt, and the source's own sentence takes the place of one that fails. The example is the
source's as it stands, since a small model misdescribes code; where the source has none, the model
sets a case, whose outcome must follow from the source. The misconception is a belief that the
source is seen to deny. The tie to the learner's background is a question, because no source could
bear out a statement about it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from pydantic import BaseModel, Field

from tutor.agents.listing_runs import runs_of
from tutor.agents.planner import language_of
from tutor.agents.verifier import Claim, Verifier
from tutor.core.course.units import Mark, Profile, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.footnotes import Footnotes
from tutor.core.language import signposts
from tutor.core.language.askable import length
from tutor.core.language.headings import headings_in
from tutor.core.language.sentences import FORMULA, sentences
from tutor.core.language.text import one_line
from tutor.core.language.words import stems
from tutor.core.markup import fence_for, literal
from tutor.core.material.lesson_plan import Excerpt, LessonPlan
from tutor.core.passage import Passage
from tutor.models.model import Model, OnText
from tutor.models.prompt import Prompt, render

TOKENS_A_WORD = 1.5  # of an excerpt, that its retelling may take
CASES_TRIED = 2


class Belief(BaseModel):
    belief: str = Field(max_length=200)


class WorkedCase(BaseModel):
    situation: str = Field(max_length=300)
    question: str = Field(max_length=200)
    answer: str = Field(max_length=400)


class Bridge(BaseModel):
    question: str = Field(max_length=260)


@dataclass(frozen=True)
class Statement:
    """A sentence that may be shown, and the passage that it stands for."""

    text: str
    passage: Passage


class SourceTeacher:
    def __init__(self, model: Model, verifier: Verifier) -> None:
        self._model, self._verifier = model, verifier
        self.drafted = self.replaced = 0  # sentences, for the evals

    async def lesson(
        self, unit: Unit, plan: LessonPlan, profile: Profile, failed: str, on_text: OnText
    ) -> str:
        """In Markdown. `on_text` hears the whole so far, each time that a piece is verified."""
        language = language_of(profile)
        headings = headings_in(language)
        notes, pieces = Footnotes(), list[str]()

        def show(*more: str) -> None:
            pieces.extend(piece for piece in more if piece)
            on_text("\n\n".join(pieces))

        keys = unit.question.passages if unit.question else ()
        conversation: Prompt | None = None
        said = ""

        async def retell(heading: str, excerpts: Sequence[Excerpt]) -> None:
            nonlocal conversation, said
            for excerpt in excerpts:
                values = {"excerpt": _joined(excerpt), "language": language}
                if conversation is None:
                    again = unit.mark is Mark.TAUGHT
                    prompt = render("retell", unit=unit.title, again=again, failed=failed, **values)
                else:  # one conversation, so that the model knows what it has explained already
                    prompt = conversation.then(said, render("retell_more", **values))
                # A local model is slow, so it retells the second while the first is being read.
                is_awaited = self._model.local and not pieces and unit.mark is Mark.NEW
                if language == "English" and (is_awaited or not _can_be_retold(excerpt)):
                    statements = _quoted(excerpt)
                else:
                    statements = await self._retold(prompt, excerpt, keys)
                    conversation, said = prompt, " ".join(each.text for each in statements)
                text = literal(" ".join(statement.text for statement in statements))
                mark = notes.mark([statement.passage for statement in statements])
                show(f"### {heading}" if excerpt is excerpts[0] else "", f"{text} {mark}")

        await retell(headings.idea, plan.idea)
        if plan.example:
            runs = await runs_of(plan.example)
            example = _as_it_stands(plan.example, notes.mark(plan.example), runs)
        else:
            example = await self._case(plan, language, notes)
        if example:
            show(f"### {headings.example}", example)
            show(await self._bridge(unit, plan.spots[0].passage, profile))
        await retell(headings.further if plan.idea else headings.idea, plan.further)
        if plan.pitfall:
            belief = await self._false_belief(plan.pitfall, language)
            truth = f"{literal(_joined(plan.pitfall))} {notes.mark(plan.pitfall)}"
            if belief:
                show(f"### {headings.misconception}", f"✗ “{literal(belief)}”", f"✓ {truth}")
            else:
                show("### Take note", truth)
        show(notes.listing())
        return "\n\n".join(pieces)

    async def answer(
        self, question: str, excerpt: Sequence[Passage], profile: Profile
    ) -> list[str]:
        """A reply to the learner's question: those of its sentences that the excerpt bears out."""
        prompt = render(
            "answer_from",
            excerpt=_joined(excerpt),
            question=question,
            language=language_of(profile),
        )
        drafts = sentences(await self._model.write(prompt, tokens=110, temperature=0))
        verdicts = await self._verifier.each_follows([Claim(d, _joined(excerpt)) for d in drafts])
        return [draft for draft, borne_out in zip(drafts, verdicts, strict=True) if borne_out]

    async def _retold(
        self, prompt: Prompt, excerpt: Sequence[Passage], keys: Sequence[Passage]
    ) -> list[Statement]:
        tokens = round(TOKENS_A_WORD * length(_joined(excerpt))) + 20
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
        self.drafted += len(drafts)
        self.replaced += verdicts.count(False)
        return _mended(list(zip(drafts, grounds, verdicts, strict=True)), excerpt, keys)

    async def _case(self, plan: LessonPlan, language: str, notes: Footnotes) -> str:
        """A made-up situation, worked out by one of the lesson's rules; empty if none holds up."""
        # The first two are left to the check, whose answers a worked case would give away.
        for spot in [*plan.spots[2 : 2 + CASES_TRIED]] or plan.spots[-1:]:
            prompt = render("worked_case", passage=spot.text, language=language)
            try:
                case = await self._model.typed(prompt, WorkedCase, tokens=170)
                given = f"{spot.text} {case.situation}"
                steps = [Claim(step, given) for step in sentences(case.answer)]
                is_sound = steps and all(await self._verifier.each_follows(steps))
                if is_sound and not await self._verifier.denies(case.situation, spot.text):
                    setting = literal(f"{case.situation} {case.question}")
                    return f"{setting}\n\n{literal(case.answer)} {notes.mark([spot.passage])}"
            except ModelDownError:
                raise
            except ModelError:
                continue
        return ""

    async def _false_belief(self, pitfall: Sequence[Passage], language: str) -> str:
        """Empty unless the passage is seen to deny it, or a truth might be called a mistake."""
        fact = _joined(pitfall)

        async def fault(draft: Belief) -> str | None:
            if await self._verifier.denies(draft.belief, fact):
                return None
            return "The fact doesn't contradict that. State the opposite of the fact."

        prompt = render("false_belief", fact=fact, language=language)
        with suppress(ModelError):
            draft = await self._model.typed(prompt, Belief, tokens=70, fault=fault, attempts=2)
            return one_line(draft.belief)
        return ""

    async def _bridge(self, unit: Unit, rule: Passage, profile: Profile) -> str:
        """A question that ties the lesson to what the learner knows; empty if there is none."""
        if not profile.background:
            return ""

        def fault(draft: Bridge) -> str | None:
            asked = sentences(draft.question)
            if asked and all(sentence.endswith(("?", "？")) for sentence in asked):
                return None
            return "Give one question, and no statement."

        prompt = render(
            "bridge",
            unit=unit.title,
            rule=rule.text,
            background=profile.background,
            language=language_of(profile),
        )
        with suppress(ModelError):
            draft = await self._model.typed(prompt, Bridge, tokens=90, fault=fault, attempts=2)
            return f"*{literal(draft.question)}*"
        return ""


def _joined(passages: Sequence[Passage]) -> str:
    return " ".join(passage.text for passage in passages)


def _quoted(excerpt: Sequence[Passage]) -> list[Statement]:
    return [Statement(passage.text, passage) for passage in excerpt]


def _can_be_retold(excerpt: Excerpt) -> bool:
    """The verifier can't tell one formula from another, nor judge talk of a listing unseen."""
    text = _joined(excerpt)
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
    near = _joined(excerpt[max(at - 1, 0) : at + 2])
    traced = len(stems(draft) & stems(near)) >= len(stems(draft)) / 2
    return near if traced else _joined(excerpt)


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


def _as_it_stands(example: Sequence[Passage], mark: str, runs: Mapping[Passage, str]) -> str:
    blocks = []
    for is_code, run in groupby(example, lambda passage: passage.code):
        if not is_code:
            paragraphs: list[list[Passage]] = []
            for passage in run:
                if passage.opens or not paragraphs:
                    paragraphs.append([])
                paragraphs[-1].append(passage)
            blocks += [literal(_joined(paragraph)) for paragraph in paragraphs]
            continue
        for listing in run:
            fence = fence_for(listing.text)
            blocks.append(f"{fence}{listing.language}\n{listing.text}\n{fence}")
            if listing in runs:
                blocks.append(runs[listing])
    if example[-1].code:
        return "\n\n".join([*blocks, mark])
    return "\n\n".join(blocks) + f" {mark}"
