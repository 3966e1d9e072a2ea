"""`/run`, and the page's Run button: a learner's code is tried, and nothing is graded."""

from dataclasses import replace

from tutor.core.exercise import PREDICT, Exercise
from tutor.judges.code.fragments import whole
from tutor.judges.code.program import program_in, sql_cases, sql_tables
from tutor.judges.code.running import run, toolchain_of
from tutor.judges.code.toolchains import SQL
from tutor.judges.code.watch import CannotRunError
from tutor.judges.judge import Unreadable


async def try_out(exercise: Exercise, typed: str) -> str:
    """What the code does, or why it can't be run, in Markdown. The tests are not run."""
    if exercise.kind == PREDICT:
        return "Running it would give the answer away. It is run once you have answered."
    # With no tests there are no lines to keep, and a learner may try anything.
    program = program_in(replace(exercise, tests=""), typed)
    if isinstance(program, Unreadable):
        return program.reason
    try:
        toolchain = toolchain_of(exercise.language)
        if toolchain is SQL and (cases := sql_cases(exercise.tests)):
            program = f"{sql_tables(cases[0])}\n{program}"
        outcome = await run(toolchain.name, whole(toolchain, program))
    except CannotRunError as error:
        return str(error)
    return outcome.told
