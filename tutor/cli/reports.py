"""Commands that print something and need no model."""

import sys
from dataclasses import asdict

from tutor.cli.options import Options
from tutor.cli.output import print_error, print_json, print_text
from tutor.flows.status import overview
from tutor.store.settings import last_workspace
from tutor.store.workspace import Workspace


def status(options: Options) -> None:
    workspace = options.settings.workspace
    found = overview(workspace, options.settings.today)
    if options.json:
        print_json({"topics": [asdict(topic) for topic in found.topics], "errors": found.errors})
    elif found.topics:
        print_text("\n".join(found.lines()))
    elif not found.errors:
        print_text(f"No topics in {workspace.logs} yet. Start one with `tutor learn TOPIC`.")
        if (last := last_workspace()) and Workspace(last).topics():
            print_text(f"You last studied in {last}: run there, or pass `--dir {last}`.")
    for error in found.errors:
        print_error(error)


def show(options: Options, text: str, *, rendered: bool = False) -> None:
    if options.json:
        print_json({"text": text})
    elif rendered and sys.stdout.isatty():
        from rich.console import Console

        from tutor.cli.screen import markdown

        Console().print(markdown(text))
    else:
        print_text(text)
