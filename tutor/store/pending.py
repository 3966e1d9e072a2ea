"""A folder that keeps a `pending.json` beside its history."""

from collections.abc import Callable
from pathlib import Path

from tutor.core.formats.history import Record
from tutor.core.formats.pending import Pending
from tutor.store import documents, files
from tutor.store.documents import Document
from tutor.store.files import StoreError
from tutor.store.records import Records


class PendingFolder(Records):
    @property
    def lock(self) -> Path:
        return self.folder / ".lock"

    @property
    def pending_path(self) -> Path:
        return self.folder / "pending.json"

    def pending(self) -> Pending:
        return self._read(documents.read(self.pending_path))

    def _checked(self, pending: Pending) -> Pending:
        """Raises `ValueError` if the file lacks what this mode keeps there."""
        return pending

    def _read(self, document: Document) -> Pending:
        try:
            return self._checked(Pending.from_json(document))
        except ValueError as error:
            raise StoreError(
                f"{self.pending_path} is damaged ({error}). Copy any answer out of it, delete it, "
                "and run again."
            ) from None

    def update_pending(self, change: Callable[[Pending], Pending]) -> bool:
        """Apply a change to the file as it now stands. False if that left it as it was.

        The file exists only while something is pending.
        """
        path = self.pending_path
        changed = False

        def apply(old: Document) -> Document:
            nonlocal changed
            before = self._read(old)
            pending = change(before)
            self._keep_cleared(before.turns, pending.turns)
            after = pending.as_json()
            changed = after != before.as_json()
            return after

        documents.update(path, self.lock, apply)
        with files.locked(self.lock, path):
            if not documents.read(path):
                path.unlink(missing_ok=True)
        return changed

    def clear_pending(self, outcome: str, only_if: Callable[[Pending], bool] | None = None) -> None:
        """Empty the file. An answer that has no grade goes into the history first, as `outcome`.

        `only_if` is asked under the lock, so no other window can write between it and the clearing.
        """

        def cleared(pending: Pending) -> Pending:
            if only_if and not only_if(pending):
                return pending
            for turn in pending.turns:
                if turn.awaits_grade:
                    self.add_record(Record(turn, outcome))
            return Pending()

        self.update_pending(cleared)
