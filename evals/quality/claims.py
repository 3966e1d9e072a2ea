"""Claims about tools that no model can know, checked through search, fetch and the checker."""

import tempfile
from collections import defaultdict
from datetime import date
from pathlib import Path

import orjson

from evals import figures
from evals.figures import Rate
from evals.quality import cases
from evals.quality.bench import Bench, progress
from evals.quality.site import Site, as_html, serving
from tutor.agents.verifier import Finding
from tutor.core.errors import TutorError
from tutor.core.web_passage import ranked
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import SearXNG

KINDS = ("supported", "contradicted", "absent")


async def run(bench: Bench, split: str) -> str:
    rows = map(orjson.loads, (cases.OWN_DATA / "tools.jsonl").read_bytes().splitlines())
    findings: dict[str, list[Finding]] = defaultdict(list)
    invented = []
    with serving(Site()) as site, tempfile.TemporaryDirectory() as cache:
        allowed = Guard([site.address.removeprefix("http://")])
        web = Web(SearXNG(site.address), allowed, Path(cache), date.today(), seconds=30)
        for row in (row for row in rows if row["split"] == split):
            for page in row["pages"]:
                path = f"/{row['tool'].casefold()}/{page['path']}"
                site.pages[path] = as_html(page["title"], page["text"], page["date"])
            if not (haul := await web.gather(row["tool"])).pages:
                raise TutorError(f"The eval's own pages could not be read: {haul.failure}.")
            passages = [
                p for page in ranked(haul.pages.values(), row["tool"]) for p in page.passages
            ]
            claims = [(kind, claim) for kind in KINDS for claim in row[kind][: bench.size]]
            for kind, claim in progress(claims, row["tool"]):
                findings[kind].append(found := await bench.team.checker.check(claim, passages))
                for cited in filter(None, (found.supports, found.against)):
                    page = haul.pages.get(cited.url)
                    invented.append(page is None or not page.holds(cited.text))
    findings["contradicted or absent"] = findings["contradicted"] + findings["absent"]
    table = figures.table(
        [f"claims-{split}", "shown as verified", "shown as contradicted"],
        (
            [
                kind,
                Rate.of(bool(f.supports) for f in found).in_full,
                Rate.of(bool(f.against and not f.supports) for f in found).in_full,
            ]
            for kind, found in findings.items()
        ),
    )
    return f"{table}\n\nCitations not found in a fetched page: {sum(invented)} of {len(invented)}"
