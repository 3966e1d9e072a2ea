"""The learner's material: what there is, uploads, and what was exported from it."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import PurePosixPath

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

from tutor.core.errors import UsageError
from tutor.flows.host.host import Person
from tutor.sources.readers import READERS
from tutor.store import study, uploads
from tutor.store.study import Study
from tutor.store.uploads import Uploads
from tutor.web.refusals import Refusal
from tutor.web.routes.context import Asker

EXPORTS = ("flashcards.apkg", "flashcards.tsv", "plan.md")
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
router = APIRouter(tags=["sources"])


@dataclass(frozen=True)
class ListedSource:
    source: str  # to give as a conversation's `topic` or `source`
    name: str
    cards: int
    due: int


def _described(person: Person, source: str) -> ListedSource:
    workspace = person.settings.workspace
    found = Study.of(source, workspace)
    boxes = found.boxes()
    due = boxes.due(person.settings.today)
    return ListedSource(workspace.portable(source), found.name, len(boxes.cards), len(due))


@router.get("/sources")
def read_sources(person: Asker) -> list[ListedSource]:
    workspace = person.settings.workspace
    known = [found.source for found in study.studied(workspace)]
    for path in [*Uploads(workspace).listed(), *study.skills(workspace)]:
        known.append(str(path.resolve()))
    return [_described(person, source) for source in dict.fromkeys(known)]


@router.put("/sources/{name}", openapi_extra={"requestBody": {"content": _BYTES}})
async def upload_source(name: str, request: Request, person: Asker) -> ListedSource:
    """The body is the file. Another file of the same name is kept, and this one gets a number."""
    if PurePosixPath(uploads.checked_name(name)).suffix.casefold() not in READERS:
        raise UsageError(f"The tutor reads files that end in {', '.join(READERS)}.")
    store = Uploads(person.settings.workspace)
    with store.receiving() as (draft, write):
        async for piece in request.stream():
            write(piece)
        path = await asyncio.to_thread(store.keep, draft, name)
    return _described(person, str(path.resolve()))


@router.get("/exports", response_class=FileResponse)
def download_export(path: str, person: Asker) -> FileResponse:
    """Anki cards or a plan, by the `path` of its `saved` event."""
    found = person.settings.workspace.located(path[:1000])
    # Unlike `Path.is_file`, this does not raise for a name that is too long.
    if not found or found.name not in EXPORTS or not os.path.isfile(found):  # noqa: PTH113
        raise Refusal(404, "You have no such export.")
    return FileResponse(found, media_type="application/octet-stream", filename=found.name)
