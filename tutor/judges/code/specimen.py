"""The tests of a whole program: lines that it must keep, and what it must print.

They are stored as JSON in an exercise's `tests`, where source code would otherwise be.
"""

import re

import msgspec

from tutor.judges.code.fragments import without_comments
from tutor.judges.code.toolchains import Toolchain


class Printing(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is printed, once one kept line has given way to another, if one does."""

    prints: str
    line: str = ""
    becomes: str = ""

    def applied(self, toolchain: Toolchain, program: str) -> str:
        if not self.line:
            return program
        bare = without_comments(toolchain, program)
        return _however_spaced(self.line).sub(lambda _: self.becomes.strip(), bare, count=1)


class Specimen(msgspec.Struct, frozen=True):
    cases: tuple[Printing, ...]
    keeps: tuple[str, ...] = ()  # or printing the wanted text outright would pass

    def as_tests(self) -> str:
        return msgspec.json.encode(self).decode()

    def lost_line(self, toolchain: Toolchain, program: str) -> str:
        """The first line to keep that the program doesn't have; empty if there is none."""
        bare = without_comments(toolchain, program)
        for line in self.keeps:
            if not _however_spaced(line).search(bare):
                return line.strip()
        return ""


def specimen_in(tests: str) -> Specimen | None:
    try:
        specimen = msgspec.json.decode(tests, type=Specimen)
    except (msgspec.DecodeError, UnicodeError):
        return None
    return specimen if specimen.cases else None


def _however_spaced(line: str) -> re.Pattern[str]:
    return re.compile(r"\s*".join(map(re.escape, re.findall(r"\w+|\S", line))))
