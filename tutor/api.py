"""The functions behind the public Python API."""

import asyncio
import os
from collections.abc import Sequence
from datetime import date, datetime

from tutor.core.course.standing import Status
from tutor.core.errors import TutorError
from tutor.core.formats.submissions import submission
from tutor.core.grading import Criterion, Grade, Verdict
from tutor.reports.status import overview
from tutor.store import settings

__all__ = ["Criterion", "Grade", "Status", "TutorError", "Verdict", "grade", "status"]


def status(
    workspace: str | os.PathLike[str] | None = None, *, today: date | None = None
) -> list[Status]:
    """Each topic's standing, as `tutor status` shows it. An unreadable log is left out."""
    chosen = settings.load({"dir": workspace, "today": today}, os.environ, datetime.now())
    return overview(chosen.workspace, chosen.today).topics


def grade(
    question: str,
    answer: str,
    *,
    rubric: Sequence[str] = (),
    reference: str = "",
    kind: str = "",
    tolerance: float | str = "",
    form: str = "",
    language: str = "",
    code: str = "",
    tests: str = "",
    model: str | None = None,
    api_base: str | None = None,
) -> Grade:
    """Grade one answer blind. The model is loaded for each call: `tutor grade` suits many.

    No model is loaded for a `kind`: number, expression, predict or program.
    """
    from tutor.flows.session.assembly import team_for
    from tutor.judges import judge_of

    # A bare string is passed on to be refused: as a list, each letter would be a criterion.
    listed = rubric if isinstance(rubric, str) else list(rubric)
    work = submission(
        {
            "question": question,
            "answer": answer,
            "rubric": listed,
            "reference": reference,
            "kind": kind,
            "tolerance": tolerance,
            "form": form,
            "language": language,
            "code": code,
            "tests": tests,
        }
    )
    flags = {"model": model, "grader_model": model, "api_base": api_base}
    team = team_for(settings.load(flags, os.environ, datetime.now()), lambda _: None)

    async def run() -> Grade:
        try:
            return await judge_of(work.question).grade(work, team.grader)
        finally:
            await team.close()

    return asyncio.run(run())
