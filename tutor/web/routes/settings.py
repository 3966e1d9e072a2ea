"""The few settings that can be changed from the page."""

import asyncio
from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from tutor.store.settings import MAX_GOAL
from tutor.web.routes.context import Asker, Body, Hosting, Server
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
    now = person.settings
    model, address = server.model
    if model.casefold().endswith(".gguf"):
        model = model.rpartition("/")[2]  # without the server's folders
    return Chosen(
        learner=person.name,
        model=model,
        api_base=address,
        strict=now.strict,
        no_web=now.no_web,
        enabled=now.enabled,
        daily_goal=now.daily_goal,
        fixed=sorted(server.fixed()),
    )


@router.patch("")
async def change_settings(body: Change, person: Asker, server: Server, host: Hosting) -> Chosen:
    """A conversation that is under way keeps its settings, except for a change of model."""
    values = body.model_dump(exclude_none=True)
    await asyncio.to_thread(server.change, person, values)
    if MODEL_KEYS & set(values):
        old = server.restaff()
        await host.drop_all()
        await old.close()
    return await read_settings(server.person(person.name), server)
