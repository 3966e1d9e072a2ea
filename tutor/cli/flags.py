"""The flags that every command takes, and turning failures into exit statuses."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tutor.cli.output import print_error
from tutor.core.errors import TutorError, UsageError
from tutor.store import settings
from tutor.store.settings import Settings

SHARED: dict[str, tuple[Any, str | None, str]] = {
    "dir": (str | None, "FOLDER", "The workspace that holds out/learn/."),
    "model": (str | None, "NAME", "embedded, a .gguf file, or any litellm name."),
    "api_base": (str | None, "URL", "The model's address, if it is not the provider's own."),
    "grader_model": (str | None, "NAME", "Another model for grading."),
    "strict": (bool, None, "Grade blind; remembered in the topic's log."),
    "no_web": (bool, None, "No search and no page fetch."),
    "search_url": (str | None, "URL", "A SearXNG address for web search."),
    "courses_dir": (str | None, "FOLDER", "Your own decks, read beside the bundled ones."),
    "state_file": (str | None, "FILE", "Where your progress on cards is kept."),
    "today": (str | None, "YYYY-MM-DD", "Act as on this date."),
    "json": (bool, None, "Machine-readable output."),
}


@dataclass(frozen=True)
class Options:
    settings: Settings
    json: bool
    flags: Mapping[str, object]  # as given on the command line


def exit_status(error: TutorError) -> int:
    return 2 if isinstance(error, UsageError) else 1


def spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def options_from(given: Mapping[str, object]) -> Options:
    flags = {name: given.get(name) or None for name in SHARED}
    return Options(settings.load(flags, os.environ, datetime.now()), bool(flags["json"]), flags)


def run_with(given: Mapping[str, object], command: Callable[[Options], int | None]) -> int:
    """Run a command under the settings that its flags ask for, and give its exit status."""
    try:
        return command(options_from(given)) or 0
    except TutorError as error:
        print_error(str(error))
        return exit_status(error)
