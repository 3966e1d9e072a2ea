"""How long each model-free command takes, against a bare start of Python.

Run as `python -m evals.benchmarks.startup`. It exits 1 if `card`, `status` or `later` is over its
budget.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from evals.figures import table
from evals.quality.cases import OWN_DATA

ROOT = Path(__file__).parents[2]
BUDGET = 20  # bare starts
BARE = "python -c pass"
BUDGETED = ("card", "status", "later monads in Haskell")
LOGS = 20
COMMANDS = (
    *BUDGETED,
    *("card --json", "card --course due", "wait -- true"),
    *("card status", "card switch en", "check", "skill install skills", "--help"),
)


def fresh_python(folder: Path) -> str:
    """A new venv that borrows the installed packages, but runs none of their start-up hooks."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return str(folder / "bin" / "python")


def furnished(home: Path) -> dict[str, str]:
    """A user with some topics under way, and the environment that leads to them."""
    (logs := home / "out" / "learn").mkdir(parents=True)
    for number in range(LOGS):
        shutil.copy(OWN_DATA / "fifth-sitting.md", logs / f"topic-{number}.md")
    personal = ("TUTOR_", "XDG_", "DSH_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(personal)}
    bytecode = kept.get("PYTHONPYCACHEPREFIX", str(home / "bytecode"))  # as an install has
    return kept | {"HOME": str(home), "PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": bytecode}


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(python: str, home: Path, repeats: int) -> dict[str, tuple[float, float]]:
    """Median CPU and wall seconds. Commands take turns, so that a busy spell hits all alike."""
    environment = furnished(home)
    runs = {BARE: ["-c", "pass"]}
    for command in COMMANDS:
        runs[f"tutor {command}"] = ["-m", "tutor", *command.split()]
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for _ in range(repeats + 1):
        for name, arguments in runs.items():
            cpu, wall = _cpu_seconds(), time.perf_counter()
            done = subprocess.run(
                [python, *arguments], cwd=home, env=environment, capture_output=True, text=True
            )
            times[name].append((_cpu_seconds() - cpu, time.perf_counter() - wall))
            if done.returncode:
                sys.exit(f"`{name}` failed: {done.stderr or done.stdout}")
    medians = {}
    for name, pairs in times.items():
        cpus, walls = zip(*pairs[1:], strict=True)  # the first run compiles
        medians[name] = median(cpus), median(walls)
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.benchmarks.startup", description=__doc__)
    parser.add_argument("--fresh", action="store_true", help="in a new venv, not this one")
    parser.add_argument("--repeats", type=int, default=9)
    given = parser.parse_args()
    if given.repeats < 1:
        parser.error("--repeats should be at least 1.")
    with TemporaryDirectory() as folder:
        python = fresh_python(Path(folder, "venv")) if given.fresh else sys.executable
        times = measure(python, Path(folder, "home"), given.repeats)
    bare_cpu, bare_wall = times[BARE]
    rows = []
    for name, (cpu, wall) in times.items():
        cpu_cells = [f"{cpu * 1000:.0f}", f"{cpu / bare_cpu:.1f}"]
        wall_cells = [f"{wall * 1000:.0f}", f"{wall / bare_wall:.1f}"]
        rows.append([name, *cpu_cells, *wall_cells])
    print(table(["command", "CPU, ms", "× bare", "wall, ms", "× bare"], rows))
    ratio = max(times[f"tutor {command}"][0] for command in BUDGETED) / bare_cpu
    print(
        f"\nThe slowest of the first three takes {ratio:.1f} bare starts; the budget is {BUDGET}."
    )
    sys.exit(ratio > BUDGET)


if __name__ == "__main__":
    main()
