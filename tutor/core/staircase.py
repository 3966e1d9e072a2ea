"""Finding a thread's edge: a hit climbs to the bank's next level, and a miss descends."""

from collections.abc import Mapping, Sequence

from tutor.core.formats.exams import LEVELS, BankEntry, Exam

OPENING = 3

Edges = dict[str, int]


def next_level(levels: Sequence[int], hits: Mapping[int, bool]) -> int | None:
    """None once a hit sits directly below a miss, or the levels run out."""
    if not hits:
        return min(levels, key=lambda level: (abs(level - OPENING), level))
    floor = max((level for level, hit in hits.items() if hit), default=0)
    ceiling = min((level for level, hit in hits.items() if not hit), default=LEVELS.stop)
    between = [level for level in levels if floor < level < ceiling]
    return (between[0] if floor else between[-1]) if between else None


def next_item(
    exam: Exam, thread: str, hits: Mapping[int, bool], asked: Sequence[int]
) -> BankEntry | None:
    """`hits` is by question, and `asked` lists earlier attempts' questions, oldest first."""
    own = [item for item in exam.items if item.thread == thread]
    level = next_level(
        exam.levels(thread), {i.level: hits[i.index] for i in own if i.index in hits}
    )
    last_asked = {index: when for when, index in enumerate(asked)}
    at_level = (item for item in own if item.level == level)
    return min(at_level, key=lambda item: last_asked.get(item.index, -1), default=None)


def edges(exam: Exam, hits: Mapping[int, bool]) -> Edges:
    """For each thread that was asked, the highest level answered right; 0 if none was."""
    found: Edges = {}
    for item in (item for item in exam.items if item.index in hits and item.thread):
        found[item.thread] = max(found.get(item.thread, 0), item.level * hits[item.index])
    return found


def harder(exam: Exam, last: Edges) -> list[tuple[str, int]]:
    """The thread and level of each question to append, where no ceiling was found last time."""
    tops = {thread: exam.levels(thread)[-1] for thread in exam.threads}
    open_ended = (t for t, top in tops.items() if last.get(t, 0) >= top and top < LEVELS[-1])
    return [(t, level) for t in open_ended for level in (OPENING, LEVELS[-1]) if level > tops[t]]


def listed(found: Edges) -> str:
    return ", ".join(f"{thread} L{edge}" for thread, edge in found.items())
