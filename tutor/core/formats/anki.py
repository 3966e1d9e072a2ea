"""Cards as Anki shows them. Its fields are HTML, so every text is escaped."""

import csv
import html
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.core.formats.slugs import plain_slug
from tutor.core.language.text import printable

# What would start a comment or a spreadsheet's formula, end a field, or open a sound or LaTeX.
_ACTIVE = re.compile(r"^[#=+@-]|\t|\[(?=sound:|anki:|latex\]|\$\$?\])")
_COLLAPSING_SPACE = re.compile(r"(?<=[\n ]) ")  # as in a listing's indentation


@dataclass(frozen=True)
class Note:
    id: str
    question: str
    answer: str
    place: str
    url: str
    tags: tuple[str, str]  # the source or topic, and the lesson

    @property
    def front(self) -> str:
        return _html(self.question)

    @property
    def back(self) -> str:
        source = _html(self.place)
        if self.url:
            source = f'<a href="{html.escape(self.url)}">{source}</a>'
        return f"{_html(self.answer)}<br><br>{source}"

    @property
    def slugs(self) -> list[str]:
        return [plain_slug(tag) or "untitled" for tag in self.tags]


def _html(text: str) -> str:
    escaped = html.escape(printable(text).strip(), quote=False).replace('"', "&quot;")
    escaped = _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", escaped)
    return _COLLAPSING_SPACE.sub("&nbsp;", escaped).replace("\n", "<br>")


def tsv(notes: Sequence[Note]) -> str:
    """Every field is quoted, or Anki would take a quotation mark as the start of one."""
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
    for note in notes:
        table.writerow([note.front, note.back, " ".join(note.slugs)])
    return text.getvalue()
