"""What may be sent to a search engine: the topic and the unit, and nothing of the learner's."""

from collections.abc import Iterable

from tutor.core.course.units import Profile
from tutor.core.language.text import one_line, stems, words

ECHO = 3  # words in a row that a title shares with an answer


def releases(topic: str) -> str:
    return f"{one_line(topic)} current major version breaking changes"


def for_unit(topic: str, unit: str, profile: Profile, answers: Iterable[str]) -> str:
    """A title loses each word of the background, and any name or phrase from what they wrote."""
    written = [profile.goal, *answers]
    private = stems(profile.background)
    for word in (word for text in written for word in text.split()[1:]):
        if word != word.lower() or any(map(str.isdigit, word)):
            private |= stems(word)
    title = words(unit)
    said = [f" {' '.join(words(answer))} " for answer in written[1:]]
    for start in range(len(title) - ECHO + 1):
        if any(f" {(run := ' '.join(title[start : start + ECHO]))} " in text for text in said):
            private |= stems(run)
    private -= stems(topic)
    return one_line(" ".join([topic, *(w for w in unit.split() if not stems(w) & private)]))
