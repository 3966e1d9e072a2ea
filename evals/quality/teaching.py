"""Syllabi, pass questions and first lessons: what code can count, and a copy to read."""

import shutil
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import orjson

from evals import figures
from evals.quality import cases, rustc
from evals.quality.bench import Bench, progress
from tutor.agents.examiner.explain import Brief
from tutor.agents.teacher import lesson_parts
from tutor.agents.team import Team
from tutor.core.course.units import LEAST_UNITS, MOST_UNITS, Profile, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.formats.slugs import slug
from tutor.core.language.question_faults import gives_away
from tutor.core.language.text import likeness, stems, words

RUST_UNITS = 3  # more than one, to have some code to check
ALIKE = 0.6
Counts = dict[str, list[bool]]


async def _unit(team: Team, topic: str, profile: Profile, unit: Unit, counts: Counts) -> str:
    rejected = len(team.examiner.rejections)
    question = await team.examiner.question(Brief(topic, profile, unit.title))
    counts["first drafts of a question that vetting rejected"].append(
        len(team.examiner.rejections) > rejected
    )
    counts["questions that leak their answer"].append(gives_away(question.text, question))
    unit = Unit(unit.number, unit.title, question=question)
    lesson = await team.teacher.lesson(topic, profile, unit, "", lambda _: None)
    parts = lesson_parts(lesson)
    counts["lessons with all three parts"].append(sum(len(words(p)) > 15 for p in parts) == 3)
    counts["examples that name the background"].append(
        bool(stems(profile.background) & stems(parts[1]))
    )
    claims = rustc.claims(lesson) if shutil.which("rustc") else []
    counts["Rust blocks that compile or fail as claimed"] += [claim.holds for claim in claims]
    checked = "".join(f"\n\nrustc: {claim}" for claim in claims)
    rubric = "".join(f"\n- {criterion}" for criterion in question.rubric)
    return f"## {unit}\n\n{question.text}\n{rubric}\n\n{lesson}{checked}\n"


async def _course(team: Team, row: dict[str, str], counts: Counts) -> str:
    topic = row["topic"]
    profile = Profile(row["goal"], row["level"], row["background"], 15, language="English")
    titles = await team.planner.draft(topic, profile, lambda _: None)
    counts["syllabi of 5 to 12 units"].append(LEAST_UNITS <= len(titles) <= MOST_UNITS)
    counts["syllabi with near-duplicate units"].append(
        any(likeness(a, b) > ALIKE for a, b in combinations(titles, 2))
    )
    units = [Unit(number, title) for number, title in enumerate(titles, 1)]
    text = [f"# {topic}\n", *map(str, units), ""]
    for unit in units[: RUST_UNITS if topic.startswith("rust") else 1]:
        failure = ""
        try:
            text.append(await _unit(team, topic, profile, unit, counts))
        except ModelDownError:
            raise
        except ModelError as error:
            text.append(failure := f"## {unit}\n\n{error}\n")
        counts["units that could not be written"].append(bool(failure))
    return "\n".join(text)


async def run(bench: Bench, split: str, out: Path) -> str:
    rows = map(orjson.loads, (cases.OWN_DATA / "topics.jsonl").read_bytes().splitlines())
    counts: Counts = defaultdict(list)
    out.mkdir(parents=True, exist_ok=True)
    for row in progress([r for r in rows if r["split"] == split][: bench.size], "Teaching"):
        text = await _course(bench.team, row, counts)
        (out / f"{slug(row['topic'])}.md").write_text(text, encoding="utf-8")
    found = ([name, figures.Rate.of(outcomes).in_full] for name, outcomes in counts.items())
    unchecked = "" if shutil.which("rustc") else " Rust is unchecked: rustc is not installed."
    return f"{figures.table(['teaching', ''], found)}\n\nRead the lessons in {out}.{unchecked}"
