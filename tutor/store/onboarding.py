"""Another tool's `docs/onboarding/`: an index that links layers, each of which lists its topics."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from tutor.core.formats import notebook
from tutor.core.formats.log.document import MarkdownFile
from tutor.core.language.text import one_line
from tutor.core.language.words import stems
from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.workspace import Workspace

# A title matches a topic if their common words are at least these shares of each one's words.
SHARE_OF_TOPIC = 0.6
SHARE_OF_TITLE = 0.4
CLEAR_LEAD = 0.2  # of the best match's overlap over the next one's

_LINK = re.compile(r"\[(?P<text>[^\]]*)\]\(<?(?P<target>[^)#>]+\.md)[^)]*\)")
# A heading, a list's entry or a table's row, without its marker and its number.
_TOPIC = re.compile(r"(?:#{3,} +|(?:[-*+]|\d+[.)]) +(?:\[.\] +)?|\| *)(?:\d+[.)] +)?(?P<text>.+)")
_MARKUP = re.compile(r"\[(?P<text>[^\]]*)\]\([^)]*\)|[*`]")
_BEFORE_REMARK = re.compile(r" [—–|-]( |$)|: ")


@dataclass(frozen=True)
class Layer:
    id: str
    title: str
    path: Path
    text: str

    @property
    def topics(self) -> list[str]:
        """The headings under `## Topics` or, if it has none, its list or its table."""
        rows = notebook.section(self.text, "Topics").splitlines()
        rows = [row for row in rows if row.startswith("###")] or rows
        topics = []
        for row, next_row in zip(rows, [*rows[1:], ""], strict=False):
            is_table_head = _is_table_rule(row) or _is_table_rule(next_row)
            listed = _TOPIC.match(row)
            if listed and not is_table_head:
                plain = _MARKUP.sub(r"\g<text>", listed["text"])
                topics.append(one_line(_BEFORE_REMARK.split(plain)[0]))
        return topics

    def section(self, topic: str) -> str:
        """What is under the heading for a topic, or else its line in the list."""
        wanted = stems(topic)
        for _, _, heading in MarkdownFile(self.text).headings:
            if wanted <= stems(heading) and (text := notebook.section(self.text, heading)):
                return text
        for row in notebook.section(self.text, "Topics").splitlines():
            if wanted <= stems(row):
                return row
        return ""


def _is_table_rule(row: str) -> bool:
    return "|" in row and bool(re.fullmatch(r"[|:\s-]+", row))


def layers(workspace: Workspace) -> list[Layer]:
    """Whatever can't be read is left out: the format is undocumented."""
    index = workspace.root / "docs" / "onboarding" / "index.md"
    rows = [row for row in (_text(index) or "").splitlines() if "|" in row]
    if not rows:
        return []
    header = [cell.casefold() for cell in _cells(rows[0])]
    found = []
    for row in rows:
        link = _LINK.search(row)
        if not link:
            continue
        path = (index.parent / unquote(link["target"])).resolve()
        if not path.is_relative_to(workspace.root.resolve()):
            continue
        text = _text(path)
        if text is None:
            continue
        named = dict(zip(header, _cells(row), strict=False))
        layer_id = _LINK.sub(r"\g<text>", named.get("id") or named.get("layer id") or path.stem)
        found.append(Layer(layer_id, one_line(notebook.title(text) or link["text"]), path, text))
    return found


def _text(path: Path) -> str | None:
    try:
        return files.read(path, keep_bom=False)
    except StoreError:
        return None


def _cells(row: str) -> list[str]:
    return [cell.strip(" `*") for cell in row.strip().strip("|").split("|")]


def match(workspace: Workspace, title: str) -> tuple[Layer, str] | None:
    """The one topic that shares most of its words with the title, if just one does."""
    wanted = stems(title)
    close = []
    for layer in layers(workspace):
        for topic in layer.topics:
            own = stems(topic)
            common = len(own & wanted)
            if own and common >= max(SHARE_OF_TOPIC * len(own), SHARE_OF_TITLE * len(wanted)):
                close.append((common / len(own | wanted), layer, topic))
    if not close:
        return None
    close.sort(key=lambda entry: entry[0], reverse=True)
    best_overlap, layer, topic = close[0]
    if len(close) > 1 and best_overlap <= close[1][0] + CLEAR_LEAD:
        return None
    return layer, topic
