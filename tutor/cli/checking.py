"""`tutor check`: what can't be understood in the learner's files. It writes nothing."""

import os
from pathlib import Path

from tutor.cli import reports
from tutor.cli.flags import Options
from tutor.cli.output import print_text
from tutor.core.formats.log.log import Log
from tutor.store import decks, files
from tutor.store.settings import Settings
from tutor.store.workspace import Workspace, logs_in

Results = list[tuple[Path, list[str]]]
BANK = "exam.json"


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


def bank_problems(paths: list[Path]) -> Results:
    if not paths:
        return []
    from tutor.store import exams

    return [(path, exams.problems(path)) for path in paths]


def _files_in(folder: Path) -> list[Path]:
    """Of a workspace, only the files that are the tutor's; of another folder, all that may be."""
    if Workspace(folder).logs.is_dir() or (folder / "topics").is_dir():
        return _workspace_files(folder) + decks.files_in(folder / "courses")
    listed = (path for path in decks.files_in(folder) if path.parent.name != "attempts")
    return logs_in(folder) + [path for path in listed if path.name != "topic.json"]


def _workspace_files(root: Path) -> list[Path]:
    return logs_in(Workspace(root).logs) + sorted(root.glob(f"topics/*/exams/*/{BANK}"))


def check(options: Options, given: list[Path]) -> int:
    settings = options.settings
    paths = [file for path in given for file in (_files_in(path) if path.is_dir() else [path])]
    if not given:
        paths = _workspace_files(settings.dir) + decks.shelves(settings)[-1]
    logs = [path for path in paths if path.suffix.casefold() != ".json"]
    banks = [path for path in paths if path.name == BANK]
    others = [path for path in paths if path not in logs and path not in banks]
    results = log_problems(logs) + deck_problems(others, settings) + bank_problems(banks)
    if not results and not options.json:
        print_text("There are no logs, decks or banks to check.")
        return 0
    return reports.problems(options, results)
