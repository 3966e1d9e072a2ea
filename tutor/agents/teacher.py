"""The teacher: lessons, replies in chat, hints and hands-on tasks."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence

from pydantic import BaseModel

from tutor.agents.planner import language_of
from tutor.core.course.units import Freshness, Mark, Profile, Unit
from tutor.core.language.caveats import caveated, until_first_claim
from tutor.core.language.headings import headings_in
from tutor.core.language.sentences import unrepeated
from tutor.core.language.text import one_line
from tutor.models.model import Model, OnText
from tutor.models.prompt import Prompt, render

Verify = Callable[[str], Awaitable[Mapping[str, str]]]  # from a text to its claims' marks


class Task(BaseModel):
    task: str


def _depth(minutes: int) -> tuple[str, int]:
    """How long the concept runs, and the most words in the example."""
    if minutes <= 15:
        return "one short paragraph", 80
    return ("two short paragraphs", 120) if minutes <= 30 else ("three paragraphs", 180)


def _shown(text: str, *, finished: bool, marks: Mapping[str, str] | None) -> str:
    """The model's own headings are demoted, since code sets a lesson's structure."""
    labelled = caveated(text, finished=finished, marks=marks)
    pieces = re.split(r"(```.*?(?:```|\Z))", labelled, flags=re.S)
    return "".join(
        p if p.startswith("```") else re.sub(r"(?m)^#{1,3} ", "#### ", p) for p in pieces
    )


def lesson_parts(note: str) -> list[str]:
    """The concept, example and misconception of the last lesson in a note."""
    prose = re.sub(r"(?s)```.*?```", lambda code: code[0].replace("\n###", "\n ###"), note)
    return [part.strip() for part in re.split(r"(?m)^### .*$", prose)[1:]][-3:]


class Teacher:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def _write(
        self,
        prompt: Prompt,
        tokens: int,
        profile: Profile,
        on_text: OnText,
        verify: Verify | None,
        earlier: str = "",
    ) -> tuple[str, str]:
        """The model's own text, and that text as shown. A claim holds the stream for its check."""
        marks: Mapping[str, str] | None = {} if profile.freshness is Freshness.FAST_MOVING else None

        def show(part: str) -> None:
            shown = _shown(unrepeated(part, earlier), finished=False, marks=marks)
            on_text(until_first_claim(shown) if verify else shown)

        raw = await self._model.write(prompt, tokens=tokens, temperature=0.2, on_text=show)
        raw = unrepeated(raw, earlier) or raw
        return raw, _shown(raw, finished=True, marks=await verify(raw) if verify else marks)

    def opening(
        self, topic: str, profile: Profile, unit: Unit, failed: str, facts: Sequence[str] = ()
    ) -> Prompt:
        return render(
            "lesson",
            facts=facts,
            topic=topic,
            profile=profile,
            unit=unit,
            again=unit.mark is Mark.TAUGHT,
            failed=failed,
            paragraphs=_depth(profile.minutes)[0],
            language=language_of(profile),
        )

    async def lesson(
        self,
        topic: str,
        profile: Profile,
        unit: Unit,
        failed: str,
        on_text: OnText,
        facts: Sequence[str] = (),
        verify: Verify | None = None,
    ) -> str:
        """Three turns of one conversation, so that a small model can't leave a part out."""
        words, language = _depth(profile.minutes)[1], language_of(profile)
        prompt = self.opening(topic, profile, unit, failed, facts)
        following = [
            render("lesson_example", profile=profile, words=words, language=language),
            render("lesson_misconception", language=language),
        ]
        text = ""
        for heading, tokens in zip(
            headings_in(language)[:3], (words * 3, words * 4, 220), strict=True
        ):
            text += f"### {heading}\n\n"

            def show(part: str, before: str = text) -> None:
                on_text(before + part)

            part, shown = await self._write(prompt, tokens, profile, show, verify, text)
            text += shown + "\n\n"
            if following:
                prompt = prompt.then(part[-3000:], following.pop(0))
        return text.rstrip()

    async def reply(
        self,
        topic: str,
        profile: Profile,
        message: str,
        *,
        lesson: str = "",
        earlier: Sequence[tuple[str, str]] = (),
        open_question: str = "",
        on_text: OnText = lambda _: None,
        facts: Sequence[str] = (),
        verify: Verify | None = None,
    ) -> str:
        prompt = render(
            "chat",
            facts=facts,
            topic=topic,
            message=message,
            lesson=lesson,
            earlier=earlier,
            open_question=open_question,
            language=language_of(profile),
        )
        return (await self._write(prompt, 260, profile, on_text, verify))[1]

    async def hint(self, question: str, profile: Profile) -> str:
        prompt = render("hint", question=question, language=language_of(profile))
        return caveated(await self._model.write(prompt, tokens=60))

    async def task(self, topic: str, profile: Profile, unit: str) -> str:
        prompt = render("task", topic=topic, unit=unit, language=language_of(profile))
        reply = await self._model.typed(prompt, Task, tokens=160, temperature=0.4)
        return caveated(one_line(reply.task))
