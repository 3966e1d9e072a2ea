"""Teaching from sources: a model puts passages into plain words, and none of it shows unverified.

The idea is retold, as `retelling` describes. The example is the source's as it stands, since a
small model misdescribes code; where the source has none, the model sets a case whose outcome must
follow from the source. The misconception is a belief that the source is seen to deny. The tie to
the learner's background is a question, because no source could bear out a statement about it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from pydantic import BaseModel, Field

from tutor.agents.listing_runs import runs_of
from tutor.agents.planner import language_of
from tutor.agents.retelling import Reteller
from tutor.agents.verifier import Claim, Verifier
from tutor.core.course.units import Profile, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.footnotes import Footnotes
from tutor.core.language.headings import headings_in
from tutor.core.language.sentences import CODE, sentences
from tutor.core.language.text import one_line
from tutor.core.language.words import stems
from tutor.core.markup import fence_for, literal
from tutor.core.material.lesson_plan import Excerpt, LessonPlan
from tutor.core.passage import Passage, joined
from tutor.models.model import Model, OnText
from tutor.models.prompt import render

CASES_TRIED = 2
LEAST_NEW = 0.25  # of the words of a case's outcome, that are not the rule's own


class Belief(BaseModel):
    belief: str = Field(max_length=200)


class WorkedCase(BaseModel):
    situation: str = Field(max_length=300)
    question: str = Field(max_length=200)
    answer: str = Field(max_length=400)


class Bridge(BaseModel):
    question: str = Field(max_length=260)


class SourceTeacher:
    def __init__(self, model: Model, verifier: Verifier) -> None:
        self._model, self._verifier = model, verifier
        self.tally: list[bool] = []  # whether each retold sentence was borne out, for the evals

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

        reteller = Reteller(self._model, self._verifier, unit, language, failed, self.tally)

        async def retell(heading: str, excerpts: Sequence[Excerpt]) -> None:
            for excerpt in excerpts:
                statements = await reteller.statements(excerpt)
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
            truth = f"{literal(joined(plan.pitfall))} {notes.mark(plan.pitfall)}"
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
            excerpt=joined(excerpt),
            question=question,
            language=language_of(profile),
        )
        drafts = sentences(await self._model.write(prompt, tokens=110, temperature=0))
        verdicts = await self._verifier.each_follows([Claim(d, joined(excerpt)) for d in drafts])
        return [draft for draft, borne_out in zip(drafts, verdicts, strict=True) if borne_out]

    async def _case(self, plan: LessonPlan, language: str, notes: Footnotes) -> str:
        """A made-up situation, worked out by one of the lesson's rules; empty if none holds up."""
        # The first two are left to the check, whose answers a worked case would give away.
        for spot in [*plan.spots[2 : 2 + CASES_TRIED]] or plan.spots[-1:]:
            prompt = render("worked_case", passage=spot.text, language=language)
            try:
                case = await self._model.typed(prompt, WorkedCase, tokens=170)
                given = f"{spot.text} {case.situation}"
                steps = [Claim(step, given) for step in sentences(case.answer)]
                if not steps or _says_again(case.answer, spot.around):
                    continue
                is_sound = all(await self._verifier.each_follows(steps))
                if is_sound and not await self._verifier.denies(case.situation, spot.text):
                    # Its question only steers the model. Nothing has checked what it presumes.
                    worked = literal(f"{case.situation} {case.answer}")
                    return f"{worked} {notes.mark([spot.passage])}"
            except ModelDownError:
                raise
            except ModelError:
                continue
        return ""

    async def _false_belief(self, pitfall: Sequence[Passage], language: str) -> str:
        """Empty unless the passage is seen to deny it, or a truth might be called a mistake."""
        fact = joined(pitfall)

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
            # A question can take a falsehood for granted, most often about some API.
            if any(name[0] not in rule.text for name in CODE.finditer(draft.question)):
                return "Name nothing from code."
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


def _says_again(outcome: str, passages: Sequence[Passage]) -> bool:
    """Whether it is the rule once more, with next to nothing of a case in it."""
    own = stems(outcome)
    return len(own - stems(joined(passages))) < LEAST_NEW * len(own)


def _as_it_stands(example: Sequence[Passage], mark: str, runs: Mapping[Passage, str]) -> str:
    blocks = []
    for is_code, run in groupby(example, lambda passage: passage.code):
        if not is_code:
            paragraphs: list[list[Passage]] = []
            for passage in run:
                if passage.opens or not paragraphs:
                    paragraphs.append([])
                paragraphs[-1].append(passage)
            blocks += [literal(joined(paragraph)) for paragraph in paragraphs]
            continue
        for listing in run:
            fence = fence_for(listing.text)
            blocks.append(f"{fence}{listing.language}\n{listing.text}\n{fence}")
            if listing in runs:
                blocks.append(runs[listing])
    if example[-1].code:
        return "\n\n".join([*blocks, mark])
    return "\n\n".join(blocks) + f" {mark}"
