"""The copies of fetched pages in a course's folder, which let later sittings work offline.

Each page is two files of one name: its body, and a `.json` label that says where it came from.
"""

import hashlib
from datetime import date
from pathlib import Path

import msgspec

from tutor.core.document import Document
from tutor.store import files


class _PageLabel(msgspec.Struct):
    title: str
    address: str
    work: str
    read: date
    suffix: str
    only_on: tuple[str, ...] = ()


class PageCopies:
    def path_for(self, folder: Path, address: str, suffix: str) -> Path:
        name = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]
        return folder / f"{name}{suffix}"

    def keep(self, document: Document, body: bytes) -> None:
        """Write the body to the document's path. The label goes last, so it vouches for it."""
        path = document.path
        label = _PageLabel(
            document.title,
            document.address,
            document.work,
            document.read,
            path.suffix,
            document.only_on,
        )
        files.replace_bytes(path, body)
        files.replace_bytes(path.with_suffix(".json"), msgspec.json.encode(label))

    def kept(self, folder: Path, address: str) -> Document | None:
        """The copy of that page. One that is damaged counts as none, and is fetched again."""
        label_path = self.path_for(folder, address, ".json")
        try:
            label = msgspec.json.decode(label_path.read_bytes(), type=_PageLabel)
            path = label_path.with_suffix(label.suffix)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        if path.is_symlink() or not path.is_file():
            return None
        return Document(label.title, label.address, path, label.work, label.read, label.only_on)
