"""Whether the Rust in a lesson compiles, or fails to, as the lesson says."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

_BLOCK = re.compile(r"```rust[^\n]*\n(.*?)```", re.S)
_FAILS = re.compile(
    r"\berror\b|(?:won't|not|n't|fails? to) compile|not allowed|compiler (?:will )?reject", re.I
)


class Claim(NamedTuple):
    compiles: bool
    error: str  # rustc's first, if any

    @property
    def holds(self) -> bool:
        return self.compiles == (not self.error)


def _says_it_fails(code: str, after: str) -> bool:
    """By a remark on a live line or, if no line is commented out, by the text that follows."""
    flagged = [line.strip() for line in code.splitlines() if _FAILS.search(line.partition("//")[2])]
    if any(not line.startswith("//") for line in flagged):
        return True
    if re.search(r"(?m)^\s*//.*;", code):
        return False
    return bool(flagged or _FAILS.search(after))


def _first_error(code: str) -> str:
    """Only checked, never run. Nothing in it may read this machine's files or environment."""
    if re.search(r"\b(include\w*|env|option_env)\s*!|#\s*\[\s*path", code):
        return "not checked: it reads files"
    program = code if re.search(r"\bfn main\b", code) else f"fn main() {{\n{code}\n}}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.rs").write_text(program, encoding="utf-8")
        command = ["rustc", "--edition=2021", "--emit=metadata", "-Awarnings", "main.rs"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    return (done.stderr.splitlines() or ["error"])[0] if done.returncode else ""


def claims(lesson: str) -> list[Claim]:
    found, earlier = [], ""
    for block in _BLOCK.finditer(lesson):
        after = re.split(r"```|\n### ", lesson[block.end() :])[0]
        error = _first_error(block[1])
        if "cannot find" in error and earlier:  # it may use what an earlier block defined
            error = _first_error(f"{earlier}\n{block[1]}")
        earlier = block[1]
        found.append(Claim(not _says_it_fails(block[1], after), error))
    return found
