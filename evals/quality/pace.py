"""Which topics the planner takes for fast-moving, and so checks on the web."""

from collections import Counter

import orjson

from evals import figures
from evals.quality import cases
from evals.quality.bench import Bench, progress
from tutor.core.course.units import Freshness


async def run(bench: Bench, split: str) -> str:
    rows = map(orjson.loads, (cases.OWN_DATA / "paces.jsonl").read_bytes().splitlines())
    topics = [
        (pace, topic)
        for row in rows
        if row["split"] == split
        for pace in Freshness
        for topic in row[pace][: bench.size]
    ]
    counts = Counter[tuple[Freshness, Freshness]]()
    for pace, topic in progress(topics, "Judging"):
        counts[pace, await bench.team.planner.freshness(topic)] += 1
    return figures.table(
        [f"pace-{split}: labelled ↓ judged →", *Freshness],
        ([pace, *(counts[pace, given] for given in Freshness)] for pace in Freshness),
    )
