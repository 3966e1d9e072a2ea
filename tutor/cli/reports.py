"""Commands that print something and need no model."""

import sys
from dataclasses import asdict
from pathlib import Path

from tutor.cli.options import Options
from tutor.cli.output import print_error, print_json, print_text
from tutor.core.log.log import Log
from tutor.flows.status import overview
from tutor.store import files
from tutor.store.settings import last_workspace
from tutor.store.workspace import Workspace, logs_in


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


def log_problems(paths: list[Path]) -> list[tuple[Path, list[str]]]:
    """Each log, with its problems as `file:line: cause`."""
    results = []
    for path in paths:
        try:
            if (text := files.read(path)) is None:
                raise files.StoreError(f"{path}: no such file")
            results.append((path, [f"{path}:{p.line}: {p.cause}" for p in Log(text).problems]))
        except files.StoreError as error:
            results.append((path, [str(error)]))
    return results


def check(options: Options, given: list[Path]) -> int:
    paths = []
    for path in given or [options.settings.workspace.logs]:
        if path.is_dir():
            paths += logs_in(Workspace(path).logs if Workspace(path).logs.is_dir() else path)
        elif given:
            paths.append(path)
    results = log_problems(paths)
    if options.json:
        print_json({"files": [{"path": str(path), "problems": found} for path, found in results]})
    else:
        lines = [line for path, found in results for line in found or [f"{path}: ok"]]
        print_text("\n".join(lines) or "There are no logs to check.")
    return int(any(found for _, found in results))


def show(options: Options, text: str, *, rendered: bool = False) -> None:
    if options.json:
        print_json({"text": text})
    elif rendered and sys.stdout.isatty():
        from rich.console import Console

        from tutor.cli.screen import markdown

        Console().print(markdown(text))
    else:
        print_text(text)
