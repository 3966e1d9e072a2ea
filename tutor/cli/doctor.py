"""`tutor doctor`."""

import asyncio
import os
from dataclasses import asdict

from tutor.agents.team import Team
from tutor.cli.checking import log_problems
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.cli.unattended import to_stderr, with_team
from tutor.core.events import Progress
from tutor.core.language.text import counted
from tutor.flows.session.assembly import web_for
from tutor.reports import doctor as checkup
from tutor.reports.doctor import Finding
from tutor.store import settings as stored
from tutor.store.settings import Settings


def _own_files(settings: Settings) -> list[Finding]:
    workspace = settings.workspace
    nearest = next(path for path in (workspace.logs, *workspace.logs.parents) if path.exists())
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    advice = "" if writable else " can't be written to. Mend its permissions, or pass --dir"
    problems = log_problems([topic.path for topic in workspace.topics()])
    return [
        Finding(writable, f"workspace: {workspace.logs}{advice}"),
        *(Finding(False, problem) for _, found in problems for problem in found),
        *(
            Finding(False, f"{stored.config_path()}: unknown key `{k}`")
            for k in stored.unknown_keys()
        ),
    ]


async def _search(settings: Settings) -> Finding:
    if (web := web_for(settings)) is None:
        return Finding(False, "web: switched off by --no-web or TUTOR_NO_WEB")
    haul = await web.gather("Python documentation")
    if haul.pages:
        return Finding(
            True, f"web: a search worked, and {counted(len(haul.pages), 'page')} could be read"
        )
    return Finding(
        False, f"web: {haul.failure or 'nothing was found'}. Try later, or pass --search-url"
    )


def doctor(options: Options, *, web: bool) -> int:
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        findings.append(finding)
        if not options.json:
            print_text(f"{'✓' if finding.ok else '✗'} {finding.text}")

    async def run(team: Team) -> None:
        if all(m.at_hand for m in (team.model, team.grading_model)):
            to_stderr(Progress("Trying the model, which can take a minute"))
        async for finding in checkup.examine(team, options.settings.cache_dir):
            report(finding)

    for finding in _own_files(options.settings):
        report(finding)
    if web:
        report(asyncio.run(_search(options.settings)))
    with_team(options.settings, run)
    if options.json:
        print_json({"findings": [asdict(finding) for finding in findings]})
    return int(not all(finding.ok for finding in findings))
