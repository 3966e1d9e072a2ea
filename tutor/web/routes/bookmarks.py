"""Topics saved for later. The mode `saved` takes one up."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from tutor.actions import saved_topics
from tutor.core.errors import UsageError
from tutor.core.formats.bookmarks import MAX_TEXT, Bookmark, names_nothing
from tutor.flows.bookmarks import later
from tutor.flows.session.assembly import desk_for
from tutor.flows.session.port import Absent, Stopped
from tutor.models.fair_queue import asker
from tutor.store.bookmarks import Bookmarks
from tutor.web.paths import relative
from tutor.web.routes.context import Asker, Body, Server

router = APIRouter(prefix="/bookmarks", tags=["bookmarks"])


class Save(Body):
    text: str = Field(max_length=MAX_TEXT)


@dataclass(frozen=True)
class Waiting:
    bookmarks: list[Bookmark]
    errors: list[str]


@router.get("")
def read_bookmarks(person: Asker) -> Waiting:
    waiting, damaged = Bookmarks(person.settings.workspace).read()
    return Waiting(waiting, relative(damaged, person.settings))


@router.post("")
async def save_bookmark(body: Save, person: Asker, server: Server) -> Waiting:
    if names_nothing(body.text):
        raise UsageError("Say what to save: that names no subject.")
    asker.set(person.name)
    with suppress(Stopped):  # it had a question, and saved the bookmark as it was
        await later(desk_for(person.settings, Absent(), server.team), body.text)
    return read_bookmarks(person)


@router.delete("")
def remove_bookmark(title: str, person: Asker) -> Waiting:
    saved_topics.done(person.settings.workspace, title, person.settings.now)
    return read_bookmarks(person)
