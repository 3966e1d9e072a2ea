"""Commands that serve the tutor to a browser and to other programs."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from tutor.cli.commands.options import shared
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.core.errors import UsageError
from tutor.store import settings

app = typer.Typer()


@app.command()
@shared
def serve(
    options: Options,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[str, typer.Option(help="The address that learners use, behind a proxy.")] = "",
    learners: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Serve a class; see `tutor learners`.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many processes.")] = 1,
) -> None:
    """Serve the web page and the HTTP API."""
    from tutor.web import server

    plan = server.planned(options.settings, options.flags, learners, host, url, workers)
    listener = server.listening(host, port)
    link = server.link(plan, listener)
    if options.json:
        print_json({"url": link})
    elif learners:
        print_text(f"Serving {learners} at {link}\nEach learner opens {link}?token=THEIR-TOKEN")
    else:
        print_text(f"Open {link}\nYour files are in {options.settings.dir}. Ctrl-C stops.")
    server.run(plan, listener)


@app.command("learners")
@shared
def roster(
    options: Options,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The class's folder.")],
    action: Literal["add", "list", "revoke"],
    name: Annotated[str, typer.Argument(show_default=False)] = "",
) -> None:
    """Add, list or revoke the learners of `tutor serve --learners DIR`."""
    from tutor.store.learners import Roster

    store = Roster(folder)
    if bool(name) == (action == "list"):
        raise UsageError("Write `tutor learners DIR add NAME`, `revoke NAME` or `list`.")
    result: dict[str, object]
    if action == "add":
        result = {"name": name, "token": (token := store.add(name))}
        text = f"The token of {name}, which is shown only now:\n{token}"
    elif action == "revoke":
        store.revoke(name)
        result = {"name": name, "revoked": True}
        text = f"The token of {name} no longer works. Their folder is kept."
    else:
        listed = store.listed()
        result = {"learners": [{"name": n, "revoked": not has} for n, has in listed.items()]}
        rows = (n if has else f"{n} (revoked)" for n, has in listed.items())
        text = "\n".join(rows) or f"There are no learners in {folder} yet."
    if options.json:
        print_json(result)
    else:
        print_text(text)


@app.command()
@shared
def mcp(options: Options) -> None:
    """Serve the tutor to an agent, by the Model Context Protocol on standard input and output."""
    from tutor.mcp.server import server

    server(lambda: settings.load(options.flags, os.environ, datetime.now())).run()
