"""What the shared flags amount to, and the exit status of a failure."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from tutor.core.errors import TutorError, UsageError
from tutor.store import settings
from tutor.store.settings import Settings

# The shared flags that were given on the command line, by the names of their settings.
Flags = Mapping[str, object]


@dataclass(frozen=True)
class Options:
    settings: Settings
    json: bool
    flags: Flags  # for a server, which loads its settings afresh


def options_from(flags: Flags) -> Options:
    chosen = settings.load(flags, os.environ, datetime.now())
    return Options(chosen, bool(flags.get("json")), flags)


def exit_status(error: TutorError) -> int:
    return 2 if isinstance(error, UsageError) else 1
