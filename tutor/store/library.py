"""`.tutor/library.json`: the texts that the learner trusts, for every course."""

from collections.abc import Callable

import msgspec

from tutor.core.formats import schema
from tutor.store import documents, files
from tutor.store.files import StoreError
from tutor.store.workspace import Workspace


class LibraryText(msgspec.Struct, frozen=True):
    name: schema.Text
    source: schema.Text  # a web address, or a path: from the workspace if it lies inside


class LibraryFile:
    def __init__(self, workspace: Workspace) -> None:
        self.path = workspace.root / ".tutor" / "library.json"
        self._lock = workspace.root / ".tutor" / "locks" / "library.json.lock"

    def read(self) -> list[LibraryText]:
        return self._parsed(files.read(self.path))

    def update(self, change: Callable[[list[LibraryText]], list[LibraryText]]) -> None:
        """Change the list as it now stands, keeping whatever else the file holds."""

        def changed(text: str | None) -> str:
            texts = msgspec.to_builtins(change(self._parsed(text)))
            return documents.dumps(documents.parse(self.path, text) | {"texts": texts})

        files.update(self.path, self._lock, changed)

    def _parsed(self, text: str | None) -> list[LibraryText]:
        listed = documents.parse(self.path, text).get("texts", [])
        try:
            return schema.checked(listed, list[LibraryText])
        except ValueError as error:
            raise StoreError(
                f"{self.path}: in `texts`, {error}. Mend it, or move it away."
            ) from None
