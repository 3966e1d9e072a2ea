"""A conversation as server-sent events, from any `seq` on, on any worker."""

import time
from collections.abc import AsyncIterator, Callable

import orjson

from tutor.flows.host.host import Conversations
from tutor.flows.host.conversation import Followed
from tutor.web.markup import Dressing
from tutor.web.service import Person

QUIET_SECONDS = 15  # after which a comment keeps proxies from hanging up
TAKEOVER_SECONDS = 0.5


async def frames(
    conversations: Conversations,
    person: Person,
    followed: Followed,
    after: int,
    dressing: Dressing | None,
    allowed: Callable[[], bool],
) -> AsyncIterator[bytes]:
    transcript, sent = followed.transcript, time.monotonic()
    after = after if after <= transcript.seq else 0  # it is of a journal that was deleted
    for event in transcript.events:
        if dressing and event["seq"] <= after:
            dressing.passed(event)
    yield b"retry: 500\n\n"
    while not conversations.closing and allowed():
        if events := transcript.after(after):
            after, sent = events[-1]["seq"], time.monotonic()
            if dressing:
                events = [dressing.dressed(e, latest=e["seq"] == after) for e in events]
            yield b"".join(b"id: %d\ndata: %b\n\n" % (e["seq"], orjson.dumps(e)) for e in events)
        elif transcript.over:
            return
        elif time.monotonic() - sent >= QUIET_SECONDS:
            sent = time.monotonic()
            yield b": still here\n\n"
        else:
            conversations.attend(person, followed)
            await followed.change(QUIET_SECONDS if transcript.open_ask else TAKEOVER_SECONDS)
