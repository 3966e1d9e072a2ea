"""`/run`, and the page's Run button: a learner's code is tried, and nothing is graded."""

from tutor.core.exercise import PREDICT, Exercise
from tutor.judges.code.running import run
from tutor.judges.code.watch import CannotRunError


async def try_out(exercise: Exercise, typed: str) -> str:
    """What the code does, or why it can't be run, in Markdown. The tests are not run."""
    if exercise.kind == PREDICT:
        return "Running it would give the answer away. It is run once you have answered."
    try:
        outcome = await run(exercise.language, typed)
    except CannotRunError as error:
        return str(error)
    return outcome.told
