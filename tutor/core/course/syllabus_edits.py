"""Commands that change a list of unit titles."""

import re
from collections.abc import Sequence

from tutor.core.errors import UsageError
from tutor.core.language.text import one_line

MAX_UNITS = 40
MAX_TITLE = 200
HELP = "`move 4 to 2`, `swap 2 3`, `cut 5`, `add TITLE [after 3]`, `reword 3 TITLE`, `undo`"
_N = r"(?:units? |#)?(\d{1,4})"


def edited(titles: Sequence[str], command: str) -> list[str] | None:
    """The titles after a command; None if it isn't one, and so is a wish in plain words."""
    text = one_line(command).removeprefix("/")
    result = list(titles)

    def match(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern + r"\.?", text, re.I)

    def index(number: str) -> int:
        if not 1 <= int(number) <= len(titles):
            raise UsageError(f"There is no unit {number}: the list goes from 1 to {len(titles)}.")
        return int(number) - 1

    if found := match(rf"move {_N} (?:(before|after) |to )?{_N}"):
        source, target = index(found[1]), index(found[3])
        if side := (found[2] or "").casefold():
            target += (side == "after") - (source < target) if source != target else 0
        result.insert(target, result.pop(source))
    elif found := match(rf"swap {_N},? (?:and |with )?{_N}"):
        first, second = index(found[1]), index(found[2])
        result[first], result[second] = result[second], result[first]
    elif found := match(r"(?:cut|drop|remove|delete) (?:units? )?(\d(?:[\d, -]|and)*)"):
        spans = re.findall(r"(\d{1,4})(?: ?- ?(\d{1,4}))?", found[1])
        gone = {i for low, high in spans for i in range(index(low), index(high or low) + 1)}
        result = [title for i, title in enumerate(titles) if i not in gone]
    elif found := match(rf"(?:reword|rename) {_N}(?::| to| as)? (.+?)"):
        result[index(found[1])] = found[2].strip('"“”')
    elif found := match(rf"add:? (?:a unit (?:on|about) )?(.+?)(?: (after|before|at) {_N})?"):
        if re.match(r"(something|some|more|a few|another|\w+ (more )?units)\b", found[1], re.I):
            return None
        at = index(found[3]) + (found[2].casefold() == "after") if found[2] else len(result)
        result.insert(at, found[1].strip('"“”'))
    else:
        return None
    return checked(result)


def checked(titles: list[str]) -> list[str]:
    if not 1 <= len(titles) <= MAX_UNITS:
        raise UsageError(f"A syllabus has 1 to {MAX_UNITS} units.")
    if not all(0 < len(title.strip()) <= MAX_TITLE for title in titles):
        raise UsageError(f"A unit's title has 1 to {MAX_TITLE} characters.")
    if len({title.casefold() for title in titles}) < len(titles):
        raise UsageError("Two units would have the same title.")
    return titles
