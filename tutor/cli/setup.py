"""`tutor model`."""

from dataclasses import replace
from pathlib import Path

from tutor.agents.team import Team
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.cli.unattended import to_stderr, with_team
from tutor.core.events import Say
from tutor.reports import doctor
from tutor.store import settings as stored


def model(options: Options, action: str, name: str) -> None:
    settings = options.settings
    if action == "use":
        is_file = Path(name).expanduser().is_file()
        name = str(Path(name).expanduser().absolute()) if is_file else name
        settings = replace(settings, model=name)

    if action == "build":
        to_stderr(Say("Compiling the engine for this processor. It takes some minutes, once."))
        doctor.build_engine(settings.cache_dir, to_stderr)

    async def run(team: Team) -> dict[str, object]:
        if action == "fetch" or (action == "use" and name != stored.EMBEDDED):
            await doctor.fetch(team)
        return doctor.describe(team, settings.cache_dir)

    about = with_team(settings, run)
    lines = [f"Model: {about['model']}" + (f" ({about['path']})" if about["path"] else "")]
    if about["engine"]:
        lines.append(f"Engine: {about['engine']}")
    if about["grader_model"] != about["model"]:
        lines.append(f"Grader: {about['grader_model']}")
    if not about["fetched"]:
        lines.append(
            "Not downloaded yet: the first use fetches about 2.8 GB, as does `tutor model fetch`."
        )
    if action == "use":
        address = str(options.flags["api_base"] or "")
        grader = {"grader_model": settings.grader_model} if options.flags["grader_model"] else {}
        lines.append(f"Saved in {stored.save({'model': name, 'api_base': address, **grader})}")
    if options.json:
        print_json(about)
    else:
        print_text("\n".join(lines))
