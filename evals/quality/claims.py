"""Claims about tools that no model can know, checked through search, fetch and the verifier."""

import html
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
from tutor.agents.verifier import Bearing
from tutor.core.errors import TutorError
from tutor.flows.learn.web_facts import passages_of
from tutor.flows.material import rivals
from tutor.sources import indexing
from tutor.sources.finding import Finder
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import SearXNG
from tutor.store.page_copies import PageCopies

KINDS = ("supported", "contradicted", "absent")


async def run(bench: Bench, split: str) -> str:
    rows = map(orjson.loads, (cases.OWN_DATA / "tools.jsonl").read_bytes().splitlines())
    findings: dict[str, list[Bearing]] = defaultdict(list)
    invented = []
    with serving(Site()) as site, tempfile.TemporaryDirectory() as cache:
        allowed = Guard([site.address.removeprefix("http://")])
        web = Web(SearXNG(site.address), allowed, Path(cache), date.today(), seconds=30)
        finder = Finder(PageCopies(), date.today(), web)
        for row in (row for row in rows if row["split"] == split):
            for page in row["pages"]:
                path = f"/{row['tool'].casefold()}/{page['path']}"
                site.pages[path] = as_html(page["title"], page["text"], page["date"])
            result = await finder.search(row["tool"], Path(cache, "kept"))
            if not result.documents:
                raise TutorError(f"The eval's own pages could not be read. {result.failures}")
            index = indexing.in_memory(await passages_of(result))
            claims = [(kind, claim) for kind in KINDS for claim in row[kind][: bench.size]]
            for kind, claim in progress(claims, row["tool"]):
                found = await rivals.weigh(bench.team.verifier, index, claim)
                findings[kind].append(found)
                for cited in (passage for passage in found if passage):
                    page = site.pages.get(cited.page_url.removeprefix(site.address), "")
                    invented.append(cited.text not in html.unescape(page))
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
