"""Commands that check files, grade in bulk and set up the model."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tutor.cli import checking
from tutor.cli.commands.options import shared
from tutor.cli.flags import Options
from tutor.core.errors import UsageError

app = typer.Typer()


@app.command()
@shared
def check(options: Options, paths: Annotated[list[Path] | None, typer.Argument()] = None) -> int:
    """Report what can't be understood in a log, a deck or an exam. Writes nothing."""
    return checking.check(options, paths or [])


@app.command()
@shared
def grade(
    options: Options, file: Annotated[Path, typer.Argument(help="JSON Lines, or - .")]
) -> int:
    """Grade answers blind: id, question, answer, and rubric or reference."""
    from tutor.cli import unattended
    from tutor.cli.grade import grade_file

    return unattended.with_team(options.settings, lambda team: grade_file(team, file))


@app.command()
@shared
def model(
    options: Options,
    action: Annotated[Literal["show", "fetch", "build", "use"], typer.Argument()] = "show",
    name: Annotated[str, typer.Argument(help="For use: the model to save as your choice.")] = "",
) -> None:
    """Show the model in use, fetch it, build a faster engine, or save another choice."""
    from tutor.cli import setup

    if bool(name) != (action == "use"):
        raise UsageError("Write `model`, `model fetch`, `model build` or `model use NAME`.")
    setup.model(options, action, name)


@app.command()
@shared
def doctor(
    options: Options, web: Annotated[bool, typer.Option("--web", help="Try a search too.")] = False
) -> int:
    """Check the set-up, and name whatever is wrong."""
    from tutor.cli import doctor

    return doctor.doctor(options, web=web)
