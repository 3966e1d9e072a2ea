"""The drafter: ideas for a deck, and a card on each, one a call."""

import random
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from tutor.core.formats.decks import QUIZ
from tutor.core.language import option_faults
from tutor.core.language.question_faults import distinct_titles
from tutor.core.language.text import one_line, stems
from tutor.models.model import Model
from tutor.models.prompt import render

IDEAS_A_CALL = 8
KNOWN_SHOWN = 30
Line = Annotated[str, Field(min_length=1, max_length=300)]
Choice = Annotated[str, Field(min_length=1, max_length=120)]


class Ideas(BaseModel):
    ideas: list[Choice] = Field(min_length=1, max_length=IDEAS_A_CALL)


class Recall(BaseModel):
    prompt: Line
    answer: Line
    explanation: Line


class Quiz(BaseModel):
    prompt: Line
    right: Choice
    wrong: list[Choice] = Field(min_length=3, max_length=3)
    explanation: Line


class Picked(BaseModel):
    choice: int = Field(ge=0, le=4)


class Drafter:
    def __init__(self, model: Model, subject: str, language: str, shuffler: random.Random) -> None:
        self._model, self._shuffler = model, shuffler
        self._brief = {"subject": subject, "language": language}

    async def ideas(self, known: Sequence[str]) -> list[str]:
        """Ideas other than the `known` ones."""
        shown = [idea[:60] for idea in known[-KNOWN_SHOWN:]]
        prompt = render("deck_ideas", count=IDEAS_A_CALL, known=shown, **self._brief)
        reply = await self._model.typed(prompt, Ideas, tokens=250, temperature=0.4)
        old = distinct_titles(list(known))
        return [i for i in distinct_titles([*old, *map(one_line, reply.ideas)]) if i not in old]

    async def card(self, idea: str, kind: str) -> dict[str, Any] | None:
        """A card's fields; None for a quiz whose key a second look doesn't bear out."""
        if kind == QUIZ:
            return await self._quiz(idea)
        prompt = render("deck_card", idea=idea, kind=kind, **self._brief)
        reply = await self._model.typed(prompt, Recall, tokens=260, fault=_recall_fault)
        return {key: one_line(text) for key, text in reply.model_dump().items()}

    async def _quiz(self, idea: str) -> dict[str, Any] | None:
        prompt = render("deck_quiz", idea=idea, **self._brief)
        quiz = await self._model.typed(prompt, Quiz, tokens=300, fault=_quiz_fault)
        question, right = one_line(quiz.prompt), one_line(quiz.right)
        choices = [right, *map(one_line, quiz.wrong)]
        self._shuffler.shuffle(choices)
        blind = render("deck_pick", question=question, choices=choices, **self._brief)
        picked = await self._model.typed(blind, Picked, tokens=16)
        if picked.choice - 1 != (answer := choices.index(right)):
            return None
        fields = {"prompt": question, "choices": choices, "answer": answer}
        return fields | {"explanation": one_line(quiz.explanation)}


def _blank(*texts: str) -> str | None:
    return None if all(text.strip() for text in texts) else "Leave no field blank."


def _recall_fault(card: Recall) -> str | None:
    if stems(card.answer) and stems(card.answer) <= stems(card.prompt):
        return "The prompt contains its own answer. Ask without saying it."
    return _blank(card.prompt, card.answer, card.explanation)


def _quiz_fault(quiz: Quiz) -> str | None:
    unfair = option_faults.fault(
        quiz.prompt, one_line(quiz.right), [*map(one_line, quiz.wrong)], ()
    )
    return unfair or _blank(quiz.explanation)
