"""The learner's library: texts that they trust, which every new course looks in first."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from tutor.core.errors import TutorError, UsageError
from tutor.core.language.text import one_line
from tutor.core.links import is_web_address
from tutor.store.library import LibraryFile, LibraryText
from tutor.store.workspace import Workspace


@dataclass(frozen=True)
class Library:
    workspace: Workspace

    def texts(self) -> list[LibraryText]:
        """Each with its address or its absolute path."""
        return [self._located(text) for text in LibraryFile(self.workspace).read()]

    def sources(self) -> list[str]:
        return [text.source for text in self.texts()]

    def add(self, path_or_url: str) -> LibraryText:
        """Remember where a text is, once. Nothing is copied or fetched."""
        source = self._checked(path_or_url)

        def with_it(texts: list[LibraryText]) -> list[LibraryText]:
            if any(self._located(text).source == source for text in texts):
                return texts
            name = _free_name(_name_of(source), {text.name.casefold() for text in texts})
            return [*texts, LibraryText(name, self.workspace.portable(source))]

        LibraryFile(self.workspace).update(with_it)
        return next(text for text in self.texts() if text.source == source)

    def remove(self, name: str) -> LibraryText:
        """Forget a text, by its name or by where it is. The text itself is left alone."""
        texts = self.texts()
        path = self.workspace.located(name)
        by_name = [text for text in texts if text.name.casefold() == name.casefold()]
        by_source = [text for text in texts if text.source == name or Path(text.source) == path]
        if not by_name and not by_source:
            raise TutorError(
                f"The library has nothing called “{one_line(name)}”. `tutor library` lists it."
            )
        unwanted = [*by_name, *by_source][0]
        LibraryFile(self.workspace).update(
            lambda now: [text for text in now if self._located(text) != unwanted]
        )
        return unwanted

    def _located(self, text: LibraryText) -> LibraryText:
        if is_web_address(text.source):
            return text
        return LibraryText(text.name, str(self.workspace.root.resolve() / text.source))

    def _checked(self, path_or_url: str) -> str:
        from tutor.sources.contents import contents  # slow to import, and a listing needs none

        if is_web_address(path_or_url):
            if urlsplit(path_or_url).username is not None:
                raise UsageError("Give the address without a user name or a password.")
            return path_or_url
        if "://" in path_or_url or (path := self.workspace.located(path_or_url)) is None:
            raise UsageError("Give a file, a folder, or an http:// or https:// address.")
        self.workspace.check_links(path)
        contents(path)  # which says why, if there is nothing to read
        return str(path.resolve())


def _name_of(source: str) -> str:
    if is_web_address(source):
        address = urlsplit(source)
        page = PurePosixPath(address.path.removesuffix("index.html")).stem
        return one_line(page or address.hostname or source)
    path = Path(source)
    return one_line(path.name if path.is_dir() else path.stem) or source


def _free_name(name: str, taken: set[str]) -> str:
    if name.casefold() not in taken:
        return name
    numbered = (f"{name}-{number}" for number in count(2))
    return next(other for other in numbered if other.casefold() not in taken)
