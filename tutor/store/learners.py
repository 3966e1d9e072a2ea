"""Who may use a server: its owner's token, or a class with a folder and a hashed token each."""

import hashlib
import re
import secrets
from pathlib import Path

import platformdirs

from tutor.core.errors import TutorError, UsageError
from tutor.store import documents, files
from tutor.store.documents import Document

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


def owner_token() -> str:
    """It outlasts the server, so that an open page goes on working after a restart."""
    path = platformdirs.user_state_path("tutor", appauthor=False) / "token"
    with files.locked(path.with_suffix(".lock"), path):
        token = (files.read(path) or "").strip()
        if not token:
            token = secrets.token_urlsafe(32)
            path.unlink(missing_ok=True)  # made afresh, so that it is private from the start
            path.touch(0o600)
            path.write_text(token)
    return token


def _hashed(token: str) -> str:
    """A random token of 256 bits needs neither salt nor stretching."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Roster:
    """`learners.json`, beside the learners' folders and in none of them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "learners.json"
        self._lock = folder / ".learners.lock"
        self._version_read: tuple[int, int] | None = None
        self._by_hash: dict[str, str] = {}

    def listed(self) -> dict[str, bool]:
        """Each name, and whether it has a token."""
        rows = documents.read(self.path).items()
        return {name: bool(hashed) for name, hashed in rows if _NAME.fullmatch(name)}

    def add(self, name: str) -> str:
        """The new token. A learner whose token was revoked gets their folder back."""
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"“{name}” can't name a learner's folder. Use up to 40 small letters, digits, "
                "- and _."
            )
        token = secrets.token_urlsafe(32)

        def added(roster: Document) -> Document:
            if roster.get(name):
                raise TutorError(f"{name} has a token already. To replace it, revoke it first.")
            (self.folder / name).mkdir(0o700, exist_ok=True)
            return roster | {name: _hashed(token)}

        documents.update(self.path, self._lock, added)
        return token

    def revoke(self, name: str) -> None:
        if name not in self.listed():
            raise TutorError(f"There is no learner called “{name}” in {self.folder}.")
        documents.update(self.path, self._lock, lambda roster: roster | {name: None})

    def holder(self, token: str) -> str | None:
        """The name of the learner who has this token."""
        version = self._version()
        if version != self._version_read:  # so that a revocation holds at once
            rows = documents.read(self.path).items()
            self._by_hash = {str(hashed): name for name, hashed in rows if _NAME.fullmatch(name)}
            self._version_read = version
        return self._by_hash.get(_hashed(token))

    def _version(self) -> tuple[int, int] | None:
        """Something that differs after each change of the file."""
        if not self.path.exists():
            return None
        facts = self.path.stat()
        return facts.st_ino, facts.st_mtime_ns
