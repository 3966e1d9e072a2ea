"""The few settings that can be changed from the page."""

import asyncio
from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from tutor.store.settings import MAX_GOAL
from tutor.web.routes.context import Asker, Body, Held, Server
from tutor.web.service import MODEL_KEYS

router = APIRouter(prefix="/settings", tags=["settings"])


class Change(Body):
    model: str | None = Field(None, pattern=r"^[!-~]{1,200}$")
    api_base: str | None = Field(None, pattern=r"^[!-~]*$")
    strict: bool | None = None
    no_web: bool | None = None
    enabled: bool | None = Field(None, description="Whether cards may come unasked.")
    daily_goal: int | None = Field(None, ge=1, le=MAX_GOAL)


@dataclass(frozen=True)
class Chosen:
    learner: str  # empty unless the server has a class
    model: str
    api_base: str
    strict: bool
    no_web: bool
    enabled: bool
    daily_goal: int
    fixed: list[str]  # those that a request can't change


@router.get("")
async def read_settings(person: Asker, server: Server) -> Chosen:
    now, (model, address) = person.settings, server.model
    shown = model.rpartition("/")[2] if model.casefold().endswith(".gguf") else model
    own = now.strict, now.no_web, now.enabled, now.daily_goal
    return Chosen(person.name, shown, address, *own, sorted(server.fixed()))


@router.patch("")
async def change_settings(body: Change, person: Asker, server: Server, held: Held) -> Chosen:
    """A conversation that is under way keeps its settings, except for a change of model."""
    values = body.model_dump(exclude_none=True)
    await asyncio.to_thread(server.change, person, values)
    if MODEL_KEYS & set(values):
        old = server.restaff()
        await held.drop_all()
        await old.close()
    return await read_settings(server.person(person.name), server)
