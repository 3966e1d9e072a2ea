"""The log's `## Learner` section."""

import re

from tutor.core.course.units import Freshness, Profile
from tutor.core.formats.log.document import Document, Problem, Splice
from tutor.core.formats.log.fields import Keys, escape, live, unescape

SECTION = "Learner"
_KEYS = Keys(
    *("goal", "level", "background", "session length", "freshness", "language", "strict"),
    *("status", "material"),
    r"scheduler(?=[*_\s]*[:：][\W_]*(?:fsrs|ladder))",  # a goal may hold "scheduler: CFS"
)
_SCHEDULER = re.compile(r"[\W_]*scheduler[*_\s]*[:：]", re.I)
_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


def read(document: Document, problems: list[Problem]) -> Profile:
    values: dict[str, str] = {}
    lines: dict[str, int] = {}
    for n, line in document.content(SECTION):
        given = _KEYS.read(live(line))
        if _SCHEDULER.match(live(line)) and "scheduler" not in given:
            problems.append(Problem(n + 1, "Scheduler should be `FSRS` or `ladder`"))
        for key, value in given.items():
            values[key], lines[key] = unescape(value), n + 1

    def unclear(key: str, expected: str) -> None:
        if values.get(key):
            problems.append(Problem(lines[key], f"{key.capitalize()} should be {expected}"))

    minutes = read_minutes(values.get("session length", ""))
    if minutes is None:
        unclear("session length", "a number of minutes")
    freshness = None
    if pace := re.match(r"[\W_]*(?:(stable)|fast)", values.get("freshness", ""), re.I):
        freshness = Freshness.STABLE if pace[1] else Freshness.FAST_MOVING
    else:
        unclear("freshness", "`stable` or `fast-moving`")
    strict = _SWITCH.get(re.split(r"\W", values.get("strict", "").casefold())[0])
    if strict is None:
        unclear("strict", "`on` or `off`")
    return Profile(
        goal=values.get("goal", ""),
        level=values.get("level", ""),
        background=values.get("background", ""),
        minutes=minutes or Profile.minutes,
        freshness=freshness,
        language=values.get("language", ""),
        strict=bool(strict),
        paused=values.get("status", "").casefold().startswith("paused"),
        source=values.get("material", ""),
        fsrs=bool(re.match(r"[\W_]*fsrs", values.get("scheduler", ""), re.I)),
    )


def read_minutes(text: str) -> int | None:
    if re.search(r"half an hour", text, re.I):
        return 30
    if not (found := re.search(r"(\d{1,4}(?:[.,]\d)?)\s*(h)?", text, re.I)):
        return None
    return round(float(found[1].replace(",", ".")) * (60 if found[2] else 1)) or None


def write(profile: Profile) -> list[str]:
    return [
        f"Goal: {escape(profile.goal)} · Level: {escape(profile.level)}",
        f"Background: {escape(profile.background)} · Session length: ~{profile.minutes} min",
        *([f"Freshness: {profile.freshness}"] if profile.freshness else []),
        *([f"Language: {escape(profile.language)}"] if profile.language else []),
        *([f"Material: {escape(profile.source)}"] if profile.source else []),
        *(["Strict: on"] if profile.strict else []),
        *(["Scheduler: FSRS"] if profile.fsrs else []),
    ]


def set_value(document: Document, key: str, value: str) -> Splice:
    for n, line in reversed(list(document.content(SECTION))):
        if key.casefold() in _KEYS.read(live(line)) and (
            at := _KEYS.spans(line).get(key.casefold())
        ):
            return Splice(n, n + 1, [f"{line[: at[0]]} {escape(value)}{line[at[1] :]}"])
    return document.append(SECTION, [f"{key}: {escape(value)}"])
