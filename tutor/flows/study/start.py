"""`tutor study`: from a source's name to what is to be done with it."""

from tutor.core.events import Saved
from tutor.core.language.requests import Activity, Request
from tutor.core.material import study_plan
from tutor.flows.material import opening as materials
from tutor.flows.material.opening import Material
from tutor.flows.session.desk import Desk
from tutor.flows.study import explain, export, quiz


async def study(desk: Desk, request: Request) -> str:
    source = await materials.meant(desk, request.topic)
    material = await materials.opened(desk, source, request.link)
    if request.activity is Activity.PLAN:
        return _plan(desk, material, request.save)
    if request.activity is Activity.ANKI:
        return await export.of_source(desk, material, request.count)
    async with desk.loading():
        if request.activity is Activity.EXPLAIN:
            return await explain.explain(desk, material)
        return await quiz.quiz(desk, material, request.count)


def _plan(desk: Desk, material: Material, save: bool) -> str:
    index = material.index
    sections = study_plan.reading_order(index.sections, index.ideas) or index.sections
    sittings = study_plan.sittings(list(study_plan.stretches(sections, index.between)))
    desk.say(plan := study_plan.written(material.name, sittings, index.best))
    if not save:
        return "Nothing is saved; `--save` keeps the plan."
    desk.learner.tell(Saved(str(path := material.study.export("plan.md", plan.encode()))))
    return f"The plan is in {path}."
