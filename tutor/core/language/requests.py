"""Requests in plain words that code can read without a model."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any


class Mode(StrEnum):
    LEARN = "learn"
    CONTINUE = "continue"
    QUIZ = "quiz"
    STATUS = "status"
    NOTES = "notes"
    STUDY = "study"
    LEVEL = "level"
    REVIEW = "review"
    LATER = "later"
    SAVED = "saved"  # pick a bookmark up


class Activity(StrEnum):
    """What is done with a source."""

    QUIZ = "quiz"
    EXPLAIN = "explain"
    PLAN = "plan"
    ANKI = "anki"


MAX_COUNT = 200


@dataclass(frozen=True)
class Request:
    """What the learner asked for, with whatever that already says about them."""

    mode: Mode
    topic: str = ""
    goal: str = ""
    level: str = ""
    background: str = ""
    minutes: int | None = None
    language: str = ""
    skip_check: bool = False
    source: str = ""  # the material that a course is to be drawn from
    from_memory: bool = False  # whether to teach without looking for sources
    link: str = ""
    activity: Activity = Activity.QUIZ
    count: int | None = None
    save: bool = False
    chat: str = ""  # the prompt of a chat to pick up, which only the face remembers
    exam: str = ""  # to sit in full, in place of the level quiz

    def told(self, minutes: int | None, **details: str) -> "Request":
        """With what flags say, which beats what the sentence said."""
        given: dict[str, Any] = {key: value for key, value in details.items() if value}
        return replace(self, minutes=minutes or self.minutes, **given)


_OPENINGS = (
    (
        Mode.LEVEL,
        r"((check|test|measure|assess|(quiz|test) me on|what'?s|what is) my level|level quiz)"
        r"( (on|in|at|for|with))?|where am i (on|in|with|at)",
    ),
    (Mode.REVIEW, r"(do my reviews|review( everything| all| what'?s due| what is due)?)$"),
    (Mode.SAVED, r"(show( me)? )?(my )?(saved topics|bookmarks)$"),
    (
        Mode.STATUS,
        r"(show( me)? |what'?s |what is )?(my )?(learning )?(status|progress)$|where am i$",
    ),
    (Mode.STATUS, r"what('?s| is) due.*|how am i doing.*|what am i (learning|studying).*"),
    (Mode.QUIZ, r"(quiz|test|drill) me( on| about)?|give me a quiz( on| about)?|review"),
    (Mode.CONTINUE, r"(continue|resume|go on|carry on|keep going|pick up)( with| learning)?"),
    (Mode.NOTES, r"(show( me)? |reread )?(my |the )?notes( on| for)?"),
    (
        Mode.LEARN,
        r"(teach|tutor) me( about| on| in)?"
        r"|(i want to|i'?d like to|help me) (learn|understand)( about)?",
    ),
    (Mode.LEARN, r"learn( about)?|enséñame|quiero aprender|apprends-moi|научи меня"),
)
_MAKE = r"(?:(?:make|create|give|write|build|generate|export) (?:me )?)?(?:an? |some )?"
_STUDYING = (
    (Activity.ANKI, rf"{_MAKE}(?P<count>\d{{1,3}} )?(anki( flash)? ?(cards|deck)|flash ?cards)"),
    (Activity.PLAN, rf"{_MAKE}study plan"),
    (Activity.EXPLAIN, r"(let me|i want to) (explain|teach back)|check my understanding"),
)
_CLAUSE = r"[^,;.\0]*(?:\.\w[^,;.\0]*)*"
_LEVELS = r"(?:(?:complete|total|absolute) )?(?:beginner|novice|intermediate|advanced|expert)"
_DETAILS = {
    "minutes": r"\b(?:(?:i have|i've got|for|in) )?(?P<it>15|30|45)[- ]min(?:ute)?s?\b"
    r"(?: (?:a day|each|sittings?|sessions?))?",
    "level": rf"(?:\b(?:i'?m|i am|as) (?:an? )?|[,;] )(?P<it>{_LEVELS})\b",
    "language": r"\bin (?P<it>English|Spanish|French|German|Italian|Portuguese"
    r"|Russian|Chinese|Japanese|Arabic)(?=\s*[,;.\0]|$)",
    "background": rf"\b(?:my background is|i (?:already )?know|i work (?:as|in|with)|coming from"
    rf"|i'?m an?|i am an?) (?P<it>{_CLAUSE})",
    "goal": rf"\b(?:so (?:that )?i can|in order to|my goal is to|to be able to) (?P<it>{_CLAUSE})",
}
_GRAMMAR = (
    r"\b(tense|verb|noun|pronoun|adjective|article|case|gender|plural|subjunctive|grammar|word"
    r"|vocabulary|phrase|greeting|number|count|say|speak|talk|writ|read|order|conjugat)(e?s|ing|ion)?\b"
)
_SKIP = r"(?:just tell me\W*)?(?:skip the (?:quiz|check|test)|no quiz(?:zes)?)|just tell me"


def request(sentence: str) -> Request | None:
    text = re.sub(
        r"^((please|can you|could you|let'?s),? )+",
        "",
        " ".join(sentence.replace("’", "'").split()),
        flags=re.I,
    )
    text = re.sub(r",? please$", "", text.rstrip(".!? "), flags=re.I)
    if (saved := to_save(text)) is not None:
        return Request(Mode.LATER, saved)
    for activity, opening in _STUDYING:
        if found := re.match(
            rf"(?:{opening})(?: (?:from|for|of|on|about|out of))?(?:\s|$)", text, re.I
        ):
            count = min(int(found.groupdict().get("count") or 0), MAX_COUNT) or None
            return Request(Mode.STUDY, text[found.end() :], activity=activity, count=count)
    for mode, opening in _OPENINGS:
        if found := re.match(rf"(?:{opening})(?:\s|$)", text, re.I):
            return _with_details(mode, text[found.end() :])
    return Request(Mode.LEARN, text[2:].strip()) if text.startswith("教我") else None


def to_save(sentence: str) -> str | None:
    """The X of "save X for later" or "save this for later: X"."""
    asks = r"(?:please |can you )?(?:save|bookmark) (?:(.*?) )?for later(?: please)?"
    pattern = asks + r"(?:[:,-]+ (.+)|\W*)"
    found = re.fullmatch(pattern, " ".join(sentence[:5000].split()), re.I)
    return (found[2] or found[1] or "") if found else None


def learn_request(text: str) -> Request:
    """What follows `tutor learn`: a topic, perhaps with details, or a whole sentence."""
    whole = request(text) if re.match(r"(teach|quiz|test) me |continue ", text, re.I) else None
    return whole or _with_details(Mode.LEARN, text)


def _with_details(mode: Mode, text: str) -> Request:
    text, skips = re.subn(rf"\b(?:{_SKIP})\b", "\0,", text, flags=re.I)
    said = {}
    for key, pattern in _DETAILS.items():
        if key == "language" and (mode is not Mode.LEARN or re.search(_GRAMMAR, text, re.I)):
            continue  # "the past tense in Spanish" is a topic
        if found := re.search(pattern, text, re.I):
            said[key] = found["it"].strip().removesuffix(" and")
            text = f"{text[: found.start()]}\0,{text[found.end() :]}"
    topic = re.sub(r"(\s+and)?\s*[,;.]*\0.*", "", text).strip()
    if mode is not Mode.LEARN:
        topic = re.sub(
            r"^this( topic)?$|^(the|my|our) |(^| )(lessons?|course|where (i|we) left off)$",
            "",
            topic,
            flags=re.I,
        )
    minutes = int(said.pop("minutes")) if "minutes" in said else None
    return Request(mode, topic.strip(), skip_check=bool(skips)).told(minutes, **said)
