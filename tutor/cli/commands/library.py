"""The command that keeps the learner's library."""

import click
import msgspec

from tutor.cli.commands.options import command
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.core.errors import UsageError


@command()
@click.argument("action", type=click.Choice(["list", "add", "remove"]), default="list")
@click.argument("text", default="", metavar="[PATH_OR_URL|NAME]")
def library(options: Options, action: str, text: str) -> None:
    """Texts that you trust. Every new course looks in them first."""
    from tutor.actions.library import Library

    if bool(text.strip()) == (action == "list"):
        raise UsageError("Write `library`, `library add PATH_OR_URL` or `library remove NAME`.")
    own = Library(options.settings.workspace)
    if action == "add":
        added = own.add(text)
        report: object = {"added": added}
        lines = [f"“{added.name}” is in your library. New courses will look in it first."]
    elif action == "remove":
        removed = own.remove(text)
        report = {"removed": removed}
        lines = [f"“{removed.name}” has left your library. {removed.source} is untouched."]
    else:
        texts = own.texts()
        report = {"texts": texts}
        lines = [f"{entry.name}: {entry.source}" for entry in texts]
    if options.json:
        print_json(msgspec.to_builtins(report))
    else:
        print_text("\n".join(lines) or "Your library is empty. Try `tutor library add book.pdf`.")


COMMANDS = (library,)
