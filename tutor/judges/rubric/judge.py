"""The judge of answers in the learner's own words. The grading itself is in `grader.py`."""

from typing import TYPE_CHECKING

from tutor.core.exercise import Exercise
from tutor.core.grading import Grade, Submission
from tutor.core.language.words import likeness
from tutor.core.reply import Reply
from tutor.judges.judge import Given, QuestionBack

if TYPE_CHECKING:
    from tutor.judges.rubric.grader import Grader

ECHO = 0.9  # the likeness from which a reply is only the question sent back


class RubricJudge:
    needs_model = True
    wants_confidence = True

    def how_to_answer(self, exercise: Exercise) -> str:
        return "Type your answer, or `I don't know`, `/skip` or `/help`."

    def read(self, exercise: Exercise, reply: Reply, *, repeated: bool) -> Given | QuestionBack:
        if reply.is_question and not repeated and likeness(reply.text, exercise.text) < ECHO:
            return QuestionBack()
        return Given(reply.answer, reply.confidence)

    async def grade(self, work: Submission, grader: "Grader", lesson: str = "") -> Grade:
        return await grader.grade(work, lesson)
