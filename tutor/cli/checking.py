"""`tutor check`: what can't be understood in the learner's files. It writes nothing."""

from pathlib import Path

from tutor.cli.options import Options
from tutor.cli.output import print_json, print_text
from tutor.core.log.log import Log
from tutor.store import files
from tutor.store.workspace import Workspace, logs_in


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
