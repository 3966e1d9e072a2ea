"""A study plan: sittings of about 25 minutes, from a source's length and timestamps."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tutor.core.language.askable import is_taught, length
from tutor.core.language.text import counted
from tutor.core.links import clock
from tutor.core.markup import literal
from tutor.core.material.sections import Idea, Section, is_stretch
from tutor.core.passage import Passage

SITTING, QUIZ = 25, 5  # minutes, the second within the first
WORDS_A_MINUTE = 130  # for study, which is slower than reading
SPOKEN_A_MINUTE = 150
LONGEST = 10  # minutes of one section that are never divided
FOCUS = 3

Between = Callable[[int, int], list[Passage]]


@dataclass(frozen=True)
class Stretch:
    """Lines of one section that are read or watched in one go."""

    section: Section
    first: Passage
    last: Passage
    minutes: float


def reading_order(sections: Sequence[Section], ideas: Sequence[Idea]) -> list[Section]:
    """A book starts from the chapters that its core ideas come from. All else keeps its order."""
    kept = [section for section in sections if is_taught(section.trail, section.askable)]
    kept = [section for section in kept if section.words > 5]
    kept = [section for section in kept if section.file != "SKILL.md"] or kept
    core = {file for idea in ideas for file in idea.files if file.startswith("chapters/")}
    return sorted(kept, key=lambda section: bool(core) and section.file not in core)


def _minutes(lines: list[Passage], until: int | None) -> list[float]:
    """For each line. Time between two marks is shared among the lines that lie there."""
    if lines[0].second is None:
        return [length(line.text) / WORDS_A_MINUTE for line in lines]
    runs = [list(run) for _, run in groupby(lines, lambda line: line.second)]
    ends = [*(run[0].second for run in runs[1:]), until]
    minutes = []
    for run, end in zip(runs, ends, strict=True):
        spoken = sum(length(line.text) for line in run) / SPOKEN_A_MINUTE
        start = run[0].second or 0
        minutes += [((end - start) / 60 if end and end > start else spoken) / len(run)] * len(run)
    return minutes


def stretches(sections: Sequence[Section], between: Between) -> Iterator[Stretch]:
    for section in sections:
        lines = between(section.first, section.last + 1)
        after = lines.pop() if lines[-1].number > section.last else None
        video = lines[0].link.partition("t=")[0]
        goes_on = after and (after.file == section.file or (video and after.link.startswith(video)))
        minutes = _minutes(lines, after.second if after and goes_on else None)
        pieces = math.ceil(sum(minutes) / (2 if is_stretch(section.title) else LONGEST)) or 1
        start, so_far, share = 0, 0.0, sum(minutes) / pieces
        for n, spent in enumerate(minutes):
            so_far += spent
            if so_far >= share or n == len(lines) - 1:
                yield Stretch(section, lines[start], lines[n], so_far)
                start, so_far = n + 1, 0


def sittings(parts: Sequence[Stretch]) -> list[list[Stretch]]:
    """Of even length, each ending where it comes nearest to its share."""
    total = sum(part.minutes for part in parts)
    share = total / max(round(total / (SITTING - QUIZ)), 1) + 1e-6
    planned: dict[int, list[Stretch]] = {}
    so_far = 0.0
    for part in parts:
        planned.setdefault(int((so_far + part.minutes / 2) / share), []).append(part)
        so_far += part.minutes
    return list(planned.values())


def _span(first: Passage, last: Passage) -> str:
    if first.second is not None and last.second is not None:
        return f"Rewatch {first.citation} to {clock(last.second)}"
    if first.page and last.page:
        return f"Read {first.citation}" + (f" to {last.page}" if last.page > first.page else "")
    through = f" through “{literal(last.heading)}”" if last.heading != first.heading else ""
    return f"Read {first.citation}{through}"


def _focus(sitting: list[Stretch], best: Callable[[Section], list[Passage]]) -> str:
    sections = list(dict.fromkeys(part.section for part in sitting))
    top = sorted(sections, key=lambda section: -section.weight)[:FOCUS]
    named = []
    for section in (section for section in sections if section in top):
        key = best(section)[:1] if is_stretch(section.title) else []
        named.append(f"“{literal(key[0].text)}”" if key else literal(section.title))
    return "; ".join(named)


def written(
    name: str, planned: list[list[Stretch]], best: Callable[[Section], list[Passage]]
) -> str:
    lines = [
        f"# Study plan: {literal(name)}",
        "",
        f"{counted(len(planned), 'sitting')}, each ending in a {QUIZ}-minute quiz.",
    ]
    before: Passage | None = None
    for number, sitting in enumerate(planned, 1):
        minutes = round(sum(part.minutes for part in sitting)) + QUIZ
        lines += ["", f"## Sitting {number} · about {minutes} minutes", ""]
        for _, group in groupby(sitting, lambda part: part.section.file):
            run = list(group)
            first = run[0].first
            midway = before and first.number > run[0].section.first and first.second is None
            start = f", from “{literal(first.text[:60])}…”" if midway else ""
            lines.append(f"- {_span(first, run[-1].last)}{start}")
            before = run[-1].last
        lines.append(f"- Quiz focus: {_focus(sitting, best)}")
    return "\n".join(lines) + "\n"
