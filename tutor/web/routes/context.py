"""What an operation is given: who is asking, the server, and its host."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from tutor.flows.host.host import Host, Person
from tutor.web.service import Service


class Body(BaseModel):
    """A request's JSON. FastAPI reads and describes it with pydantic."""

    model_config = ConfigDict(extra="forbid", str_max_length=2000)


# These are `async` so that FastAPI doesn't hand each to a thread.
async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _host(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


async def _person(request: Request) -> Person:
    service = await _service(request)
    person = service.person(request.state.name)
    request.state.person = person  # for the handler of errors
    return person


Server = Annotated[Service, Depends(_service)]
Hosting = Annotated[Host, Depends(_host)]
Asker = Annotated[Person, Depends(_person)]
