"""What a level quiz is for: from the topic's own files, else its learning log, else the learner."""

import re
from dataclasses import dataclass
from typing import Any

from tutor.agents.planner import language_of
from tutor.core.course.units import Profile
from tutor.core.formats import notebook
from tutor.core.language.text import one_line, shorten
from tutor.core.markup import literal
from tutor.flows.session.desk import Desk
from tutor.store.exams import LevelTopic

# In characters. Both go into every prompt that writes a question of the bank.
LONGEST_GOAL = 500
LONGEST_NOTES = 400

_GLOSSARY_TERM = re.compile(r"^\*\*(.+?)\*\*", re.M)
_LINK_TEXT = re.compile(r"\[+([^\]|]+)")  # of a Markdown link or a wiki link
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
    notes: str = ""  # what the topic covers
    language: str = "English"
    prior: str = ""  # what the learner says that they know

    @classmethod
    def of(cls, title: str, profile: Profile, notes: str = "") -> "Mission":
        prior = []
        if profile.level:
            prior.append(profile.level)
        if profile.background:
            prior.append(f"knows {profile.background}")
        return cls(title, profile.goal, notes, language_of(profile), "; ".join(prior))


def read(desk: Desk, topic: LevelTopic, name: str) -> Mission:
    """The mission as it is written down. It has no goal if nothing is."""
    logged = _from_log(desk, topic, name)
    about, learning = topic.about, topic.text("learning.md")
    goal = notebook.section(learning, "Mission") or _stated_goal(about)
    if not goal:
        return logged

    notes = []
    if about.get("type"):
        notes.append(f"a {about['type']} topic")
    notes += _GLOSSARY_TERM.findall(notebook.section(learning, "Glossary"))
    notes += _LINK_TEXT.findall(topic.text("wiki/index.md"))
    return Mission(
        title=topic.title,
        goal=shorten(goal, LONGEST_GOAL),
        notes=shorten("; ".join(notes), LONGEST_NOTES) or logged.notes,
        language=_exam_language(about) or logged.language,
        prior=logged.prior,
    )


def _from_log(desk: Desk, topic: LevelTopic, name: str) -> Mission:
    """What the learning log of the same name says; only a title if there is none."""
    title = one_line(name)
    if topic.home.is_dir() or name == topic.slug:
        title = topic.title
    course = desk.workspace.topic(topic.slug)
    if not course.exists:
        return Mission(title)
    log = course.read()
    units = "; ".join(unit.title for unit in log.units)
    return Mission.of(log.title or title, log.profile, shorten(units, LONGEST_NOTES))


def _stated_goal(about: dict[str, Any]) -> str:
    """The goals and the reason in `topic.json`, which another tool writes."""
    goals = about.get("goals")
    if not isinstance(goals, list):
        goals = []
    return " ".join(map(str, [*goals, about.get("reason") or ""])).strip()


def _exam_language(about: dict[str, Any]) -> str:
    """The name of the language in which `topic.json` wants exams; empty if it doesn't say."""
    languages = about.get("language")
    if not isinstance(languages, dict) or not languages.get("exams"):
        return ""
    code = str(languages["exams"])
    return _LANGUAGES.get(code[:2].lower(), code)


async def asked(desk: Desk, mission: Mission) -> Mission:
    """The mission in the learner's own words, from two questions."""

    async def ask(text: str) -> str:
        reply = await desk.ask("interview", text)
        if reply.slashed:
            return ""
        return shorten(reply.text, LONGEST_GOAL)

    goal = await ask(f"What do you want to be able to do with {literal(mission.title)}?")
    prior = await ask("What do you know of it already?")
    own_words = f"{goal} {prior}".strip() or mission.title
    language = await desk.wait("Getting ready", lambda: desk.team.planner.language(own_words))
    return Mission(mission.title, goal or mission.title, "", language, prior)


def blank_learning(mission: Mission) -> str:
    """The text of a new `learning.md`."""
    goal = literal(mission.goal).lstrip("#")
    return f"# Learning — {mission.title}\n\n## Mission\n\n{goal}\n\n## Glossary\n\n## Record\n"
