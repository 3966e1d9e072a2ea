"""What an operation is given: who is asking, the server, and its conversations."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from tutor.flows.host.host import Conversations
from tutor.web.service import Person, Service


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=2000)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _conversations(request: Request) -> Conversations:
    conversations: Conversations = request.app.state.conversations
    return conversations


async def _person(request: Request) -> Person:
    request.state.person = person = (await _service(request)).person(request.state.name)
    return person


Server = Annotated[Service, Depends(_service)]
Held = Annotated[Conversations, Depends(_conversations)]
Asker = Annotated[Person, Depends(_person)]
