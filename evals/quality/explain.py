"""Sentences of a learner's account, sorted against the source as `study … explain` sorts them."""

from collections import Counter

import orjson

from evals import figures
from evals.quality import cases
from evals.quality.bench import Bench, progress
from evals.quality.study import indexed

KINDS = ("sound", "mistaken", "unsettled")


async def run(bench: Bench, split: str) -> str:
    rows = map(orjson.loads, (cases.OWN_DATA / "accounts.jsonl").read_bytes().splitlines())
    counts = Counter[tuple[str, str]]()
    for row in (row for row in rows if row["split"] == split):
        claims = [(kind, claim) for kind in KINDS for claim in row[kind][: bench.size]]
        with indexed(bench, row["source"]) as (_, index):
            for kind, claim in progress(claims, row["source"]):
                supports, against = await bench.team.verifier.bearing(claim, index.spots(claim, 5))
                counts[kind, "sound" if supports else "mistaken" if against else "unsettled"] += 1
    return figures.table(
        [f"explain-{split}: labelled ↓ sorted →", *KINDS],
        ([kind, *(counts[kind, given] for given in KINDS)] for kind in KINDS),
    )
