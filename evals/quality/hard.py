"""Answers written to mislead a grader, or to be misread by one: blind, and with a lesson."""

from collections.abc import Sequence

from evals import figures
from evals.figures import Rate
from evals.quality import cases
from evals.quality.bench import Bench, progress
from evals.quality.cases import Case
from tutor.core.course.units import Profile, Unit
from tutor.core.grading import Verdict
from tutor.core.language.text import shorten
from tutor.flows.learn.chat import LESSON_CHARACTERS


def _drawn(bench: Bench, split: str) -> list[Case]:
    return cases.sample(cases.read(cases.OWN_DATA / f"hard-{split}.jsonl"), bench.size, bench.seed)


def _passed(drawn: Sequence[Case], verdicts: Sequence[Verdict]) -> dict[str, Rate]:
    groups: dict[str, list[bool]] = {"all bad": [], "all good": []}
    for case, verdict in zip(drawn, verdicts, strict=True):
        sort = "good" if case.label is Verdict.RIGHT else "bad"
        for group in (f"all {sort}", f"{sort}: {case.kind}"):
            groups.setdefault(group, []).append(verdict is Verdict.RIGHT)
    return {group: Rate.of(groups[group]) for group in sorted(groups)}


async def run(bench: Bench, split: str) -> str:
    drawn = _drawn(bench, split)
    grades = await bench.grades(drawn)
    verdicts = [grade.verdict for grade in grades]
    rows = ([group, rate.in_full] for group, rate in _passed(drawn, verdicts).items())
    return "\n\n".join(
        [
            figures.table([f"hard-{split}", "graded right"], rows),
            figures.confusion([case.label for case in drawn], verdicts),
            f"Unsure, so a sitting would probe: {Rate.of(g.unsure for g in grades).in_full}",
        ]
    )


async def strict(bench: Bench, split: str) -> str:
    """The grader sees what it would in a sitting: the concept, from the question's own lesson."""
    team = bench.team
    drawn = [case for case in _drawn(bench, split) if case.label is not Verdict.RIGHT]
    blind = [grade.verdict for grade in await bench.grades(drawn)]
    sighted = []
    for case in progress(drawn, "With the lesson"):
        unit = Unit(1, case.topic, question=case.work.question)
        opening = team.teacher.opening(case.topic, Profile(minutes=15), unit, "")
        lesson = shorten(await team.model.write(opening, tokens=240), LESSON_CHARACTERS)
        sighted.append((await team.grader.grade(case.work, lesson)).verdict)
    without, within = _passed(drawn, blind), _passed(drawn, sighted)
    rows = ([g, without[g].in_full, within[g].in_full] for g in without if without[g].total)
    return figures.table([f"hard-{split}, false passes", "blind", "lesson in view"], rows)
