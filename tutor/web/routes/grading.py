"""The blind grader, for an answer from outside a sitting. Nothing is recorded."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from tutor.core.formats.submissions import MAX_CRITERIA, MAX_REFERENCE, submission
from tutor.core.grading import MAX_ANSWER_BYTES, Criterion, Verdict, too_long
from tutor.models.fair_queue import asker
from tutor.web.paths import relative
from tutor.web.refusals import Refusal
from tutor.web.routes.context import Asker, Body, Server

router = APIRouter(tags=["grading"])


class Work(Body):
    question: str
    answer: str = Field(max_length=100_000)
    rubric: list[str] = Field([], max_length=MAX_CRITERIA)
    reference: str = Field("", max_length=MAX_REFERENCE)


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    criteria: tuple[Criterion, ...]
    unsure: bool
    error: str | None  # why it is `ungraded`


@router.post("/grade")
async def grade(body: Work, person: Asker, server: Server) -> Result:
    """Give a `rubric`, a `reference` or both."""
    if too_long(body.answer):
        raise Refusal(413, f"An answer can have {MAX_ANSWER_BYTES:,} bytes.")
    work = submission(body.model_dump())
    asker.set(person.name)
    server.team.grading_model.check_room()  # or a full queue would only make it `ungraded`
    given = await server.team.grader.grade(work)
    error = None
    if given.verdict is Verdict.UNGRADED:
        error = relative(given.remark, person.settings)
    return Result(given.verdict, given.criteria, given.unsure, error)
