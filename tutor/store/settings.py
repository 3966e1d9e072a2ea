"""The user's settings: a flag beats the environment, which beats the config file."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

import platformdirs

from tutor.core.clock import moment
from tutor.core.errors import UsageError
from tutor.core.schedule.ladder import ROLLOVER_HOUR, study_day
from tutor.store import files
from tutor.store.workspace import Workspace, nearest

EMBEDDED = "embedded"
STALE_DAYS = 90
MAX_GOAL = 10_000
OTHER_STATE = "idle-scholar.json"


def _data_path(name: str) -> Path:
    return platformdirs.user_data_path("tutor", appauthor=False) / name


@dataclass(frozen=True)
class Settings:
    dir: Path
    today: date
    cache_dir: Path
    model: str = EMBEDDED
    api_base: str = ""
    grader_model: str = ""
    fallback_model: str = ""
    fallback_api_base: str = ""
    model_slots: int = 16  # calls that one worker of a server has under way at once
    strict: bool = False
    no_web: bool = False
    search_url: str = ""
    allow_hosts: tuple[str, ...] = ()
    stale_days: int = STALE_DAYS
    timeout: int = 120
    rollover_hour: int = ROLLOVER_HOUR
    enabled: bool = True  # whether cards may come unasked
    default_course: str = "en"
    daily_goal: int = 10
    prompt_section: bool = True
    skill: bool = True
    courses_dir: Path = field(default_factory=lambda: _data_path("courses"))
    state_file: Path = field(default_factory=lambda: _data_path("cards.json"))
    other_state_file: Path | None = None  # idle-scholar's, which is imported and never written
    confined: bool = False  # whether the workspace is being served

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.dir, self.confined)

    @property
    def now(self) -> datetime:
        return moment(datetime.now(), self.today, self.rollover_hour)


def _switch(text: str) -> bool:
    return ["0", "false", "no", "off", "1", "true", "yes", "on"].index(text.casefold()) >= 4


def _day(text: str) -> date:
    day = datetime.strptime(text, "%Y-%m-%d").date()
    if not 1900 < day.year < 9000:
        raise ValueError(text)
    return day


def _within(low: int, high: int) -> Callable[[str], int]:
    return lambda text: low + range(low, high + 1).index(int(text))


def _folder(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if path.exists() and not path.is_dir():
        raise ValueError(text)
    return path


def _file(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if path.exists() and not path.is_file():
        raise ValueError(text)
    return path


def _address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ValueError(text)
    return text


def _addresses(text: str) -> str:
    return ",".join(_address(part.strip()) for part in text.split(","))


def _hosts(text: str) -> tuple[str, ...]:
    entries = text.replace(",", " ").split()
    return tuple(entry.split("://")[-1].rstrip("/") for entry in entries)


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "dir": (_folder, "a folder"),
    "cache_dir": (_folder, "a folder"),
    "today": (_day, "a date written as YYYY-MM-DD"),
    "model": (str, "a model's name"),
    "grader_model": (str, "a model's name"),
    "api_base": (_addresses, "an http:// or https:// address"),
    "fallback_model": (str, "a model's name"),
    "fallback_api_base": (_address, "an http:// or https:// address"),
    "model_slots": (_within(1, 1000), "1 to 1000 calls"),
    "search_url": (_address, "an http:// or https:// address"),
    "strict": (_switch, "true or false"),
    "no_web": (_switch, "true or false"),
    "allow_hosts": (_hosts, "a list of hosts"),
    "stale_days": (_within(1, 3650), "1 to 3650 days"),
    "timeout": (_within(1, 3600), "1 to 3600 seconds"),
    "rollover_hour": (_within(0, 23), "an hour from 0 to 23"),
    "enabled": (_switch, "true or false"),
    "default_course": (str, "a course's id"),
    "daily_goal": (_within(1, MAX_GOAL), f"1 to {MAX_GOAL} cards"),
    "prompt_section": (_switch, "true or false"),
    "skill": (_switch, "true or false"),
    "courses_dir": (_folder, "a folder"),
    "state_file": (_file, "a file"),
}


def config_path() -> Path:
    return platformdirs.user_config_path("tutor", appauthor=False) / "config.toml"


def _key(spelling: str) -> str:
    """`dailyGoal`, `daily-goal` and `daily_goal` are one key."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", spelling).casefold()


def _tidied(text: str | None) -> str:
    """A line pasted from a web page may have no-break spaces around its `=`."""
    lines = (text or "").removeprefix("\ufeff")
    return re.sub(r"(?m)^[\w \xa0-]+=[ \xa0]*", lambda key: key[0].replace("\xa0", " "), lines)


def _config(text: str | None) -> dict[str, Any]:
    try:
        table = tomllib.loads(_tidied(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise files.StoreError(f"{config_path()} is not valid TOML: {error}.") from None
    return {_key(key): value for key, value in table.items()}


def unknown_keys() -> list[str]:
    return [key for key in _config(files.read(config_path())) if key not in _READERS]


def load(flags: Mapping[str, object], environment: Mapping[str, str], now: datetime) -> Settings:
    config = _config(files.read(config_path()))
    here = nearest(Path.cwd())
    values: dict[str, Any] = {}
    for key, (read, expected) in _READERS.items():
        places = {
            f"--{key.replace('_', '-')}": flags.get(key),
            f"TUTOR_{key.upper()}": environment.get(f"TUTOR_{key.upper()}"),
            "the nearest workspace": here if key == "dir" else None,
            f"`{key}` in {config_path()}": config.get(key),
        }
        for place, value in places.items():
            if key == "allow_hosts" and isinstance(value, list):
                value = ",".join(map(str, value))
            if value is not None and (text := str(value).strip()):
                try:
                    values[key] = read(text)
                except (ValueError, RuntimeError):
                    raise UsageError(f"{place} should be {expected}, not “{text}”.") from None
                break
    # A saved address belongs to the saved model: another provider's key must not be sent there.
    saved_address = not (flags.get("api_base") or environment.get("TUTOR_API_BASE"))
    if saved_address and config.get("model") not in (None, values.get("model")):
        values.pop("api_base", None)
    values.setdefault("dir", Path.cwd())
    values.setdefault("cache_dir", platformdirs.user_cache_path("tutor", appauthor=False))
    values.setdefault("today", study_day(now, values.get("rollover_hour", ROLLOVER_HOUR)))
    other_home = os.path.expanduser(environment.get("DSH_HOME") or "~/.dsh")  # noqa: PTH111
    return Settings(**values, other_state_file=Path(other_home, OTHER_STATE))


def save(values: Mapping[str, str]) -> Path:
    """Set keys in the config file, keeping its comments; an empty value removes its key."""
    import tomlkit

    def change(text: str | None) -> str:
        _config(text)
        document = tomlkit.parse(_tidied(text))
        for key, value in values.items():
            for spelling in [k for k in document if _key(k) == key]:
                if spelling != key or not value:
                    del document[spelling]
            if value:
                document[key] = value
        return tomlkit.dumps(document)

    path = config_path()
    files.update(path, path.with_suffix(".lock"), change)
    return path
