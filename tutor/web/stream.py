"""A conversation's events as HTTP carries them: as JSON, and as server-sent events."""

import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import msgspec

from tutor.core.events import Delta
from tutor.core.formats.journal import Delivered, EventRow, Started, as_json
from tutor.flows.host.conversation import Conversation
from tutor.flows.host.host import Host, Person
from tutor.web.markup import Dressing
from tutor.web.paths import relative

QUIET_SECONDS = 15  # after which a comment keeps proxies from hanging up
TAKEOVER_SECONDS = 0.5  # between looks at whether the worker that runs it has died


def served(row: EventRow, person: Person) -> dict[str, Any]:
    """The event as JSON, with the server's paths cut short."""
    fields = as_json(row)
    # The learner's own words go back as they came, and a stream's piece may split a path.
    if isinstance(row.event, Started | Delivered | Delta):
        return fields
    return dict(relative(fields, person.settings))


async def frames(
    host: Host,
    person: Person,
    conversation: Conversation,
    after: int,
    dressing: Dressing | None,
    allowed: Callable[[], bool],
) -> AsyncIterator[bytes]:
    """Every event beyond the `seq` in `after`, until the end or until it is not `allowed`."""
    transcript = conversation.transcript
    if after > transcript.seq:  # it is of a journal that was deleted
        after = 0
    for row in transcript.events:
        if dressing and row.seq <= after:
            dressing.passed(row.event)

    def frame(row: EventRow) -> bytes:
        fields = served(row, person)
        if dressing:
            fields = dressing.dressed(row.event, fields, latest=row.seq == transcript.seq)
        return b"id: %d\ndata: %b\n\n" % (row.seq, msgspec.json.encode(fields))

    yield b"retry: 500\n\n"
    last_sent = time.monotonic()
    while not host.closing and allowed():
        if rows := transcript.after(after):
            after, last_sent = rows[-1].seq, time.monotonic()
            yield b"".join(map(frame, rows))
        elif transcript.over:
            return
        elif time.monotonic() - last_sent >= QUIET_SECONDS:
            last_sent = time.monotonic()
            yield b": still here\n\n"
        else:
            host.attend(person, conversation)
            await conversation.change(QUIET_SECONDS if transcript.open_ask else TAKEOVER_SECONDS)
