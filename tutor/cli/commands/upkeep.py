"""Commands that check files, grade in bulk and set up the model."""

from pathlib import Path

import click

from tutor.cli import reports
from tutor.cli.commands.options import command
from tutor.cli.flags import Options
from tutor.cli.output import print_text
from tutor.core.errors import UsageError

MODEL_ACTIONS = ("show", "list", "use", "check", "fetch", "build")


@command()
@click.argument("paths", nargs=-1, type=Path)
def check(options: Options, paths: tuple[Path, ...]) -> int:
    """Report what can't be understood in a log, a deck or an exam. Writes nothing."""
    from tutor.reports.check import problems

    checked = problems(options.settings, paths)
    if not checked and not options.json:
        print_text("There are no logs, decks or banks to check.")
        return 0
    return reports.problems(options, checked)


@command()
@click.argument("file", type=Path)
def grade(options: Options, file: Path) -> int:
    """Grade answers blind: id, question, answer, and rubric or reference.

    FILE holds JSON Lines; - is standard input. A line whose kind is number, expression, predict
    or program needs no model.
    """
    from tutor.cli.grade import grade_file
    from tutor.cli.unattended import with_team

    return with_team(options.settings, lambda team: grade_file(team, file))


@command()
@click.argument("action", type=click.Choice(MODEL_ACTIONS), default="show")
@click.argument("name", default="")
@click.option(
    "--seconds",
    type=click.IntRange(1, 86_400),
    default=120,
    show_default=True,
    help="The time that `check` allows.",
)
def model(options: Options, action: str, name: str, seconds: int) -> int:
    """Show, list, choose, fetch or check a model, or build a faster engine.

    NAME is a short name from `model list`, hf:OWNER/REPO/FILE.gguf, a .gguf file, or any litellm
    name. `check` tells whether it is fit to teach and to grade, and exits with 1 unless it is.
    `fetch multilingual` adds the encoder that grades answers in scripts other than Latin.
    """
    if action == "check":
        from tutor.cli.model_check import check_model

        return check_model(options, name, seconds)

    needs_name = action == "use" or (action, name) == ("fetch", "multilingual")
    if bool(name) != needs_name:
        raise UsageError(
            "Write `model`, `model list`, `model use NAME`, `model check [NAME]`, "
            "`model fetch [multilingual]` or `model build`."
        )
    if action == "list":
        from tutor.cli.model_list import list_models

        list_models(options)
    else:
        from tutor.cli import setup

        setup.model(options, action, name)
    return 0


@command()
@click.option("--web", is_flag=True, help="Try a search too.")
def doctor(options: Options, web: bool) -> int:
    """Check the set-up, and name whatever is wrong."""
    from tutor.cli import doctor

    return doctor.doctor(options, web=web)


COMMANDS = (check, grade, model, doctor)
