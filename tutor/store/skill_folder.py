"""Writing the Agent Skills folder."""

from pathlib import Path

from tutor.store import files
from tutor.store.aside import set_aside

TEMPLATE = Path(__file__).parents[1] / "skill" / "SKILL.md"


def instructions() -> str:
    return TEMPLATE.read_text(encoding="utf-8")


def write(folder: Path, topics: str) -> Path | None:
    """Gives the new name of a SKILL.md that differed, since the user may have edited it."""
    skill = folder / "SKILL.md"
    text = instructions()
    kept = None
    if files.read(skill) not in (None, text):
        kept = set_aside(skill, "old")
    files.replace_bytes(skill, text.encode())
    files.replace_bytes(folder / "references" / "topics.md", topics.encode())
    return kept
