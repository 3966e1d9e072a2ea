"""Running a conversation on the face that suits this terminal."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Protocol

from tutor.cli.flags import Options, exit_status
from tutor.core.errors import TutorError
from tutor.core.events import Error
from tutor.flows.session import start
from tutor.flows.session.assembly import desk_for, team_for
from tutor.flows.session.desk import Desk
from tutor.flows.session.port import Learner
from tutor.store.last_used import remember_workspace


class Face(Learner, Protocol):
    def close(self) -> None: ...


def _in_terminal(options: Options) -> bool:
    attached = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return attached and not options.json and os.environ.get("TERM") != "dumb"


def _face(options: Options) -> Face:
    if _in_terminal(options):
        from tutor.cli.faces.terminal import Terminal

        return Terminal()
    from tutor.cli.faces.json_lines import JsonLines
    from tutor.cli.faces.pipe import Piped

    return JsonLines() if options.json else Piped()


def hold(options: Options, conversation: Callable[[Desk], Awaitable[str]]) -> int:
    settings, face = options.settings, _face(options)

    async def consent() -> bool:
        return await desk.choose("Download it now?", ("Yes, download", "No, not now")) == 0

    team = team_for(settings, face.tell, consent if _in_terminal(options) else None)
    desk = desk_for(settings, face, team)
    try:
        asyncio.run(start.converse(desk, conversation))
    except TutorError as error:
        face.tell(Error(str(error)))
        return exit_status(error)
    except (KeyboardInterrupt, asyncio.CancelledError):
        face.tell(Error("Interrupted. Every answer you gave is kept; run again to pick up here."))
        return 130
    finally:
        face.close()
        if settings.workspace.topics():
            remember_workspace(settings.dir)
    return 0
