"""A learner sees paths from their own folder down, and nothing of how the server is laid out."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from tutor.store.settings import Settings

_MATCHES_NOTHING = "(?!)"


@lru_cache(maxsize=1024)
def _pattern(*folders: Path) -> re.Pattern[str]:
    """Matches any of the folders, as given or resolved, with any separator that follows it."""
    spellings = set()
    for folder in folders:
        spellings |= {str(folder), str(folder.resolve())}
    spellings.discard(os.sep)  # the root begins every path, and gives nothing away
    longest_first = sorted(spellings, key=len, reverse=True)
    names = "|".join(map(re.escape, longest_first)) or _MATCHES_NOTHING
    return re.compile(rf"(?<![\w/])(?:{names})(?:(?P<separator>[/\\])|(?![\w-]))")


def _cut(text: str, folders: re.Pattern[str], *, inside: str, itself: str) -> str:
    """A path in one of the folders then starts with `inside`, and the folder is called `itself`."""
    return folders.sub(lambda found: inside if found["separator"] else itself, text)


def relative(value: Any, settings: Settings) -> Any:
    """The same JSON value, with its texts' paths cut short."""
    if isinstance(value, str):
        own = _pattern(settings.dir)
        others = _pattern(settings.cache_dir, settings.state_file.parent, settings.courses_dir)
        text = _cut(value, own, inside="", itself="your folder")
        return _cut(text, others, inside="…/", itself="the server's folder")
    if isinstance(value, dict):
        return {key: relative(item, settings) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [relative(item, settings) for item in value]
    return value
