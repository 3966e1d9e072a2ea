"""Courses from found sources: what code can count, and a copy of each for a second model to label.

The sources are real textbooks and manuals, served on loopback behind a search. Each course is
planned by the tutor's own flow. Then the pass questions of its first units are written, and the
lessons of its first unit and of one in the middle.
"""

import html
import re
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import combinations, compress
from operator import not_
from pathlib import Path
from urllib.parse import unquote, urlsplit

import orjson

from evals import figures
from evals.quality import cases, open_web
from evals.quality.bench import Bench, progress
from evals.quality.open_web import OpenWeb
from tutor.core.course.units import LEAST_UNITS, MOST_UNITS, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Ask, Event
from tutor.core.formats.slugs import slug
from tutor.core.language.requests import Mode, Request
from tutor.core.language.sentences import FORMULA
from tutor.core.language.words import likeness, words
from tutor.core.passage import Passage
from tutor.flows.learn import course_sources, exercises, new_course
from tutor.flows.learn.course import Course
from tutor.flows.session.desk import Desk
from tutor.sources.finding import Finder
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import SearXNG
from tutor.store.page_copies import PageCopies
from tutor.store.workspace import Workspace

KEYS_A_COURSE = 6
MINUTES = 15
ALIKE = 0.6
Counts = dict[str, list[bool]]


class _Planner:
    """A learner who accepts the syllabus, takes no quiz, and stops before unit 1."""

    def tell(self, event: Event) -> None:
        """The eval reads the log."""

    async def ask(self, ask: Ask) -> str:
        return "no" if ask.kind == "choice" else ""


def desk_at(bench: Bench, web: OpenWeb, folder: Path) -> Desk:
    """Whose only source of anything is the search on loopback."""
    today = date.today()
    reach = Web(SearXNG(web.address), Guard(["127.0.0.1"]), folder / "pages", today, seconds=600)
    return Desk(
        _Planner(), Workspace(folder), today, bench.team, finder=Finder(PageCopies(), today, reach)
    )


def topics(bench: Bench, split: str) -> list[dict[str, str]]:
    rows = map(orjson.loads, (cases.OWN_DATA / "topics.jsonl").read_bytes().splitlines())
    return [row for row in rows if row["split"] == split][: bench.size]


def _holds(web: OpenWeb, passage: Passage) -> bool:
    """Whether its address answers, has its anchor, and holds its words in their order.

    The page is read here without the tutor's reader. Formulas are passed over, being MathML there.
    """
    address = urlsplit(passage.url)
    status, _, body = web.respond(address.path)
    page = body.decode(errors="replace")
    anchor = re.escape(unquote(address.fragment))
    if status != 200 or (anchor and not re.search(rf"""(id|name)=["']?{anchor}""", page)):
        return False
    remaining = iter("".join(words(html.unescape(re.sub(r"<[^>]+>", "", page)))))
    quoted = "".join(words(FORMULA.sub("", passage.text)))
    return all(letter in remaining for letter in quoted) and bool(quoted or passage.code)


async def _keyed(course: Course, web: OpenWeb, unit: Unit, counts: Counts) -> str:
    try:
        await exercises.settle_pass_question(course, unit)
    except ModelDownError:
        raise
    except ModelError:
        pass
    question = course.log.units[unit.number - 1].question
    counts["units that got a question"].append(question is not None)
    if question is None:
        return f"### Unit {unit}\n\nNo question.\n"
    counts["keys that rest on a passage"].append(bool(question.passages))
    counts["citations that resolve and hold their words"] += [
        _holds(web, passage) for passage in question.passages
    ]
    lines = [f"### Unit {unit}", "", f"Question: {question.text}"]
    lines += [f"Criterion: {criterion}" for criterion in question.rubric]
    lines += [f"Rests on: “{p.text}” ({p.place})" for p in question.passages]
    return "\n".join(lines) + "\n"


async def _taught(course: Course, web: OpenWeb, unit: Unit, counts: Counts) -> str:
    plan = course.lesson_plan(unit.title)
    counts["lessons taught from sources"].append(plan is not None)
    if plan is None:
        return f"## Lesson on unit {unit}\n\nThe sources don't cover it.\n"
    holding = [_holds(web, passage) for passage in plan.passages]
    counts["citations that resolve and hold their words"] += holding
    for passage in compress(plan.passages, map(not_, holding)):
        print(f"Not found at {passage.url}: {passage.text}", file=sys.stderr)
    teacher = course.desk.team.source_teacher
    lesson = await teacher.lesson(unit, plan, course.log.profile, "", lambda _: None)
    return f"## Lesson on unit {unit}\n\n{lesson}\n"


async def _course(desk: Desk, web: OpenWeb, row: dict[str, str], counts: Counts) -> str:
    request = Request(Mode.LEARN, row["topic"], minutes=MINUTES, language="English")
    request = replace(request, goal=row["goal"], level=row["level"], background=row["background"])
    topic = desk.workspace.topic(row["topic"])
    await new_course.start(desk, topic, request)
    course = Course(desk, topic)
    await course_sources.open_for_sitting(course)

    units = course.log.units
    counts["syllabi of 5 to 12 units"].append(LEAST_UNITS <= len(units) <= MOST_UNITS)
    counts["syllabi with near-duplicate units"].append(
        any(likeness(a.title, b.title) > ALIKE for a, b in combinations(units, 2))
    )
    text = [f"# {row['topic']}\n\nGoal: {row['goal']}. Background: {row['background']}.\n"]
    text += [*map(str, units), "", "## Pass questions\n"]
    text += [await _keyed(course, web, unit, counts) for unit in units[:KEYS_A_COURSE]]
    units = course.log.units
    middle = min(len(units), KEYS_A_COURSE) // 2
    text += [await _taught(course, web, unit, counts) for unit in (units[0], units[middle])]
    return "\n".join(text)


async def run(bench: Bench, split: str, out: Path) -> str:
    counts: Counts = defaultdict(list)
    out.mkdir(parents=True, exist_ok=True)
    with open_web.serving(bench.data.parent / "books") as web:
        for row in progress(topics(bench, split), "Courses"):
            with tempfile.TemporaryDirectory() as folder:
                desk = desk_at(bench, web, Path(folder))
                text = await _course(desk, web, row, counts)
                await desk.ahead.stop()
            (out / f"{slug(row['topic'])}.md").write_text(text, encoding="utf-8")

    tally = bench.team.source_teacher.tally
    counts["retold sentences that gave way to the source's words"] = [not kept for kept in tally]
    rows = ([name, f"{sum(results)} of {len(results)}"] for name, results in counts.items())
    return f"{figures.table([f'teaching-{split}', ''], rows)}\n\nThe courses are in {out}."
