"""`tutor grade`: the blind grader over JSON Lines."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson

from tutor.agents.team import Team
from tutor.cli.faces.stdin import MAX_LINE_BYTES
from tutor.cli.output import print_error, print_json
from tutor.core.errors import TutorError, UsageError
from tutor.core.formats.submissions import submission
from tutor.core.grading import Grade, Verdict


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
                    raise TutorError(f"{path} is UTF-16. Save it as UTF-8.")
                rest = line
                while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = file.readline(MAX_LINE_BYTES)
                if line := line.removeprefix(b"\xef\xbb\xbf").lstrip():
                    yield number, line
    except OSError as error:
        raise TutorError(f"Can't read {path}: {error.strerror}.") from error


def _parse(line: bytes) -> Any:
    if len(line) >= MAX_LINE_BYTES:
        raise UsageError(f"the line is over {MAX_LINE_BYTES:,} bytes")
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise UsageError(f"not JSON ({error.msg}); give one object a line") from None


async def grade_file(team: Team, path: Path) -> int:
    """One line out for each line in. The status is 1 if any could not be graded."""
    failed = False
    for number, line in _lines(path):
        record = None
        try:
            record = _parse(line)
            grade = await team.grader.grade(submission(record))
        except UsageError as error:
            grade = Grade(remark=str(error))
        result = {
            "id": record.get("id", number) if isinstance(record, dict) else None,
            "verdict": grade.verdict,
            "criteria": [asdict(criterion) for criterion in grade.criteria],
            "unsure": grade.unsure,
        }
        if grade.verdict is Verdict.UNGRADED:
            failed = True
            result |= {"line": number, "error": f"line {number}: {grade.remark}"}
            print_error(f"{path}:{number}: {grade.remark}")
        print_json(result)
    return int(failed)
