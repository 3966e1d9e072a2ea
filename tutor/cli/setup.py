"""`tutor model`."""

from dataclasses import asdict, replace
from pathlib import Path

from tutor.agents.team import Team
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.cli.unattended import consent_for, to_stderr, with_team
from tutor.core.errors import UsageError
from tutor.core.events import Say
from tutor.core.language.scripts import Script
from tutor.models.embedded.cache import gigabytes
from tutor.reports import doctor
from tutor.store import settings as stored


def model(options: Options, action: str, name: str) -> None:
    """Do the action (`show`, `fetch`, `build` or `use`), then show the models in use."""
    settings = options.settings
    if action == "use":
        name = _valid_from_any_folder(name)
        settings = replace(settings, model=name)
    if action == "build":
        to_stderr(Say("Compiling the engine for this processor. It takes some minutes, once."))
        doctor.build_engine(settings.cache_dir, to_stderr)

    async def look(team: Team) -> doctor.ModelsInUse:
        # Fetching refuses a bad name before it is saved. Choosing `embedded` starts no download.
        if action == "fetch" and name:
            await _fetch_with_multilingual(team)
        elif action == "fetch" or (action == "use" and name != stored.EMBEDDED):
            await doctor.fetch(team)
        return doctor.describe(team, settings.cache_dir)

    # To run `fetch` is to consent. Whoever only chooses a model may not know its size.
    consent = consent_for(options) if action == "use" else None
    in_use = with_team(settings, look, consent)
    lines = _lines(in_use)
    if action == "use":
        lines.append(f"Saved in {_save(name, options)}")
    if options.json:
        print_json(asdict(in_use))
    else:
        print_text("\n".join(lines))


async def _fetch_with_multilingual(team: Team) -> None:
    if team.entailment is None:
        raise UsageError(
            "No encoder is in use: only the grader `embedded` has one, where ONNX Runtime runs."
        )
    await doctor.fetch(team)  # first, since it checks that the engine can start
    await team.entailment.fetch(Script.OTHER)


def _valid_from_any_folder(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.absolute()) if path.is_file() else name


def _save(name: str, options: Options) -> Path:
    """An address that was saved for the last model is never kept for this one."""
    choice = {"model": name, "api_base": str(options.flags["api_base"] or "")}
    if options.flags["grader_model"]:
        choice["grader_model"] = options.settings.grader_model
    return stored.save(choice)


def _lines(in_use: doctor.ModelsInUse) -> list[str]:
    where = f" ({in_use.path})" if in_use.path else ""
    lines = [f"Model: {in_use.model}{where}", f"Prompts: {in_use.prompts}"]
    if in_use.engine:
        lines.append(f"Engine: {in_use.engine}")
    if in_use.grader_model != in_use.model:
        lines.append(f"Grader: {in_use.grader_model}")
    if not in_use.fetched:
        size = f"about {gigabytes(in_use.download_bytes)}" if in_use.download_bytes else "it"
        lines.append(
            f"Not downloaded yet: the first use fetches {size}, as does `tutor model fetch`."
        )
    return lines
