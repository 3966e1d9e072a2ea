"""Which files a source has, in what order, and what its index says about them."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token

from tutor.core.material.sections import Idea
from tutor.core.passage import Passage
from tutor.sources.readers import markdown
from tutor.sources.readers.reading import SourceError, text_of

MAX_FILES = 5000
READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".txt", ".text", ".rst"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".pdf": "pdf",
    ".epub": "epub",
}
INDEXES = ("SKILL.md", "SUMMARY.md", "index.md", "README.md")
_KINDS = "Markdown, text, PDF, EPUB, HTML, SRT or VTT"
_IDEAS = re.compile(r"(core|key|main|big) (ideas|concepts|takeaways|principles)|核心", re.I)
_UNREAD = re.compile(
    r"\.|(node_modules|__pycache__|requirements\.txt|(licen[cs]e|copying)(\.\w+)?)$", re.I
)


@dataclass
class Contents:
    files: dict[str, Path]  # by name within the source
    ideas: list[Idea] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # linked to, and not there


def lines(path: Path) -> Iterator[Passage]:
    """A reader is imported when it is needed, since some are slow to load."""
    try:
        reader = import_module(f"tutor.sources.readers.{READERS[path.suffix.casefold()]}")
        yield from (line for line in reader.read(path) if line.text.strip())
    except OSError as error:
        raise SourceError(f"Can't read {path}: {error.strerror}.") from None


def contents(path: Path) -> Contents:
    if path.is_symlink() and not path.exists():
        raise SourceError(f"{path} is a dangling link: {path.readlink()} is not there.")
    if not path.exists():
        raise SourceError(f"{path} is not there.")
    if path.is_dir():
        return _folder(path)
    if path.suffix.casefold() not in READERS or not path.is_file():
        raise SourceError(f"{path} is not a file that the tutor can read: give {_KINDS}.")
    return Contents({path.name: path})


def _folder(root: Path) -> Contents:
    found, missing = {}, []
    for path in _walk(root):
        name = path.relative_to(root).as_posix()
        if not path.exists():
            missing.append(name)
        elif path.is_file():
            found[name] = path
        if len(found) > MAX_FILES:
            raise SourceError(f"{root} has over {MAX_FILES:,} files to read. Give a part of it.")
    if not found:
        why = f"{missing[0]} is a dangling link" if missing else f"it holds no {_KINDS}"
        raise SourceError(f"The folder {root} is empty of anything to study: {why}.")
    index = next((name for name in INDEXES if name in found), None)
    listed = markdown.tokens(text_of(found[index])) if index else []
    # An index's table has the source's order; its core ideas link in their own.
    cells = [token for n, token in enumerate(listed) if listed[n - 1].type == "td_open"]
    linked = list(dict.fromkeys(name for token in [*cells, *listed] for name in _links(token)))
    order = [*filter(None, [index]), *linked, *sorted(found, key=_naturally)]
    inside = (name for name in linked if not name.startswith(("../", "/")))  # no look elsewhere
    missing += [name for name in inside if not (root / name).exists()]
    files = {name: found[name] for name in order if name in found}
    return Contents(files, _ideas(listed), list(dict.fromkeys(missing)))


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _UNREAD.match(name)]
        paths = (Path(folder, name) for name in names if not _UNREAD.match(name))
        yield from (path for path in paths if path.suffix.casefold() in READERS)


def _naturally(name: str) -> list[tuple[int, str]]:
    """So that lesson 2 comes before lesson 10."""
    return [(int(n), "") if n else (-1, t) for n, t in re.findall(r"(\d{1,9})|(\D+)", name.lower())]


def _links(token: Token) -> list[str]:
    addresses = (str(c.attrs["href"]) for c in token.children or [] if c.type == "link_open")
    names = (posixpath.normpath(unquote(a.partition("#")[0])) for a in addresses if ":" not in a)
    return [name for name in names if posixpath.splitext(name)[1].casefold() in READERS]


def _ideas(listed: list[Token]) -> list[Idea]:
    """The items of the list under a heading such as "Core ideas"."""
    ideas, inside = [], False
    for n, token in enumerate(listed):
        if token.type == "heading_open":
            inside = bool(_IDEAS.search(listed[n + 1].content))
        elif inside and token.type == "inline" and listed[n - 2].type == "list_item_open":
            text = markdown.plain_text(token).partition("→ 0")[0].strip()
            bold = re.match(r"\*\*(.+?)\*\*", token.content, re.S)
            title = " ".join(bold[1].split()) if bold else re.split(r"[.:—。]", text)[0]
            ideas.append(Idea(title.strip(" .:"), text, tuple(_links(token))))
    return ideas
