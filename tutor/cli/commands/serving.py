"""Commands that serve the tutor to a browser and to other programs."""

from pathlib import Path

import click

from tutor.cli.commands.options import command
from tutor.cli.flags import Options, options_from
from tutor.cli.output import print_json, print_text
from tutor.core.errors import UsageError


@command(context_settings={"show_default": True})
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option(
    "--url", default="", show_default=False, help="The address that learners use, behind a proxy."
)
@click.option("--learners", type=Path, metavar="DIR", help="Serve a class; see `tutor learners`.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="How many processes.")
def serve(
    options: Options, port: int, host: str, url: str, learners: Path | None, workers: int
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


@command("learners")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("action", type=click.Choice(["add", "list", "revoke"]))
@click.argument("name", default="")
def roster(options: Options, folder: Path, action: str, name: str) -> None:
    """Add, list or revoke the learners of `tutor serve --learners DIR`."""
    from tutor.store.learners import Roster

    needs_name = action != "list"
    if bool(name) != needs_name:
        raise UsageError("Write `tutor learners DIR add NAME`, `revoke NAME` or `list`.")
    result: dict[str, object]
    if action == "add":
        token = Roster(folder).add(name)
        result = {"name": name, "token": token}
        text = f"The token of {name}, which is shown only now:\n{token}"
    elif action == "revoke":
        Roster(folder).revoke(name)
        result = {"name": name, "revoked": True}
        text = f"The token of {name} no longer works. Their folder is kept."
    else:
        rows, lines = [], []
        for learner, has_token in Roster(folder).listed().items():
            rows.append({"name": learner, "revoked": not has_token})
            lines.append(learner if has_token else f"{learner} (revoked)")
        result = {"learners": rows}
        text = "\n".join(lines) or f"There are no learners in {folder} yet."
    if options.json:
        print_json(result)
    else:
        print_text(text)


@command()
def mcp(options: Options) -> None:
    """Serve the tutor to an agent, by the Model Context Protocol on standard input and output."""
    from tutor.mcp.server import server

    # The settings are loaded for each call, since the server may outlive the day.
    server(lambda: options_from(options.flags).settings).run()


COMMANDS = (serve, roster, mcp)
