"""What may be sent to a search engine: the topic and the unit, and nothing of the learner's."""

from collections.abc import Iterable

from tutor.core.course.units import Profile
from tutor.core.language.text import one_line
from tutor.core.language.words import stems, words

ECHO = 3  # words in a row that a title shares with an answer


def releases(topic: str) -> str:
    """A query for what has changed lately in a topic."""
    return f"{one_line(topic)} current major version breaking changes"


def for_unit(topic: str, unit: str, profile: Profile, answers: Iterable[str]) -> str:
    """A query for a unit. Its title loses whatever a model may have copied from the learner."""
    answers = list(answers)
    private = stems(profile.background) | _names([profile.goal, *answers]) | _echoes(unit, answers)
    private -= stems(topic)
    public_words = [word for word in unit.split() if private.isdisjoint(stems(word))]
    return one_line(" ".join([topic, *public_words]))


def _names(texts: list[str]) -> set[str]:
    """The stems of words with a capital or a digit. A text's first word has a capital anyway."""
    names = set()
    for text in texts:
        for word in text.split()[1:]:
            if word != word.lower() or any(map(str.isdigit, word)):
                names |= stems(word)
    return names


def _echoes(unit: str, answers: list[str]) -> set[str]:
    """The stems of each run of words in the title that an answer has too."""
    title = words(unit)
    said = [f" {' '.join(words(answer))} " for answer in answers]
    echoes = set()
    for start in range(len(title) - ECHO + 1):
        run = " ".join(title[start : start + ECHO])
        if any(f" {run} " in answer for answer in said):
            echoes |= stems(run)
    return echoes
