"""Input at and past each limit of a file, under `capped`'s caps.

Run as `python -m evals.benchmarks.limits`.

It exits 1 unless what is within a limit is taken, and what is past it is refused by name.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from evals.benchmarks import capped, grown
from evals.figures import table

SENTENCE = "Rope number {0} holds in a gale because its fibres stretch under shock load {0}.\n\n"
LOG, HUGE = "out/learn/knots.md", 2_000_000_000
Maker = bytes | str | Callable[[Path], object]


@dataclass(frozen=True)
class Case:
    name: str
    command: str
    says: str  # in what it prints
    file: str = ""
    content: Maker = b""
    typed: bytes = b""


def _sparse(path: Path) -> None:
    path.touch()
    os.truncate(path, HUGE)


def _prose(size: int) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(SENTENCE.format(n) for n in range(size // (len(SENTENCE) + 6)))

    return write


def _files(count: int) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        path.mkdir()
        for n in range(count):
            (path / f"{n}.md").write_text(SENTENCE.format(n), encoding="utf-8")

    return write


def _pages(count: int) -> Callable[[Path], object]:
    pages = ([(11, SENTENCE.format(n).strip())] for n in range(count))
    return lambda path: import_module("tests.materials").pdf(path, list(pages))


def _bomb(path: Path) -> None:
    import_module("tests.materials").epub(path, dict.fromkeys(map(str, range(100)), " " * 10**6))


def _bank(count: int) -> bytes:
    row = {"options": ["a", "b", "c", "d"], "answer": 1, "explanation": "So."}
    return orjson.dumps({"title": "T", "questions": [row | {"q": f"{n}?"} for n in range(count)]})


def _deck(count: int) -> bytes:
    row = {"type": "concept", "prompt": "What?" * 20, "answer": "That." * 20, "explanation": "So."}
    cards = [row | {"id": f"card-{n}"} for n in range(count)]
    return orjson.dumps({"id": "big-deck", "course": "big", "name": "Big", "cards": cards})


def _to_grade(**fields: object) -> bytes:
    return orjson.dumps({"id": 1, "question": "Why?", "answer": "So", "rubric": ["a"]} | fields)


def _log(sittings: int) -> Callable[[Path], object]:
    return lambda path: path.write_text(grown.log(sittings), encoding="utf-8")


NESTED = b"[" * 200_000
CASES = (
    Case("a log of 29,000 sittings", "status", "29000/29002", LOG, _log(29_000)),
    Case("a log of 2 GB", "learn knots", "over 8 MB", LOG, _sparse),
    Case("an answer of 6,001 bytes", "quiz knots", "6,000 bytes", LOG, _log(2), b"a " * 3001),
    Case("a typed line of 2 MB", "quiz knots", "1,000,000", LOG, _log(2), b"a" * 2_000_000),
    Case("a line to grade of 2 GB", "grade a.jsonl", "1,000,000", "a.jsonl", _sparse),
    Case("13 criteria", "grade -", "12", typed=_to_grade(rubric=list("abcdefghijklm"))),
    Case("a line to grade, nested", "grade -", "not JSON", typed=NESTED),
    Case("a bookmark of 4,001 characters", "later " + "a" * 4001, "4,000 characters"),
    Case("bookmarks of 2 GB", "later --list", "8 MB", ".tutor/saved-topics.jsonl", _sparse),
    Case(
        "a deck of 24,000 cards",
        "check d.json",
        "ok",
        "d.json",
        lambda to: to.write_bytes(_deck(24_000)),
    ),
    Case("a deck of 2 GB", "check d.json", "over 8 MB", "d.json", _sparse),
    Case("a deck, nested", "check d.json", "not valid JSON", "d.json", NESTED),
    Case("a bank of 2,000 questions", "check-exam e.json", "ok", "e.json", _bank(2000)),
    Case("a bank of 2,001", "check-exam e.json", "2,000", "e.json", _bank(2001)),
    Case(
        "settings, nested", "status", "not valid TOML", ".config/tutor/config.toml", b"a=" + NESTED
    ),
    Case("a text of 20 MB", "study a.md plan", "itting", "a.md", _prose(19_900_000)),
    Case("a text of 2 GB", "study a.md plan", "over 20 MB", "a.md", _sparse),
    Case("Markdown, nested", "study a.md plan", "itting", "a.md", SENTENCE + "> " * 100_000),
    Case("HTML, nested", "study a.html plan", "itting", "a.html", SENTENCE + "<div>" * 100_000),
    Case("400,001 sentences", "study a.md plan", "400,000", "a.md", "It is so. " * 400_001),
    Case("a folder of 5,000 files", "study a plan", "itting", "a", _files(5000)),
    Case("a folder of 5,001", "study a plan", "5,000 files", "a", _files(5001)),
    Case("a PDF of 5,000 pages", "study a.pdf plan", "itting", "a.pdf", _pages(5000)),
    Case("a PDF of 5,001", "study a.pdf plan", "5,000 pages", "a.pdf", _pages(5001)),
    Case("a PDF of 2 GB", "study a.pdf plan", "over 300 MB", "a.pdf", _sparse),
    Case("an EPUB that unpacks to 100 MB", "study a.epub plan", "60 MB", "a.epub", _bomb),
)


def _try(case: Case) -> capped.Run:
    with TemporaryDirectory() as home:
        if case.file:
            (path := Path(home, case.file)).parent.mkdir(parents=True, exist_ok=True)
            content = case.content.encode() if isinstance(case.content, str) else case.content
            (content if callable(content) else lambda to: to.write_bytes(content))(path)
        return capped.tutor(Path(home), *case.command.split(), typed=case.typed)


def main(wanted: str) -> int:
    runs = [(case, _try(case)) for case in CASES if wanted in case.name]
    faults = {c: r for c, r in runs if c.says not in r.output or "has a fault" in r.output}
    rows = (
        [case.name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", "✗" if case in faults else "✓"]
        for case, run in runs
    )
    print(table(["input", "CPU seconds", "MB", "as documented"], rows))
    for case, run in faults.items():
        print(f"\n{case.name}: exit {run.status}: {run.output[-300:]}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
