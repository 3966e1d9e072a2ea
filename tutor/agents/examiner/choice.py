"""The setter of a level quiz. A fresh call that isn't shown the key has to find it twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tutor.core.language import option_faults
from tutor.core.language.text import one_line, printable
from tutor.judges.rubric.prober import LEAST_SHARE
from tutor.models.model import Model
from tutor.models.prompt import render

CERTAIN = 0.8  # the chance that the blind call gives to the key, among the letters
Option = Annotated[str, Field(max_length=200)]


class Threads(BaseModel):
    threads: list[Annotated[str, Field(max_length=50)]] = Field(min_length=4, max_length=6)


class Choice(BaseModel):
    fact: str = Field(max_length=300)
    question: str = Field(max_length=500)
    right: Option
    wrong: list[Option] = Field(min_length=3, max_length=3)


class Letter(BaseModel):
    letter: Literal["A", "B", "C", "D", "E"]


@dataclass(frozen=True)
class Slot:
    """The place in a bank that a question is to fill."""

    topic: str
    thread: str
    level: int
    language: str
    facts: tuple[str, ...] = ()


class Setter:
    def __init__(self, model: Model, judge: Model) -> None:
        self._model, self._judge = model, judge
        self.rejections: list[str] = []  # why each was, for the evals

    async def threads(self, topic: str, goal: str, notes: str) -> list[str]:
        prompt = render("threads", topic=topic, goal=goal, notes=notes)
        return list(map(one_line, (await self._model.typed(prompt, Threads, tokens=90)).threads))

    async def question(self, slot: Slot, asked: Sequence[str], attempt: int) -> Choice | None:
        """None if the draft is unfair or its key is in doubt. `asked` holds the bank's texts."""
        advice = "Ask about a lesser-known point, with short options." if attempt > 1 else ""
        prompt = render("choice_question", **vars(slot), advice=advice)
        heat = min(0.2 + 0.2 * attempt, 0.9)
        raw = await self._model.typed(prompt, Choice, tokens=260, temperature=heat)
        draft = Choice(
            fact=one_line(raw.fact),
            question=printable(raw.question).strip(),
            right=one_line(raw.right).rstrip("."),
            wrong=[one_line(option).rstrip(".") for option in raw.wrong],
        )
        fault = option_faults.fault(draft.question, draft.right, draft.wrong, asked)
        if not fault and not await self._is_found(slot.topic, draft):
            fault = "The blind call did not pick the key."
        self.rejections += [fault] if fault else []
        return None if fault or not draft.fact else draft

    async def _is_found(self, topic: str, draft: Choice) -> bool:
        """Under two orders, in which every option has a different place."""
        first, second, third = draft.wrong
        for order in ([first, second, draft.right, third], [third, draft.right, first, second]):
            letter = "ABCD"[order.index(draft.right)]
            shown = {"topic": topic, "question": draft.question, "options": order}
            chances = await self._judge.odds(render("choice_pick", **shown, typed=False)) or {}
            if (letters := sum(chances.get(each, 0) for each in "abcde")) > LEAST_SHARE:
                found = chances.get(letter.casefold(), 0) / letters >= CERTAIN
            else:
                prompt = render("choice_pick", **shown, typed=True)
                found = (await self._judge.typed(prompt, Letter, tokens=12)).letter == letter
            if not found:
                return False
        return True
