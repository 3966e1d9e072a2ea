"""Logs as they are after much use."""

from datetime import date, timedelta

TODAY = date(2026, 3, 10)
HEAD = """\
# learn log: {title}

## Learner
Goal: moor a boat for the night · Level: beginner
Background: climbing · Session length: ~15 min
Freshness: stable
"""


def log(sittings: int, title: str = "Knots") -> str:
    """Each sitting passed a unit, and every other one left an item. Two of those are due."""

    def question(name: str) -> str:
        return f"What begins {name}? And then? · rubric: it starts with alpha; it ends on beta"

    def day(sitting: int) -> date:
        return TODAY - timedelta(sittings + 1 - sitting)

    units = (
        f"{n}. {'✓' if n <= sittings else '☐'} Knot {n}\n   pass: {question(f'knot {n}')}"
        for n in range(1, sittings + 3)
    )
    items = (
        f"- Hitch {n} — missed {day(n)} (conf: half) · due {TODAY + timedelta(n // 4)} · passes 1/3"
        f"\n  ask: {question(f'hitch {n}')}"
        for n in range(1, sittings + 1, 2)
    )
    rows = (f"| {n} | {day(n)} | {n}. Knot {n} | 2/2 | 2/2 | |" for n in range(1, sittings + 1))
    table = ["| # | Date | Unit | Warm-up | Check | Notes |", "|---|---|---|---|---|---|", *rows]
    sections = {"Syllabus": units, "Review queue": items, "Sources": [], "Sessions": table}
    return HEAD.format(title=title) + "".join(
        f"\n## {name}\n" + "".join(f"{line}\n" for line in lines)
        for name, lines in sections.items()
    )
