"""What a level quiz is for: from the topic's own files, else its learning log, else the learner."""

import re
from dataclasses import dataclass

from tutor.agents.planner import language_of
from tutor.core.commands import command
from tutor.core.course.units import Profile
from tutor.core.formats import notebook
from tutor.core.language.text import one_line, shorten
from tutor.core.markup import literal
from tutor.flows.session.desk import Desk
from tutor.store.exams import LevelTopic

_LANGUAGES = {
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "de": "German",
    "it": "Italian",
    "pt": "Portuguese",
    "ru": "Russian",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
}


@dataclass(frozen=True)
class Mission:
    title: str
    goal: str = ""
    notes: str = ""
    language: str = "English"
    prior: str = ""  # what the learner says that they know

    @classmethod
    def of(cls, title: str, profile: Profile, notes: str = "") -> "Mission":
        known = (profile.level, profile.background and f"knows {profile.background}")
        return cls(title, profile.goal, notes, language_of(profile), "; ".join(filter(None, known)))


def read(desk: Desk, topic: LevelTopic, name: str) -> Mission:
    """With no goal, if nothing is written down."""
    logged = desk.workspace.topic(topic.slug)
    known = Mission(topic.title if topic.home.is_dir() or name == topic.slug else one_line(name))
    if logged.exists:
        log = logged.read()
        units = "; ".join(unit.title for unit in log.units)
        known = Mission.of(log.title or known.title, log.profile, shorten(units, 400))
    about, learning = topic.about, topic.text("learning.md")
    goals = about["goals"] if isinstance(about.get("goals"), list) else []
    stated = " ".join(map(str, [*goals, about.get("reason") or ""]))
    if not (goal := notebook.section(learning, "Mission") or stated.strip()):
        return known
    terms = re.findall(r"(?m)^\*\*(.+?)\*\*", notebook.section(learning, "Glossary"))
    pages = re.findall(r"\[+([^\]|]+)", topic.text("wiki/index.md"))
    kind = [f"a {about['type']} topic"] if about.get("type") else []
    code = about["language"].get("exams") if isinstance(about.get("language"), dict) else ""
    language = _LANGUAGES.get(str(code)[:2].lower(), str(code)) if code else known.language
    notes = shorten("; ".join([*kind, *terms, *pages]), 400) or known.notes
    return Mission(topic.title, shorten(goal, 500), notes, language, known.prior)


async def asked(desk: Desk, mission: Mission) -> Mission:
    async def ask(text: str) -> str:
        reply = await desk.ask_text("interview", text)
        return "" if command(reply)[0] else shorten(reply, 500)

    goal = await ask(f"What do you want to be able to do with {literal(mission.title)}?")
    prior = await ask("What do you know of it already?")
    own_words = f"{goal} {prior}".strip() or mission.title
    language = await desk.wait("Getting ready", lambda: desk.team.planner.language(own_words))
    return Mission(mission.title, goal or mission.title, "", language, prior)


def blank_learning(mission: Mission) -> str:
    goal = literal(mission.goal).lstrip("#")
    return f"# Learning — {mission.title}\n\n## Mission\n\n{goal}\n\n## Glossary\n\n## Record\n"
