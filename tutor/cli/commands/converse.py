"""Holding the conversation that a command asks for."""

from typing import Annotated

import typer

from tutor.cli.flags import Options
from tutor.core.language.requests import Request

Link = Annotated[str, typer.Option(metavar="URL", help="The video that subtitles belong to.")]


def converse(options: Options, request: Request) -> int:
    from tutor.cli.conversation import hold
    from tutor.flows.session import start

    return hold(options, lambda desk: start.serve(desk, request))
