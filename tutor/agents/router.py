"""The router: what a sentence asks for, when `core.phrases` can't tell."""

from typing import Literal

from pydantic import BaseModel, Field

from tutor.core.phrases import Mode, Request
from tutor.core.text import one_line
from tutor.models.model import Model
from tutor.models.prompt import render


class Routed(BaseModel):
    mode: Literal["learn", "continue", "quiz", "status", "other"]
    topic: str = Field(max_length=100)


class Router:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def request(self, sentence: str) -> Request | None:
        reply = await self._model.typed(render("route", sentence=sentence), Routed, tokens=60)
        return None if reply.mode == "other" else Request(Mode(reply.mode), one_line(reply.topic))
