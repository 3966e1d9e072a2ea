"""Cards as Anki shows them. Its fields are HTML, so every text is escaped."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.core.formats.slugs import plain_slug
from tutor.core.language.text import printable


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
        source = f'<a href="{html.escape(self.url)}">{source}</a>' if self.url else source
        return f"{_html(self.answer)}<br><br>{source}"

    @property
    def slugs(self) -> list[str]:
        return [plain_slug(tag) or "untitled" for tag in self.tags]


def _html(text: str) -> str:
    """Also escaped: what would start a comment, a spreadsheet's formula, a sound or a LaTeX run."""
    escaped = html.escape(printable(text).strip(), quote=False).replace('"', "&quot;")
    marks = r"^[#=+@-]|\t|\[(?=sound:|anki:|latex\]|\$\$?\])|(?<=\n) |(?<= ) "
    coded = re.sub(marks, lambda m: "&nbsp;" if m[0] == " " else f"&#{ord(m[0])};", escaped)
    return coded.replace("\n", "<br>")


def tsv(notes: Sequence[Note]) -> str:
    """Every field is quoted, or Anki would take a quotation mark as the start of one."""
    rows = ((note.front, note.back, " ".join(note.slugs)) for note in notes)
    quoted = (('"' + field.replace('"', '""') + '"' for field in row) for row in rows)
    return "".join("\t".join(row) + "\n" for row in quoted)
