"""What decides whether an answer is right. An exercise's kind picks its judge.

A new kind of exercise is one new file here that implements `judge.Judge`, and a line in `JUDGES`.
Its name goes in `core.exercise`, so that a log that holds it can be read without any judge.
Importing this package loads no model library, so a kind that code can mark starts at once.
"""

from tutor.core.exercise import (
    CHOICE,
    EXPLAIN,
    EXPRESSION,
    NUMBER,
    PREDICT,
    PROGRAM,
    WORDING,
    Exercise,
)
from tutor.judges.choice import ChoiceJudge
from tutor.judges.code.predict import PredictJudge
from tutor.judges.code.program import ProgramJudge
from tutor.judges.judge import Judge
from tutor.judges.maths.judge import MathsJudge
from tutor.judges.rubric.judge import RubricJudge
from tutor.judges.wording import WordingJudge

JUDGES: dict[str, Judge] = {
    EXPLAIN: RubricJudge(),
    CHOICE: ChoiceJudge(),
    NUMBER: MathsJudge(),
    EXPRESSION: MathsJudge(),
    WORDING: WordingJudge(),
    PREDICT: PredictJudge(),
    PROGRAM: ProgramJudge(),
}


def judge_of(exercise: Exercise) -> Judge:
    return JUDGES[exercise.kind]
