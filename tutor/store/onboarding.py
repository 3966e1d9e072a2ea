"""Another tool's `docs/onboarding/`: an index that links layers, each of which lists its topics."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from tutor.core.formats import notebook
from tutor.core.formats.log.document import Document
from tutor.core.language.text import one_line, stems
from tutor.store import files
from tutor.store.files import StoreError
from tutor.store.workspace import Workspace

_LINK = re.compile(r"\[([^\]]*)\]\(<?([^)#>]+\.md)[^)]*\)")
_TOPIC = re.compile(r"(?:#{3,} +|(?:[-*+]|\d+[.)]) +(?:\[.\] +)?|\| *)(?:\d+[.)] +)?(.+)")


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
        ruled = [*(bool(re.fullmatch(r"[|:\s-]+", row)) and "|" in row for row in rows), False]
        listed = (_TOPIC.match(row) for n, row in enumerate(rows) if not any(ruled[n : n + 2]))
        plain = (
            re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", found[1]) for found in listed if found
        )
        return [one_line(re.split(r" [—–|-]( |$)|: ", text)[0]) for text in plain]

    def section(self, topic: str) -> str:
        """What is under the heading for a topic, or else its line in the list."""
        for _, _, heading in Document(self.text).headings:
            if stems(topic) <= stems(heading) and (text := notebook.section(self.text, heading)):
                return text
        rows = notebook.section(self.text, "Topics").splitlines()
        return next((row for row in rows if stems(topic) <= stems(row)), "")


def layers(workspace: Workspace) -> list[Layer]:
    """Whatever can't be read is left out: the format is undocumented."""
    index, found = workspace.root / "docs" / "onboarding" / "index.md", []
    with suppress(StoreError):
        header: list[str] = []
        for row in (row for row in (files.read(index) or "").splitlines() if "|" in row):
            cells = [cell.strip(" `*") for cell in row.strip().strip("|").split("|")]
            header = header or [cell.casefold() for cell in cells]
            link = _LINK.search(row)
            path = (index.parent / unquote(link[2])).resolve() if link else None
            if link and path and path.is_relative_to(workspace.root.resolve()) and path.is_file():
                named = dict(zip(header, cells, strict=False))
                own = _LINK.sub(r"\1", named.get("id") or named.get("layer id") or path.stem)
                with suppress(StoreError):
                    text = files.read(path) or ""
                    found.append(Layer(own, one_line(notebook.title(text) or link[1]), path, text))
    return found


def match(workspace: Workspace, title: str) -> tuple[Layer, str] | None:
    """The one topic that shares most of its words with the title, if just one does."""
    wanted, close = stems(title), []
    for layer in layers(workspace):
        for topic in layer.topics:
            own = stems(topic)
            if own and len(own & wanted) >= max(0.6 * len(own), 0.4 * len(wanted)):
                close.append((len(own & wanted) / len(own | wanted), layer, topic))
    close.sort(key=lambda entry: -entry[0])
    clear = close and (not close[1:] or close[0][0] > close[1][0] + 0.2)
    return (close[0][1], close[0][2]) if clear else None
