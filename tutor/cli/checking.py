"""`tutor check`: what can't be understood in the learner's files. It writes nothing."""

import os
from pathlib import Path

from tutor.cli.options import Options
from tutor.cli.output import print_json, print_text
from tutor.core.log.log import Log
from tutor.store import decks, files
from tutor.store.settings import Settings
from tutor.store.workspace import Workspace, logs_in

Results = list[tuple[Path, list[str]]]


def log_problems(paths: list[Path]) -> Results:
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


def deck_problems(paths: list[Path], settings: Settings) -> Results:
    """Each deck with its problems, among them an id that an installed deck has already."""
    shelves = decks.shelves(settings) if paths else []
    installed = {os.path.realpath(path): path for shelf in shelves for path in shelf}
    known_as = {path: installed.get(os.path.realpath(path), path) for path in paths}
    others = [path for path in known_as if os.path.realpath(path) not in installed]
    problems = decks.load([*shelves, others]).problems
    return [(path, problems.get(known, [])) for path, known in known_as.items()]


def _files_in(folder: Path) -> list[Path]:
    """Of a workspace, only the files that are the tutor's; of another folder, all that may be."""
    if Workspace(folder).logs.is_dir() or (folder / "topics").is_dir():
        return logs_in(Workspace(folder).logs) + decks.files_in(folder / "courses")
    listed = decks.files_in(folder)
    of_exams = {p for p in listed if p.name == "topic.json" or "exams" in p.parts[-4:-2]}
    return logs_in(folder) + [path for path in listed if path not in of_exams]


def check(options: Options, given: list[Path]) -> int:
    settings = options.settings
    paths = [file for path in given for file in (_files_in(path) if path.is_dir() else [path])]
    if not given:
        paths = logs_in(settings.workspace.logs) + decks.shelves(settings)[-1]
    logs = [path for path in paths if path.suffix.casefold() != ".json"]
    deck_files = [path for path in paths if path not in logs]
    results = log_problems(logs) + deck_problems(deck_files, settings)
    if options.json:
        print_json({"files": [{"path": str(path), "problems": found} for path, found in results]})
    else:
        lines = [line for path, found in results for line in found or [f"{path}: ok"]]
        print_text("\n".join(lines) or "There are no logs or decks to check.")
    return int(any(found for _, found in results))
