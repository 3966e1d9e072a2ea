"""The options that every command takes, and turning failures into exit statuses."""

import functools
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import typer

from tutor.cli.output import print_error
from tutor.core.errors import TutorError, UsageError
from tutor.store import settings
from tutor.store.settings import Settings

_SHARED: dict[str, tuple[Any, str | None, str]] = {
    "dir": (str | None, "FOLDER", "The workspace that holds out/learn/."),
    "model": (str | None, "NAME", "embedded, a .gguf file, or any litellm name."),
    "api_base": (str | None, "URL", "The model's address, if it is not the provider's own."),
    "grader_model": (str | None, "NAME", "Another model for grading."),
    "strict": (bool, None, "Grade blind; remembered in the topic's log."),
    "no_web": (bool, None, "No search and no page fetch."),
    "search_url": (str | None, "URL", "A SearXNG address for web search."),
    "today": (str | None, "YYYY-MM-DD", "Act as on this date."),
    "json": (bool, None, "Machine-readable output."),
}
VALUE_FLAGS = {f"--{name.replace('_', '-')}" for name, spec in _SHARED.items() if spec[1]}
Words = Annotated[list[str] | None, typer.Argument(metavar="TOPIC", show_default=False)]


@dataclass(frozen=True)
class Options:
    settings: Settings
    json: bool
    flags: Mapping[str, object]  # as given on the command line


def exit_status(error: TutorError) -> int:
    return 2 if isinstance(error, UsageError) else 1


def shared(command: Callable[..., int | None]) -> Callable[..., None]:
    """Give a command the shared options, gathered into its first parameter."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        flags = {name: given.pop(name) or None for name in _SHARED}
        try:
            chosen = settings.load(flags, os.environ, datetime.now())
            status = command(Options(chosen, bool(flags["json"]), flags), **given)
        except TutorError as error:
            print_error(str(error))
            status = exit_status(error)
        raise typer.Exit(status or 0)

    parameters = list(inspect.signature(command).parameters.values())[1:]
    for name, (kind, metavar, text) in _SHARED.items():
        flag = f"--{name.replace('_', '-')}"
        option = typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Shared options")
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
