"""Events as plain words, for the terminal and for a pipe."""

from tutor.core.events import Ask, Checklist, Graded, Progress
from tutor.core.grading import Criterion

_TICKS = {"done": "✓", "now": "▸", "todo": "☐", "skipped": "–"}


def checklist(event: Checklist) -> str:
    steps = []
    for step in event.steps:
        text = f"{_TICKS[step.state]} {step.name}"
        if step.why:
            text += f" (skipped: {step.why})"
        steps.append(text)
    return "  ".join(steps)


def tick(criterion: Criterion) -> str:
    return "  ✓ " if criterion.met else "  ✗ "


def criteria(event: Graded) -> list[str]:
    return [tick(criterion) + criterion.text for criterion in event.criteria]


def findings(event: Graded) -> str:
    """How a formula was read, and the judge's feedback, for a pipe."""
    read_as = f"Read as ${event.read_as}$" if event.read_as else ""
    return "\n\n".join(part for part in (read_as, event.feedback) if part)


def choices(ask: Ask) -> str:
    numbered = [f"{number}) {choice}" for number, choice in enumerate(ask.choices, 1)]
    fits_one_line = sum(len(choice) for choice in numbered) < 60
    separator = "   " if fits_one_line else "\n  "
    return "  " + separator.join(numbered)


def percent(event: Progress) -> int:
    if not event.total:
        return 0
    return (event.done or 0) * 100 // event.total


def progress(event: Progress) -> str:
    if not event.total:
        return f"{event.text}…"
    text = f"{event.text}: {percent(event)}%"
    counts_bytes = event.total > 10**6
    if counts_bytes:
        text += f" of {event.total / 1e9:.2f} GB"
    return text
