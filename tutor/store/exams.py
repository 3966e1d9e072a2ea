"""A level topic's folder, `topics/<slug>/`: its exams, attempts, progress and record."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import orjson

from tutor.core.formats import attempts, exams, notebook
from tutor.core.formats.attempts import QUIZ, Attempt
from tutor.core.formats.exams import BankEntry, Exam
from tutor.core.formats.log.fields import read_date
from tutor.core.formats.pending import Pending
from tutor.core.formats.slugs import near, plain_slug, slug
from tutor.core.language.text import one_line
from tutor.core.staircase import Edges
from tutor.store import documents, files
from tutor.store.files import StoreError
from tutor.store.pending import PendingFolder
from tutor.store.workspace import Workspace


def problems(path: Path) -> list[str]:
    """Of an `exam.json`, each as `file: question N: cause`."""
    try:
        if (text := files.read(path)) is None:
            return [f"{path}: no such file"]
        return [f"{path}: {cause}" for cause in exams.problems(documents.parse(path, text))]
    except StoreError as error:
        return [str(error)]


@dataclass(frozen=True)
class LevelTopic(PendingFolder):
    workspace: Workspace
    slug: str

    @property
    def home(self) -> Path:
        return self.workspace.root / "topics" / self.slug

    @property
    def folder(self) -> Path:
        return self.workspace.root / ".tutor" / "level" / self.slug

    def _checked(self, pending: Pending) -> Pending:
        if pending.run and "id" not in pending.run:
            raise ValueError("its run has no `id`")
        return pending

    def text(self, name: str) -> str:
        return (files.read(self.home / name) or "").removeprefix("\ufeff")

    def change(self, name: str, change: Callable[[str], str], blank: str = "") -> Path:
        files.update(self.home / name, self.lock, lambda text: change(text or blank))
        return self.home / name

    @property
    def about(self) -> dict[str, Any]:
        return documents.read(self.home / "topic.json")

    @property
    def title(self) -> str:
        with suppress(StoreError):
            own = re.sub(r"^Learning\W+", "", notebook.title(self.text("learning.md")))
            return one_line(str(self.about.get("title") or own or self.slug.replace("-", " ")))
        return self.slug

    # Exams

    def exam_path(self, name: str) -> Path:
        return self.home / "exams" / name / "exam.json"

    def exam_names(self) -> list[str]:
        return sorted(path.parent.name for path in self.home.glob("exams/*/exam.json"))

    def exam(self, name: str) -> Exam | None:
        if not (path := self.exam_path(name)).exists() and not path.is_symlink():
            return None
        if found := problems(path):
            raise StoreError("\n".join([*found, "It is left as it is. Mend it, and run again."]))
        return Exam.from_json(documents.read(path))

    def extend_bank(self, title: str, items: list[BankEntry]) -> Path:
        """Questions are only ever added, at the end, so that attempts keep their meaning."""
        path = self.exam_path(QUIZ)

        def extended(text: str | None) -> str:
            bank = documents.parse(path, text) or {"title": title, "kind": QUIZ, "questions": []}
            there = {row.get("q") for row in bank["questions"]}
            rows = [item.as_json() for item in items if item.q not in there]
            bank["questions"] += rows
            if found := exams.problems(bank):
                raise StoreError(f"{path} is left as it is: {found[0]}.")
            return _spliced(text or "", rows, bank) or documents.dumps(bank)

        files.update(path, self.lock, extended)
        return path

    # Attempts

    def attempt_path(self, exam: str, name: str, suffix: str = ".json") -> Path:
        return self.home / "exams" / exam / "attempts" / f"{name}{suffix}"

    def attempt_names(self, exam: str) -> list[str]:
        paths = (self.home / "exams" / exam / "attempts").glob("[0-9]*.json")
        return sorted((path.stem for path in paths), key=attempts.order)

    def awaiting(self) -> list[tuple[str, str]]:
        every = ((exam, name) for exam in self.exam_names() for name in self.attempt_names(exam))
        return [(e, n) for e, n in every if not self.attempt_path(e, n, ".feedback.md").exists()]

    def free_name(self, exam: str, now: datetime) -> str:
        name, number = f"{now:%Y-%m-%dT%H%M}", 1
        while any(self.attempt_path(exam, name, s).exists() for s in (".json", ".feedback.md")):
            name, number = f"{now:%Y-%m-%dT%H%M}-{number + 1}", number + 1
        return name

    def asked(self) -> list[int]:
        """The bank's questions in earlier attempts, oldest first."""
        found = []
        for name in self.attempt_names(QUIZ):
            with suppress(StoreError, LookupError, TypeError, ValueError):
                found += [
                    int(a["i"]) for a in documents.read(self.attempt_path(QUIZ, name))["answers"]
                ]
        return found

    def runs(self) -> list[tuple[str, Edges]]:
        """Each graded run of the quiz with its edges, oldest first."""
        found = []
        for path in (self.home / "exams" / QUIZ / "attempts").glob("[0-9]*.feedback.md"):
            with suppress(StoreError):
                edges = attempts.read_edges(files.read(path) or "")
                found += [(path.name.removesuffix(".feedback.md"), edges)] if edges else []
        return sorted(found, key=lambda pair: attempts.order(pair[0]))

    def latest(self) -> tuple[date, Edges] | None:
        runs = ((read_date(name), edges) for name, edges in reversed(self.runs()))
        return next(((day, edges) for day, edges in runs if day), None)

    def save_attempt(self, attempt: Attempt) -> Path:
        name = self.attempt_path(attempt.folder, attempt.name).relative_to(self.home)
        return self.change(str(name), lambda text: text or documents.dumps(attempt.as_json()))

    def log_activity(self, session: str, now: datetime, detail: str) -> None:
        at = now.astimezone().isoformat(timespec="seconds")
        row = {"id": session, "event": "activity", "at": at, "by": "tutor", "kind": QUIZ}
        line = orjson.dumps(row | {"detail": detail})
        files.append_line(self.home / "progress" / "sessions.jsonl", line)


def _spliced(text: str, rows: list[dict[str, Any]], whole: dict[str, Any]) -> str:
    """The file with rows added before its last bracket and all else as it was, if that works."""
    head, bracket, tail = text.rpartition("]")
    newline = "\r\n" if "\r\n" in text else "\n"
    added = "".join(
        ",\n    " + documents.dumps(row).strip().replace("\n", "\n    ") for row in rows
    )
    result = (
        head.rstrip() + added.replace("\n", newline) + head[len(head.rstrip()) :] + bracket + tail
    )
    with suppress(StoreError):
        return result if documents.parse(Path(), result) == whole else ""
    return ""


def level_topics(workspace: Workspace) -> list[LevelTopic]:
    folders = sorted(path for path in (workspace.root / "topics").glob("[!._]*") if path.is_dir())
    return [LevelTopic(workspace, folder.name) for folder in folders]


def level_topic(workspace: Workspace, name: str) -> LevelTopic:
    """The topic of that name, or else where it would go."""
    wanted, known = slug(name), level_topics(workspace)
    same = [t for t in known if t.slug in (name, wanted)]
    same += [t for t in known if plain_slug(t.title) and slug(t.title[:50]) == wanted]
    return same[0] if same else LevelTopic(workspace, wanted)


def similar(workspace: Workspace, name: str) -> list[LevelTopic]:
    names = ((t, (t.slug, plain_slug(t.title))) for t in level_topics(workspace))
    return [topic for topic, own in names if any(near(slug(name), other) for other in own)]
