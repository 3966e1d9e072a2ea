"""Commands that print something and need no model."""

import sys
from dataclasses import asdict
from pathlib import Path

from tutor.cli.flags import Options
from tutor.cli.output import print_error, print_json, print_text
from tutor.core.language.text import shorten
from tutor.reports.status import overview
from tutor.store.last_used import last_workspace
from tutor.store.workspace import Workspace


def status(options: Options) -> None:
    workspace = options.settings.workspace
    found = overview(workspace, options.settings.today)
    if options.json:
        print_json(asdict(found))
    elif found.lines():
        print_text("\n".join(found.lines()))
    elif not found.errors:
        print_text(f"No topics in {workspace.logs} yet. Start one with `tutor learn TOPIC`.")
        if (last := last_workspace()) and Workspace(last).topics():
            print_text(f"You last studied in {last}: run there, or pass `--dir {last}`.")
    for error in found.errors:
        print_error(error)


def stats(options: Options) -> None:
    from tutor.actions.cards import Cards
    from tutor.reports.stats import stats

    settings, cards = options.settings, Cards(options.settings)
    found = stats(settings.workspace, cards, settings.today)
    if options.json:
        print_json(asdict(found))
    else:
        print_text("\n".join(found.lines()))
    for error in [*found.errors, *cards.warnings]:
        print_error(error)


def problems(options: Options, results: list[tuple[Path, list[str]]]) -> int:
    """Each file's problems, or that it has none; the exit status says which."""
    if options.json:
        print_json({"files": [{"path": str(path), "problems": found} for path, found in results]})
    else:
        print_text("\n".join(line for path, found in results for line in found or [f"{path}: ok"]))
    return int(any(found for _, found in results))


def bookmarks(options: Options) -> None:
    from tutor.store.bookmarks import Bookmarks

    waiting, damaged = Bookmarks(options.settings.workspace).read()
    if options.json:
        print_json([mark.as_json() for mark in waiting])
    else:
        rows = (
            f"{m.ts[:10]}  {m.title}" + (m.description and f"\n  {shorten(m.description, 300)}")
            for m in waiting
        )
        print_text("\n".join(rows) or "Nothing is saved. `tutor later TEXT` saves a topic.")
    for message in damaged:
        print_error(message)


def show(options: Options, text: str, *, rendered: bool = False) -> None:
    if options.json:
        print_json({"text": text})
    elif rendered and sys.stdout.isatty():
        from rich.console import Console

        from tutor.cli.faces.screen import markdown

        Console().print(markdown(text))
    else:
        print_text(text)
