"""Holding the conversation that a command asks for."""

from tutor.cli.options import Options
from tutor.core.phrases import Request


def converse(options: Options, request: Request) -> int:
    from tutor.cli.conversation import hold
    from tutor.flows import start

    return hold(options, lambda desk: start.serve(desk, request))
