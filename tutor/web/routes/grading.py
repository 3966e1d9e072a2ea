"""The judges, for an answer from outside a sitting. Nothing is recorded."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field, model_validator

from tutor.core.formats.submissions import MAX_CODE, MAX_CRITERIA, MAX_REFERENCE, submission
from tutor.core.grading import MAX_ANSWER_BYTES, Criterion, Verdict, too_long
from tutor.judges import judge_of
from tutor.models.fair_queue import asker
from tutor.web.paths import relative
from tutor.web.refusals import Refusal
from tutor.web.routes.context import Asker, Body, Server

router = APIRouter(tags=["grading"])


class Work(Body):
    question: str
    answer: str = Field(max_length=100_000)
    rubric: list[str] = Field([], max_length=MAX_CRITERIA)
    reference: Annotated[str, Field(max_length=MAX_REFERENCE)] | int | float = ""
    kind: str = ""
    tolerance: str | float = ""
    form: str = ""
    language: str = ""
    code: str = Field("", max_length=MAX_CODE)
    tests: str = Field("", max_length=MAX_CODE)

    @model_validator(mode="before")
    @classmethod
    def _a_kind_needs_no_question(cls, body: Any) -> Any:
        if isinstance(body, dict) and body.get("kind"):
            return {"question": "", **body}
        return body


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    criteria: tuple[Criterion, ...]
    unsure: bool
    error: str | None  # why it is `ungraded`
    feedback: str
    read_as: str


@router.post("/grade")
async def grade(body: Work, person: Asker, server: Server) -> Result:
    """Give a `rubric`, a `reference` or both; or a `kind` and its fields, as for `tutor grade`."""
    if not body.kind and too_long(body.answer):
        raise Refusal(413, f"An answer can have {MAX_ANSWER_BYTES:,} bytes.")
    work = submission(body.model_dump())
    asker.set(person.name)
    judge = judge_of(work.question)
    if judge.needs_model:
        server.team.grading_model.check_room()  # or a full queue would only make it `ungraded`
    given = await judge.grade(work, server.team.grader)
    error = None
    if given.verdict is Verdict.UNGRADED:
        error = relative(given.remark, person.settings)
    return Result(given.verdict, given.criteria, given.unsure, error, given.feedback, given.read_as)
