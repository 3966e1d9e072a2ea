"""The shared flags as options of a Typer command."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from tutor.cli.flags import SHARED, options_from, run_with, spelt
from tutor.core.errors import TutorError

VALUE_FLAGS = {spelt(name) for name, spec in SHARED.items() if spec[1]}


def _topics(incomplete: str) -> list[str]:
    """For the shell's completion."""
    with suppress(TutorError):
        topics = options_from({}).settings.workspace.topics()
        return [topic.slug for topic in topics if topic.slug.startswith(incomplete)]
    return []


Words = Annotated[
    list[str] | None, typer.Argument(metavar="TOPIC", show_default=False, autocompletion=_topics)
]
Topic = Annotated[str, typer.Argument(autocompletion=_topics)]


def shared(command: Callable[..., int | None]) -> Callable[..., None]:
    """Give a command the shared options, gathered into its first parameter."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        flags = {name: given.pop(name) for name in SHARED}
        raise typer.Exit(run_with(flags, lambda options: command(options, **given)))

    parameters = list(inspect.signature(command).parameters.values())[1:]
    for name, (kind, metavar, text) in SHARED.items():
        option = typer.Option(
            spelt(name), metavar=metavar, help=text, rich_help_panel="Shared options"
        )
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if kind is bool else None,
                annotation=Annotated[kind, option],
            )
        )
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
