"""Time and memory at ten times the logs, and at ten times the rows.

Run as `python -m evals.benchmarks.scale`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evals.benchmarks import capped, grown
from evals.figures import table

ROWS_A_SITTING = 2.5  # a unit, a session and half an item
CASES = {  # logs and rows, and a tenth of that
    "200 logs": ((20, 25), (200, 25)),
    "5,000 rows": ((1, 500), (1, 5000)),
}
COMMANDS = ("status", "stats", "check", "review", "learn knots-0")  # the last two to a question


def _run(logs: int, rows: int, command: str) -> capped.Run:
    with TemporaryDirectory() as name:
        (folder := Path(name, "out", "learn")).mkdir(parents=True)
        for number in range(logs):
            text = grown.log(int(rows / ROWS_A_SITTING), f"Knots {number}")
            (folder / f"knots-{number}.md").write_text(text, encoding="utf-8")
        run = capped.tutor(Path(name), *command.split())
    if run.status:
        sys.exit(f"`tutor {command}` failed on {logs} logs of {rows} rows: {run.output}")
    return run


def _rows() -> Iterator[list[str]]:
    for case, sizes in CASES.items():
        for command in COMMANDS:
            small, large = (_run(*size, command) for size in sizes)
            times = f"{small.seconds:.2f} → {large.seconds:.2f}"
            yield [case, command, times, f"{small.megabytes:.0f} → {large.megabytes:.0f}"]


if __name__ == "__main__":
    print(table(["from a tenth to", "command", "CPU seconds", "MB"], _rows()))
