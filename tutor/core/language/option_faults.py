"""Multiple choice: what makes options fair, and which one a reply names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from tutor.core.exercise import Exercise
from tutor.core.language.question_faults import question_fault
from tutor.core.language.text import likeness, stems, words

LONGER = 1.3  # times the longest wrong option, past which length gives the right one away
_POINTS_AT_OTHERS = re.compile(
    r"\b(all|none|both|neither|any) of (the |these|them)|\bthe above\b|^both\b|^[A-D][.)] |以上",
    re.I,
)


def fault(text: str, right: str, wrong: Sequence[str], others: Sequence[str]) -> str | None:
    """What to tell the model that wrote it, if the question can't be asked."""
    options = [right, *wrong]
    if len({option.casefold() for option in options if option.strip()}) < 4 or any(
        words(a) and words(a) == words(b) for a, b in combinations(options, 2)
    ):
        return "Give four different options."
    if any(map(_POINTS_AT_OTHERS.search, options)):
        return "No option may refer to the others."
    lengths = [len(option) for option in wrong]
    if len(right) > LONGER * max(lengths) + 4 or len(right) < min(lengths) / 2 - 4:
        return "Make the wrong options as long as the right one."
    if (
        stems(right)
        and stems(right) <= stems(text)
        and not any(stems(w) <= stems(text) for w in wrong)
    ):
        return "The question contains its own answer."
    if any(likeness(text, other) > 0.6 for other in others):
        return "That was asked already. Ask about something else."
    return question_fault(Exercise(text, ()))


def position(taken: Sequence[int], salt: int) -> int:
    """For the next right answer: one of the places that is least used so far."""
    uses = Counter(taken)
    free = [place for place in range(4) if uses[place] == min(uses[n] for n in range(4))]
    return free[salt % len(free)]


def named(reply: str, options: Sequence[str]) -> int | None:
    """By its number, its whole text or its letter. A near miss names none: it would be graded."""
    typed = reply.strip()
    mark = re.fullmatch(r"\(?(\w)[.)]?", typed.casefold())
    if mark and mark[1] in "123456789"[: len(options)]:
        return int(mark[1]) - 1
    same = [n for n, option in enumerate(options) if option.strip() == typed]
    same = same or [n for n, o in enumerate(options) if o.strip().casefold() == typed.casefold()]
    if same:
        return same[0] if len(same) == 1 else None
    return "abcdefghi".index(mark[1]) if mark and mark[1] in "abcdefghi"[: len(options)] else None
