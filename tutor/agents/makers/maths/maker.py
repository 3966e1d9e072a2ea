"""Which problem a unit's exercise is: the source's own, a variation on one, or else a model's."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

from pydantic import BaseModel, Field

from tutor.agents.makers.maker import Order, Support
from tutor.agents.makers.maths import fit
from tutor.agents.makers.maths.problem import DIFFERENTIATING, MathsTask, as_pattern, from_pattern
from tutor.agents.makers.maths.stated import ASKED_FOR, StatedProblem, problem_of
from tutor.agents.makers.maths.worked import WorkedProblem, problems_in
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.exercise import Exercise
from tutor.core.maths.formula import FormulaError, size
from tutor.models.model import Model
from tutor.models.prompt import render

MOST_TRIED = 6  # of the source's problems, for one exercise
_MATHS = re.compile("math|algebra|calculus|arithmetic|trigonometry", re.IGNORECASE)
SLIGHTEST = 3  # parts of a formula that leaves something to do


class FieldOfStudy(BaseModel):
    field: str = Field(max_length=30)


class MathsMaker:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_maths: dict[str, bool] = {}  # by topic

    async def make(self, order: Order, chance: Random) -> Exercise | None:
        tasks = fit.tasks_of(order.topic, order.unit, order.passages)
        worked = _best_of_source(order, tasks, chance)
        # In a thread, since SymPy may take seconds and the learner may be typing.
        if worked and (exercise := await asyncio.to_thread(_from_source, order, worked, chance)):
            return exercise
        if not tasks:
            return None
        try:
            if await self._is_about_maths(order):
                return await self._from_model(order, tasks[0], chance)
        except ModelDownError:
            raise
        except ModelError:
            pass
        return None

    async def vary(self, exercise: Exercise, chance: Random) -> Exercise | None:
        problem = from_pattern(exercise.pattern)
        if problem is None:
            return None
        from tutor.agents.makers.maths.setting import variation_of

        # Only a question that is all notation opens with a formula.
        language = "other" if exercise.text.startswith("$") else "English"
        return await asyncio.to_thread(
            variation_of, problem, Support.ALONE, language, [exercise], chance
        )

    async def _is_about_maths(self, order: Order) -> bool:
        """Derivatives are also traded, and governments have limits."""
        if order.topic not in self._is_maths:
            prompt = render("exercise_field", topic=order.topic, unit=order.unit)
            reply = await self._model.typed(prompt, FieldOfStudy, tokens=20)
            self._is_maths[order.topic] = bool(_MATHS.search(reply.field))
        return self._is_maths[order.topic]

    async def _from_model(self, order: Order, task: MathsTask, chance: Random) -> Exercise | None:
        from tutor.agents.makers.maths.setting import exercise_of, variation_of

        is_higher = re.search("higher|second|accelerat", order.unit, re.IGNORECASE)
        times = 2 if is_higher and task is not MathsTask.TANGENT else 1

        def exercise_from(stated: StatedProblem) -> Exercise:
            problem = problem_of(stated, task, times)
            lacks = fit.lacking(problem, order.unit)
            if lacks and len(lacks) == len(fit.techniques_of(order.unit, task)):
                raise FormulaError(f"This unit needs {' and '.join(lacks)}.")
            return exercise_of(problem, order.support, order.language)

        async def fault(stated: StatedProblem) -> str | None:
            try:
                await asyncio.to_thread(exercise_from, stated)
            except FormulaError as error:
                return str(error)
            return None

        prompt = render(
            "exercise_problem",
            topic=order.topic,
            unit=order.unit,
            task=ASKED_FOR[task],
            needs=[technique.needs for technique in fit.techniques_of(order.unit, task)],
        )
        stated = await self._model.typed(
            prompt, StatedProblem, tokens=60, temperature=0.3, fault=fault
        )
        exercise = await asyncio.to_thread(exercise_from, stated)
        if all(exercise.pattern != had.pattern for had in order.avoid):
            return exercise
        problem = problem_of(stated, task, times)
        return await asyncio.to_thread(
            variation_of, problem, order.support, order.language, order.avoid, chance
        )


def _best_of_source(order: Order, tasks: list[MathsTask], chance: Random) -> list[WorkedProblem]:
    """The problems that suit the unit, the best first."""
    related = {*tasks, *(DIFFERENTIATING if set(tasks) & set(DIFFERENTIATING) else ())}

    def drawbacks(worked: WorkedProblem) -> tuple[int, ...]:
        problem = worked.problem
        return (
            problem.task not in related,
            len(fit.lacking(problem, order.unit)),
            not worked.is_set,
            bool(tasks) and problem.task is not tasks[0],
            size(problem.formula) < SLIGHTEST,
        )

    # What the source only mentions is taken if the unit is known to be about such things.
    found = [w for w in problems_in(order.passages) if w.is_set or w.problem.task in related]
    chance.shuffle(found)
    found.sort(key=drawbacks)
    best = [worked for worked in found if drawbacks(worked)[:2] == drawbacks(found[0])[:2]]
    if best and tasks and fit.lacking(best[0].problem, order.unit):
        techniques = fit.techniques_of(order.unit, best[0].problem.task)
        if not any(technique.is_used(best[0].problem) for technique in techniques):
            return []  # none has anything that the title promises
    return best


def _from_source(order: Order, found: list[WorkedProblem], chance: Random) -> Exercise | None:
    from tutor.agents.makers.maths.setting import exercise_of, variation_of

    had = {exercise.pattern for exercise in order.avoid}
    seen = {worked.problem for worked in problems_in(order.shown)}
    # Where the source only mentions a problem, it gives the answer in the same breath.
    fresh = [w for w in found if w.is_set and w.problem not in seen]
    for worked in [w for w in fresh if as_pattern(w.problem) not in had][:MOST_TRIED]:
        with suppress(FormulaError):
            exercise = exercise_of(worked.problem, order.support, order.language)
            if exercise.pattern not in had:
                return replace(exercise, passages=(worked.passage,))
    for worked in found[:MOST_TRIED]:
        # A variation cites nothing: it is not in the source.
        if other := variation_of(
            worked.problem, order.support, order.language, order.avoid, chance
        ):
            return other
    return None
