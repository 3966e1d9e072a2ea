"""`tutor doctor`."""

import asyncio
import os
from collections.abc import Iterator
from dataclasses import asdict

from tutor.agents.team import Team
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.cli.unattended import to_stderr, with_team
from tutor.core.events import Progress
from tutor.core.language.text import counted
from tutor.flows.session.assembly import web_for
from tutor.reports import doctor as checkup
from tutor.reports.check import log_problems
from tutor.reports.doctor import Diagnosis, nearest_existing
from tutor.store import settings as stored
from tutor.store.settings import Settings


def _workspace(settings: Settings) -> Diagnosis:
    logs = settings.workspace.logs
    folder = nearest_existing(logs)
    if folder.is_dir() and os.access(folder, os.W_OK):
        return Diagnosis(True, f"workspace: {logs}")
    return Diagnosis(
        False, f"workspace: {logs} can't be written to. Mend its permissions, or pass --dir"
    )


def _own_files(settings: Settings) -> Iterator[Diagnosis]:
    yield _workspace(settings)
    logs = [topic.path for topic in settings.workspace.topics()]
    for _, problems in log_problems(logs):
        for problem in problems:
            yield Diagnosis(False, problem)
    for key in stored.unknown_keys():
        yield Diagnosis(False, f"{stored.config_path()}: unknown key `{key}`")


async def _search(settings: Settings) -> Diagnosis:
    web = web_for(settings)
    if web is None:
        return Diagnosis(False, "web: switched off by --no-web or TUTOR_NO_WEB")
    catch = await web.catch("Python documentation")
    if catch.pages:
        pages = counted(len(catch.pages), "page")
        return Diagnosis(True, f"web: a search worked, and {pages} could be read")
    why = catch.failures[-1] if catch.failures else "nothing was found"
    return Diagnosis(False, f"web: {why}. Try later, or pass --search-url")


def doctor(options: Options, *, web: bool) -> int:
    """Print each finding as it comes. The exit status is 1 if any is bad."""
    findings: list[Diagnosis] = []

    def report(finding: Diagnosis) -> None:
        findings.append(finding)
        if not options.json:
            print_text(f"{'✓' if finding.ok else '✗'} {finding.text}")

    async def run(team: Team) -> None:
        if team.model.at_hand and team.grading_model.at_hand:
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
    return 0 if all(finding.ok for finding in findings) else 1
