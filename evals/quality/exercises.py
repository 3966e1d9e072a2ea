"""How many of a course's units get an exercise that code judges, and whether the keys hold.

Each course is planned as in `teaching`. Every maker is then asked for each unit, and what it makes
is varied once. A key holds if, typed as the answer, it is graded right, and any starting code is
not. That can't show a question that says one thing and computes another, so all are left to read.
"""

import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from statistics import median

import orjson

from evals import figures
from evals.quality import cases, open_web
from evals.quality.bench import Bench, progress
from evals.quality.teaching import MINUTES, desk_at
from tutor.agents.makers import MAKERS
from tutor.agents.makers.maker import Order, Support
from tutor.core.exercise import PROGRAM, Exercise
from tutor.core.formats.slugs import slug
from tutor.core.grading import Submission, Verdict
from tutor.core.language.requests import Mode, Request
from tutor.core.markup import quoted
from tutor.flows.learn import course_sources, new_course
from tutor.flows.learn.course import Course
from tutor.flows.session.desk import Desk
from tutor.judges import judge_of

TOPICS = {
    "test": ("rust ownership", "SQL joins", "derivatives"),
    "train": ("rust error handling", "python exceptions", "sql indexes", "limits"),
}
COLUMNS = ("units with an exercise", "from a passage", "varied", "keys that hold", "verdict, s")


@dataclass
class _Tally:
    made: list[bool] = field(default_factory=list)
    cited: list[bool] = field(default_factory=list)
    varied: list[bool] = field(default_factory=list)
    holding: list[bool] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @property
    def cells(self) -> list[str]:
        counts = (self.made, self.cited, self.varied, self.holding)
        seconds = self.seconds or [0]
        times = f"median {median(seconds):.2f}, most {max(seconds):.2f}"
        return [*(f"{sum(count)} of {len(count)}" for count in counts), times]


async def _planned(desk: Desk, row: dict[str, str]) -> Course:
    request = Request(Mode.LEARN, row["topic"], minutes=MINUTES, language="English")
    request = replace(request, goal=row["goal"], level=row["level"], background=row["background"])
    topic = desk.workspace.topic(row["topic"])
    await new_course.start(desk, topic, request)
    course = Course(desk, topic)
    await course_sources.open_for_sitting(course)
    return course


def _order(course: Course, title: str, support: Support) -> Order:
    passages = course.index.within(course.sections(title)) if course.index else ()
    plan = course.lesson_plan(title)
    return Order(course.title, title, tuple(passages), support, shown=plan.example if plan else ())


async def _checked(bench: Bench, exercise: Exercise, tally: _Tally) -> str:
    """The exercise, to read."""
    judge, grader = judge_of(exercise), bench.team.grader
    started = time.monotonic()
    grade = await judge.grade(Submission(exercise, exercise.rubric[0]), grader)
    tally.seconds.append(time.monotonic() - started)
    holds = grade.verdict is Verdict.RIGHT
    if exercise.kind == PROGRAM:
        untouched = await judge.grade(Submission(exercise, exercise.code), grader)
        holds = holds and untouched.verdict is not Verdict.RIGHT
    tally.holding.append(holds)
    parts = [exercise.text, quoted(exercise.code) if exercise.code else ""]
    parts += ["Key:" if holds else "Key, which does NOT hold:", quoted(exercise.rubric[0])]
    return "\n\n".join(filter(None, parts))


async def _unit(bench: Bench, order: Order, tally: _Tally) -> list[str]:
    chance = Random(f"{bench.seed} {order.unit}")
    for maker in (build(bench.team.model) for build in MAKERS):
        exercise = await maker.make(order, chance)
        if exercise is None:
            continue
        variation = await maker.vary(exercise, chance)
        tally.made.append(True)
        tally.cited.append(bool(exercise.passages))
        tally.varied.append(variation is not None)
        text = [await _checked(bench, exercise, tally)]
        if variation:
            text += ["### Varied", await _checked(bench, variation, tally)]
        return text
    tally.made.append(False)
    return ["No exercise."]


async def run(bench: Bench, split: str, out: Path) -> str:
    lines = (cases.OWN_DATA / "topics.jsonl").read_bytes().splitlines()
    by_topic = {row["topic"]: row for row in map(orjson.loads, lines)}
    out.mkdir(parents=True, exist_ok=True)
    rows = []
    with open_web.serving(bench.data.parent / "books") as web:
        for topic in progress(TOPICS[split][: bench.size], "Courses"):
            tally, text = _Tally(), [f"# {topic}"]
            with tempfile.TemporaryDirectory() as folder:
                course = await _planned(desk_at(bench, web, Path(folder)), by_topic[topic])
                await course.desk.ahead.stop()
                for unit in course.log.units:
                    support = Support.TO_COMPLETE if unit.number % 2 else Support.ALONE
                    order = _order(course, unit.title, support)
                    text += [f"## Unit {unit}", *await _unit(bench, order, tally)]
            page = out / f"exercises-{slug(topic)}.md"
            page.write_text("\n\n".join(text) + "\n", encoding="utf-8")
            rows.append([topic, *tally.cells])
    table = figures.table([f"exercises-{split}", *COLUMNS], rows)
    return f"{table}\n\nThe exercises are in {out}."
