"""Commands that serve the tutor to other programs."""

import os
from datetime import datetime

import typer

from tutor.cli.options import Options, shared
from tutor.store import settings

app = typer.Typer()


@app.command()
@shared
def mcp(options: Options) -> None:
    """Serve the tutor to an agent, by the Model Context Protocol on standard input and output."""
    from tutor.mcp.server import server

    server(lambda: settings.load(options.flags, os.environ, datetime.now())).run()
