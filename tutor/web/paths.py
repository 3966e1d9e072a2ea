"""A learner sees paths from their own folder down, and nothing of how the server is laid out."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from tutor.store.settings import Settings


@lru_cache(maxsize=1024)
def _pattern(*folders: Path) -> re.Pattern[str]:
    spellings = {str(form) for folder in folders for form in (folder, folder.resolve())} - {os.sep}
    names = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w/])(?:{names})(?:([/\\])|(?![\w-]))")


def relative(value: Any, settings: Settings) -> Any:
    """The same JSON value, with its texts' paths cut short."""
    if isinstance(value, str):
        own = _pattern(settings.dir).sub(lambda found: "" if found[1] else "your folder", value)
        others = _pattern(settings.cache_dir, settings.state_file.parent, settings.courses_dir)
        return others.sub(lambda found: "…/" if found[1] else "the server's folder", own)
    if isinstance(value, dict):
        return {key: relative(item, settings) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [relative(item, settings) for item in value]
    return value
