"""Which files a source has, in what order, and what its index says about them."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token

from tutor.core.language.sentences import spans
from tutor.core.language.words import words
from tutor.core.material.sections import Idea
from tutor.sources.readers import FORMAT_NAMES, is_readable, markdown
from tutor.sources.readers.reading import SourceError, text_of

MAX_FILES = 5000
INDEXES = ("SKILL.md", "SUMMARY.md", "index.md", "README.md")

_IDEAS = re.compile(
    r"(core|key|main|big) (ideas|concepts|takeaways|principles)|核心", re.IGNORECASE
)
_UNREAD = re.compile(
    r"""\..*
      | node_modules | __pycache__ | requirements\.txt | (licen[cs]e|copying)(\.\w+)?
      | _sources | _static | genindex(-.+)?\.html  # Sphinx's copy of each page, and its index
      | print\.html                                # mdBook's copy of the whole book""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class Contents:
    files: dict[str, Path]  # by name within the source
    ideas: list[Idea] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # linked to, and not there


def contents(path: Path) -> Contents:
    if path.is_symlink() and not path.exists():
        raise SourceError(f"{path} is a dangling link: {path.readlink()} is not there.")
    if not path.exists():
        raise SourceError(f"{path} is not there.")
    if path.is_dir():
        return _folder(path)
    if not is_readable(path.name) or not path.is_file():
        raise SourceError(f"{path} is not a file that the tutor can read: give {FORMAT_NAMES}.")
    return Contents({path.name: path})


def _folder(root: Path) -> Contents:
    """Its index comes first, then what the index links to, then the rest by name."""
    found, missing = _files(root)
    order = sorted(found, key=_naturally)
    ideas = []
    index = next((name for name in INDEXES if name in found), None)
    if index is not None:
        tokens = markdown.tokens(text_of(found[index]))
        linked = _linked_files(tokens)
        order = [index, *linked, *order]
        ideas = _ideas(tokens)
        # A stranger's index must not learn what exists outside its folder.
        inside = [name for name in linked if not name.startswith(("../", "/"))]
        missing += [name for name in inside if not (root / name).exists()]
    files = {name: found[name] for name in order if name in found}
    return Contents(files, ideas, list(dict.fromkeys(missing)))


def _files(root: Path) -> tuple[dict[str, Path], list[str]]:
    """The files that have a reader, by name, and the names of dangling links."""
    found = {}
    dangling = []
    for path in _walk(root):
        name = path.relative_to(root).as_posix()
        if not path.exists():
            dangling.append(name)
        elif path.is_file():
            found[name] = path
        if len(found) > MAX_FILES:
            raise SourceError(f"{root} has over {MAX_FILES:,} files to read. Give a part of it.")
    if not found:
        why = f"{dangling[0]} is a dangling link" if dangling else f"it holds no {FORMAT_NAMES}"
        raise SourceError(f"The folder {root} is empty of anything to study: {why}.")
    return found, dangling


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _UNREAD.fullmatch(name)]
        for name in names:
            if is_readable(name) and not _UNREAD.fullmatch(name):
                yield Path(folder, name)


def _naturally(name: str) -> list[tuple[int, str]]:
    """A key to sort by, so that lesson 2 comes before lesson 10."""
    runs = re.findall(r"(\d{1,9})|(\D+)", name.lower())
    return [(int(digits), "") if digits else (-1, letters) for digits, letters in runs]


def _linked_files(tokens: list[Token]) -> list[str]:
    """Those in a table first: it has the source's order, and core ideas link in their own."""
    cells = [token for opening, token in pairwise(tokens) if opening.type == "td_open"]
    return list(dict.fromkeys(name for token in [*cells, *tokens] for name in _links(token)))


def _links(inline: Token) -> list[str]:
    """The files of the source that some text links to."""
    names = []
    for child in inline.children or []:
        address = str(child.attrs.get("href", ""))
        name = posixpath.normpath(unquote(address.partition("#")[0]))
        if ":" not in address and is_readable(name):
            names.append(name)
    return names


def _ideas(tokens: list[Token]) -> list[Idea]:
    """The items of the list under a heading such as "Core ideas"."""
    ideas = []
    is_listing_ideas = False
    for number, token in enumerate(tokens):
        if token.type == "heading_open":
            is_listing_ideas = bool(_IDEAS.search(tokens[number + 1].content))
        elif is_listing_ideas and token.type == "inline":
            opens_an_item = tokens[number - 2].type == "list_item_open"
            if opens_an_item:
                ideas.append(_idea(token))
    return ideas


def _idea(item: Token) -> Idea:
    """Its title is the bold text that it opens with, or else its first clause."""
    text = _without_closing_links(item.children or [])
    bold = re.match(r"\*\*(.+?)\*\*", item.content, re.DOTALL)
    title = " ".join(bold[1].split()) if bold else re.split(r"[.:—。]", text)[0]
    return Idea(title.strip(" .:"), text, tuple(_links(item)))


def _without_closing_links(inline: list[Token]) -> str:
    """Links after the last sentence say where to read on, and are no part of the idea."""
    text = markdown.plain_text(inline)
    labels = [label for opening, label in pairwise(inline) if opening.type == "link_open"]
    label_words = {word for label in labels for word in words(label.content)}
    sentences = spans(text)
    if len(sentences) > 1:
        last_start, _ = sentences[-1]
        if label_words.issuperset(words(text[last_start:])):
            return text[:last_start].rstrip()
    return text
