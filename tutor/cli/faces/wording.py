"""Events as plain words, for the terminal and for a pipe."""

from tutor.core.events import Ask, Checklist, Graded, Progress
from tutor.core.grading import Criterion

_TICKS = {"done": "✓", "now": "▸", "todo": "☐", "skipped": "–"}


def checklist(event: Checklist) -> str:
    return "  ".join(
        f"{_TICKS[step.state]} {step.name}" + (f" (skipped: {step.why})" if step.why else "")
        for step in event.steps
    )


def tick(criterion: Criterion) -> str:
    return "  ✓ " if criterion.met else "  ✗ "


def criteria(event: Graded) -> list[str]:
    return [tick(criterion) + criterion.text for criterion in event.criteria]


def choices(ask: Ask) -> str:
    numbered = [f"{number}) {choice}" for number, choice in enumerate(ask.choices, 1)]
    return "  " + ("   " if sum(map(len, numbered)) < 60 else "\n  ").join(numbered)


def progress(event: Progress) -> str:
    if not event.total:
        return f"{event.text}…"
    size = f" of {event.total / 1e9:.2f} GB" if event.total > 10**6 else ""
    return f"{event.text}: {(event.done or 0) * 100 // event.total}%{size}"
