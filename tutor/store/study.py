"""Finding a source by path or name, and the `.study/` folder that holds progress in it."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tutor.core.course.units import Step
from tutor.core.formats.pending import Pending
from tutor.core.formats.slugs import near, plain_slug
from tutor.core.links import is_web_address
from tutor.core.schedule.leitner import BoxedCard, Boxes
from tutor.store import documents, files
from tutor.store.documents import Document
from tutor.store.files import StoreError
from tutor.store.pending import PendingFolder
from tutor.store.workspace import Workspace

STUDY = ".study"


@dataclass(frozen=True)
class Study(PendingFolder):
    source: str  # an absolute path, or an address
    home: Path

    @classmethod
    def of(cls, source: str, workspace: Workspace) -> "Study":
        """Beside the source, unless that can't be written to, or once could not."""
        digest = hashlib.sha256(os.fsencode(source)).hexdigest()[:8]
        away = workspace.root / STUDY / f"{plain_slug(_stem(source))[:40]}-{digest}"
        if is_web_address(source) or away.is_dir():
            return cls(source, away)
        return cls(source, _beside(source) if _writable(_beside(source)) else away)

    @property
    def folder(self) -> Path:
        return self.home

    @property
    def name(self) -> str:
        return _skill_name(Path(self.source)) or _stem(self.source)

    @property
    def progress_path(self) -> Path:
        return self.folder / "progress.json"

    def _checked(self, pending: Pending) -> Pending:
        for turn in pending.turns:
            if turn.step is Step.QUIZ:
                BoxedCard.from_json(pending.about[turn.id]["card"])
        return pending

    def _inherited(self) -> Document:
        """Progress that another tool left beside a source which is now read-only."""
        if self.progress_path.exists() or is_web_address(self.source):
            return {}
        return documents.read(_beside(self.source) / "progress.json")

    def _boxes(self, document: Document) -> Boxes:
        try:
            return Boxes(document or self._inherited())
        except ValueError as error:
            raise StoreError(f"{self.progress_path}: {error}. Mend it, or move it away.") from None

    def boxes(self) -> Boxes:
        return self._boxes(documents.read(self.progress_path))

    def update(self, change: Callable[[Boxes], Boxes]) -> bool:
        path = self.progress_path
        return documents.update(path, self.lock, lambda old: change(self._boxes(old)).document)

    @property
    def link(self) -> str:
        link = self.scratch("source").get("link")
        return link if isinstance(link, str) and is_web_address(link) else ""

    @property
    def copy(self) -> Path | None:
        """Of a source on the web, as it was last fetched."""
        return next(iter(sorted((self.folder / "copy").glob("[!.]*"))), None)

    def keep_copy(self, suffix: str, body: bytes) -> None:
        path, old = self.folder / "copy" / f"{plain_slug(self.name)[:60]}{suffix}", self.copy
        with files.locked(self.lock, path):
            if old != path or path.read_bytes() != body:
                files.replace_bytes(path, body)
            if old and old != path:
                old.unlink()


def _stem(source: str) -> str:
    if is_web_address(source):
        source = re.sub(r"(/index\.\w+)?/*([?#].*)?$", "", source)
    path = Path(source)
    return (path.name if os.path.isdir(path) else path.stem) or "source"  # noqa: PTH112


def _beside(source: str) -> Path:
    path = Path(source)
    return path / STUDY if path.is_dir() else path.parent / STUDY / path.name


def _writable(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK) and bool(nearest.stat().st_mode & 0o222)


def _skill_name(folder: Path) -> str:
    with suppress(StoreError):
        text = files.read(folder / "SKILL.md") if os.path.isdir(folder) else ""  # noqa: PTH112
        if found := re.match(r"(?s)\ufeff?---\s(?:(?!\n---).)*?(?m:^)name:([^\n]+)", text or ""):
            return found[1].strip(" \t\r'\"")
    return ""


def skills(workspace: Workspace) -> list[Path]:
    """Every skill folder that a name may mean, in the order of look-up."""
    homes = [Path.home() / name for name in (".claude", ".agents", ".copilot")]
    own = [workspace.root / name for name in (".claude", ".agents", ".github")]
    roots = own if workspace.confined else homes + own
    found = (path.parent for root in roots for path in sorted(root.glob("skills/*/SKILL.md")))
    return list(dict.fromkeys(path.resolve() for path in found if workspace.admits(path)))


def named(name: str, workspace: Workspace) -> tuple[list[str], list[str]]:
    """The sources that have this very path or name, and those whose name is like it."""
    if is_web_address(name):
        return [name], []
    if (path := workspace.located(name)) and os.path.lexists(path):
        path = path.parent if path.name == "SKILL.md" else path
        return [str(path.resolve() if path.exists() else path)], []
    wanted = plain_slug(name)
    known = dict.fromkeys([*map(str, skills(workspace)), *_listed(workspace)])
    names = {s: {plain_slug(_stem(s)), plain_slug(_skill_name(Path(s)))} - {""} for s in known}
    same = [source for source in known if wanted in names[source]]
    return same, [s for s in known if s not in same and any(near(wanted, n) for n in names[s])]


def _register(workspace: Workspace) -> Path:
    return workspace.root / ".tutor" / "sources.json"


def _listed(workspace: Workspace) -> list[str]:
    listed = documents.read(_register(workspace)).get("sources")
    sources = [s for s in listed if isinstance(s, str)] if isinstance(listed, list) else []
    paths = (s if is_web_address(s) else workspace.located(s, workspace.root) for s in sources)
    return [str(s) for s in paths if isinstance(s, str) or (s and s.exists())]


def studied(workspace: Workspace) -> list[Study]:
    """The sources that have cards: those studied from here, and skills that any tool has used."""
    sources = dict.fromkeys([*_listed(workspace), *map(str, skills(workspace))])
    return [s for s in (Study.of(s, workspace) for s in sources) if s.progress_path.exists()]


def register(workspace: Workspace, study: Study) -> None:
    def add(document: Document) -> Document:
        listed = document["sources"] if isinstance(document.get("sources"), list) else []
        name = workspace.portable(study.source)
        return document | {"sources": listed if name in listed else [*listed, name]}

    with suppress(StoreError):  # it only brings the source's cards into `tutor review`
        documents.update(_register(workspace), workspace.root / ".tutor/locks/.sources", add)
