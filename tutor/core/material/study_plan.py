"""A study plan: sittings of about 25 minutes, from a source's length and timestamps."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tutor.core.language.askable import is_taught, length
from tutor.core.language.text import counted
from tutor.core.links import clock
from tutor.core.markup import literal
from tutor.core.material.sections import Idea, Section
from tutor.core.passage import Passage, is_stretch

SITTING, QUIZ = 25, 5  # minutes, the second within the first
WORDS_A_MINUTE = 130  # for study, which is slower than reading
SPOKEN_A_MINUTE = 150
LONGEST = 10  # minutes of one section that are never divided
LONGEST_UNTITLED = 2  # a part with no heading can be left anywhere
FOCUS = 3  # sections that a sitting's quiz names

Between = Callable[[int, int], list[Passage]]  # the passages from one number to another
Best = Callable[[Section], list[Passage]]  # a section's askable passages, the worthiest first


@dataclass(frozen=True)
class Stretch:
    """Passages of one section that are read or watched in one go."""

    section: Section
    first: Passage
    last: Passage
    minutes: float


def reading_order(sections: Sequence[Section], ideas: Sequence[Idea]) -> list[Section]:
    """The sections worth reading. Chapters that the core ideas come from go first."""
    taught = [
        section
        for section in sections
        if section.words > 5 and is_taught(section.trail, section.askable)
    ]
    kept = [section for section in taught if section.file != "SKILL.md"] or taught
    core = {file for idea in ideas for file in idea.files if file.startswith("chapters/")}
    return sorted(kept, key=lambda section: section.file not in core)


def stretches(sections: Sequence[Section], between: Between) -> Iterator[Stretch]:
    """Each section, in even pieces if it is too long for one go."""
    for section in sections:
        passages = between(section.first, section.last + 1)
        until = None
        if passages[-1].number > section.last:
            following = passages.pop()
            if _goes_on(passages[0], following):
                until = following.second
        yield from _pieces(section, passages, _minutes(passages, until))


def _goes_on(passage: Passage, following: Passage) -> bool:
    """Whether both are of one recording, whose notes may take several files."""
    video = passage.link.partition("t=")[0]
    return following.file == passage.file or (bool(video) and following.link.startswith(video))


def _minutes(passages: list[Passage], until: int | None) -> list[float]:
    """How long each passage takes. The time between two marks is shared by those that lie there."""
    if passages[0].second is None:
        return [length(passage.text) / WORDS_A_MINUTE for passage in passages]
    runs = [list(run) for _, run in groupby(passages, lambda passage: passage.second)]
    ends = [*(run[0].second for run in runs[1:]), until]
    minutes = []
    for run, end in zip(runs, ends, strict=True):
        start = run[0].second or 0
        if end is not None and end > start:
            taken = (end - start) / 60
        else:
            taken = sum(length(passage.text) for passage in run) / SPOKEN_A_MINUTE
        minutes += [taken / len(run)] * len(run)
    return minutes


def _pieces(section: Section, passages: list[Passage], minutes: list[float]) -> Iterator[Stretch]:
    longest = LONGEST_UNTITLED if is_stretch(section.title) else LONGEST
    share = sum(minutes) / max(math.ceil(sum(minutes) / longest), 1)
    start = 0
    so_far = 0.0
    for number, taken in enumerate(minutes):
        so_far += taken
        if so_far >= share or number == len(passages) - 1:
            yield Stretch(section, passages[start], passages[number], so_far)
            start = number + 1
            so_far = 0


def sittings(parts: Sequence[Stretch]) -> list[list[Stretch]]:
    """Sittings of even length. A stretch goes to the one that its middle falls in."""
    total = sum(part.minutes for part in parts)
    count = max(round(total / (SITTING - QUIZ)), 1)
    share = total / count + 1e-6  # never zero, and the very end falls in the last sitting
    planned: dict[int, list[Stretch]] = {}
    so_far = 0.0
    for part in parts:
        middle = so_far + part.minutes / 2
        planned.setdefault(int(middle / share), []).append(part)
        so_far += part.minutes
    return list(planned.values())


def written(name: str, planned: list[list[Stretch]], best: Best) -> str:
    """The plan in Markdown."""
    lines = [
        f"# Study plan: {literal(name)}",
        "",
        f"{counted(len(planned), 'sitting')}, each ending in a {QUIZ}-minute quiz.",
    ]
    for number, sitting in enumerate(planned, 1):
        minutes = round(sum(part.minutes for part in sitting)) + QUIZ
        lines += ["", f"## Sitting {number} · about {minutes} minutes", ""]
        for _, run in groupby(sitting, lambda part: part.section.file):
            lines.append(f"- {_task(list(run))}")
        lines.append(f"- Quiz focus: {_focus(sitting, best)}")
    return "\n".join(lines) + "\n"


def _task(run: list[Stretch]) -> str:
    """What to read or watch of one file."""
    first, last = run[0].first, run[-1].last
    task = _span(first, last)
    starts_midway = first.number > run[0].section.first
    if starts_midway and first.second is None:  # a heading or a page doesn't say where
        task += f", from “{literal(first.text[:60])}…”"
    return task


def _span(first: Passage, last: Passage) -> str:
    if first.second is not None and last.second is not None:
        return f"Rewatch {first.citation} to {clock(last.second)}"
    start = f"Read {first.citation}"
    if first.page and last.page:
        return f"{start} to {last.page}" if last.page > first.page else start
    if last.heading != first.heading:
        return f"{start} through “{literal(last.heading)}”"
    return start


def _focus(sitting: list[Stretch], best: Best) -> str:
    """The sitting's weightiest sections, in their order."""
    sections = list(dict.fromkeys(part.section for part in sitting))
    weightiest = sorted(sections, key=lambda section: -section.weight)[:FOCUS]
    return "; ".join(_subject(section, best) for section in sections if section in weightiest)


def _subject(section: Section, best: Best) -> str:
    """Its title; or its best sentence, if "part 2" is all the title that it has."""
    if is_stretch(section.title) and (worthiest := best(section)):
        return f"“{literal(worthiest[0].text)}”"
    return literal(section.title)
