"""Finding a thread's edge: a hit climbs to the bank's next level, and a miss descends."""

from collections.abc import Mapping, Sequence

from tutor.core.formats.exams import LEVELS, BankEntry, Exam

OPENING = 3  # the level at which a thread is first asked

Edges = dict[str, int]  # by thread, the highest level answered right


def next_level(levels: Sequence[int], hits: Mapping[int, bool]) -> int | None:
    """The level to ask next, given whether each level asked so far was a hit.

    None once a hit sits directly below a miss, or the levels run out.
    """
    if not hits:
        return min(levels, key=lambda level: (abs(level - OPENING), level))
    floor = max((level for level, hit in hits.items() if hit), default=0)
    ceiling = min((level for level, hit in hits.items() if not hit), default=LEVELS.stop)
    between = [level for level in levels if floor < level < ceiling]
    if not between:
        return None
    is_climbing = floor > 0
    return between[0] if is_climbing else between[-1]


def next_item(
    exam: Exam, thread: str, hits: Mapping[int, bool], asked: Sequence[int]
) -> BankEntry | None:
    """The thread's next question: of those at the next level, the one asked longest ago.

    `hits` is by the question's index, and `asked` lists earlier attempts' indexes, oldest first.
    """
    in_thread = [item for item in exam.items if item.thread == thread]
    hits_by_level = {item.level: hits[item.index] for item in in_thread if item.index in hits}
    level = next_level(exam.levels(thread), hits_by_level)
    at_level = [item for item in in_thread if item.level == level]
    last_asked = {index: when for when, index in enumerate(asked)}
    return min(at_level, key=lambda item: last_asked.get(item.index, -1), default=None)


def edges(exam: Exam, hits: Mapping[int, bool]) -> Edges:
    """For each thread that was asked, the highest level answered right; 0 if none was."""
    found: Edges = {}
    for item in exam.items:
        if not item.thread or item.index not in hits:
            continue
        found.setdefault(item.thread, 0)
        if hits[item.index]:
            found[item.thread] = max(found[item.thread], item.level)
    return found


def harder(exam: Exam, last: Edges) -> list[tuple[str, int]]:
    """The thread and level of each question to append, where no ceiling was found last time."""
    wanted = []
    for thread in exam.threads:
        top = exam.levels(thread)[-1]
        if last.get(thread, 0) >= top:
            wanted += [(thread, level) for level in (OPENING, LEVELS[-1]) if level > top]
    return wanted


def listed(found: Edges) -> str:
    """As "methods L5, status-codes L1"."""
    return ", ".join(f"{thread} L{edge}" for thread, edge in found.items())
