"""The tool that grades one answer from outside a conversation, as `tutor grade` does."""

from dataclasses import asdict
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from tutor.core.errors import TutorError
from tutor.core.formats.submissions import submission
from tutor.core.grading import Verdict
from tutor.judges import judge_of
from tutor.mcp.relay import Relay


def add_grade_tool(app: MCPServer[None], relay: Relay) -> None:
    @app.tool()
    async def grade(
        answer: str,
        question: str = "",
        kind: str = "",
        reference: str | float = "",
        rubric: tuple[str, ...] = (),
        tolerance: str | float = "",
        form: str = "",
        language: str = "",
        code: str = "",
        tests: str = "",
    ) -> dict[str, Any]:
        """Grade one answer, and record nothing. An open question's answer goes to `reply` instead.

        With no `kind`, give `question` and a `rubric` or `reference`. These kinds use no model:
        number (`reference`, optional `tolerance`), expression (`reference`, optional `form`),
        predict (`language`, `code`) and program (`language`, `tests`).
        """
        record = {
            "answer": answer,
            "question": question,
            "kind": kind,
            "reference": reference,
            "rubric": rubric,
            "tolerance": tolerance,
            "form": form,
            "language": language,
            "code": code,
            "tests": tests,
        }
        try:
            work = submission(record)
            team = relay.team_of(relay.person())
            given = await judge_of(work.question).grade(work, team.grader)
        except TutorError as error:
            raise ToolError(str(error)) from None
        return {
            "verdict": given.verdict,
            "criteria": [asdict(criterion) for criterion in given.criteria],
            "unsure": given.unsure,
            "feedback": given.feedback,
            "read_as": given.read_as,
            "error": given.remark if given.verdict is Verdict.UNGRADED else None,
        }
