"""Whether a page is about a topic, judged by where the topic's words fall in it.

A mention is all of the topic's words close together. A page is about the topic if its title names
it, if mentions run through most of it, or if it has a section on it. A passing mention counts for
nothing, however often it is made: a wrong source is worse than none.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tutor.core.language.words import FILLER, stem, words
from tutor.sources.skim import Skim

NEAR = 10  # words, within which a topic's words make one mention
STRETCH = 200  # words: a page is judged a stretch at a time
LONG_TREATMENT = 10  # stretches on the topic, which make a chapter of a book with no headings
WHOLE_PAGE = 0.75  # the share of its stretches from which all of a page is taught
WORDS_A_MENTION = 80  # at most, in a section that is on the topic
LEAST_WORDS = 15  # of a page that has anything to teach
FULL_PAGE = 700  # words: a shorter page counts for less, beside longer ones
# The least score of a page in a chapter on the topic, and of one whose title names it.
IN_ITS_CHAPTER, TITLED = 1.5, 1.0

# These say how a topic is to be taught, or only join its words.
_FRAMING = FILLER | {
    *("about", "advanced", "basic", "basics", "beginner", "beginners", "fundamentals", "intro"),
    *("introduction", "learn", "tutorial", "understanding", "using", "vs", "s"),
    *("de", "del", "el", "la", "las", "los", "y", "le", "les", "des", "et", "der", "die", "und"),
}
# These tell how things were at one release, which is not what a course should teach.
_RELEASE_NOTES = re.compile(r"what['’]s new\b|release notes|changelog", re.I)


def _stems(text: str) -> list[str]:
    # C, C++ and C# are three topics.
    spelt = text.replace("++", "plusplus").replace("C#", "Csharp").replace("c#", "csharp")
    return [_term(word) for word in words(spelt)]


def _term(word: str) -> str:
    """Its stem, except that a generator or an iterator is a thing, and not what it does."""
    singular = word.removesuffix("s")
    return singular if singular.endswith("ator") else stem(word)


@dataclass(frozen=True)
class TopicWords:
    """The stems that a page on the topic must have. With none, any page of the work will do."""

    stems: tuple[str, ...]

    @classmethod
    def of(cls, topic: str) -> "TopicWords":
        meant = [word for word in re.split(r"[^\w+#]+", topic) if word.casefold() not in _FRAMING]
        return cls(tuple(dict.fromkeys(_stems(" ".join(meant)) or _stems(topic))))

    def within(self, names: Iterable[str]) -> "TopicWords":
        """What is left to look for in a work of these names: "ownership", in Rust's book."""
        settled = set(_stems(" ".join(names)))
        return TopicWords(tuple(own for own in self.stems if own not in settled))

    def within_site(self, name: str) -> "TopicWords":
        """Likewise for a name that we know nothing about, which can't settle the whole topic."""
        # An abbreviation may lie inside a name, as SQL does in PostgreSQL.
        abbreviations = [own for own in self.stems if re.fullmatch("[^aeiouy]{3,}", own)]
        left = self.within([name, *(own for own in abbreviations if own in name.casefold())])
        return left if left.stems else self

    def share_in(self, text: str) -> float:
        """How much of the topic a title names, from 0 to 1."""
        if not self.stems:
            return 0
        return len(set(self.stems).intersection(_stems(text))) / len(self.stems)

    def named_by(self, text: str) -> bool:
        return self.share_in(text) == 1

    def is_all_of(self, title: str) -> bool:
        """Whether a title, without its number, names the topic and nothing else."""
        named = {word for word in TopicWords.of(title).stems if not word.isdigit()}
        return named == set(self.stems)

    def mentions(self, stems: Sequence[str]) -> list[int]:
        """The position of each mention in a text."""
        positions: list[int] = []
        last_seen: dict[str, int] = {}
        for position, word in enumerate(stems):
            if word not in self.stems:
                continue
            last_seen[word] = position
            if len(last_seen) == len(self.stems) and position - min(last_seen.values()) <= NEAR:
                positions.append(position)
                last_seen.clear()
        return positions

    def is_subject_of(self, headings: Sequence[str], text: str) -> bool:
        """Whether a section is on the topic, by a heading above it or by its own words."""
        if any(map(self.named_by, headings)):
            return True
        stems = _stems(text)
        return len(self.mentions(stems)) >= max(len(stems) / WORDS_A_MENTION, 2)


@dataclass(frozen=True)
class RatedPage:
    skim: Skim
    score: float = 0  # 0 for a page that is not about the topic, and 2 at best
    words: int = 0  # how much of it is on the topic
    in_its_chapter: bool = False
    announced: bool = False  # whether a title or a heading says that this is its subject
    only_in_part: TopicWords | None = None  # what to look for, if the rest is on other things


def rated(topic: TopicWords, skim: Skim, chapters: Sequence[str] = ()) -> RatedPage:
    """`chapters` are those that a table of contents lists the page under."""
    stems = _stems(skim.text)
    if skim.is_listing or len(stems) < LEAST_WORDS or _RELEASE_NOTES.match(skim.title):
        return RatedPage(skim)
    if not topic.stems:
        return RatedPage(skim, TITLED, len(stems), announced=True)
    mentions = topic.mentions(stems)
    # One word turns up by chance far more often than several do together.
    stretches = _stretches_on_topic(mentions, least=2 if len(topic.stems) == 1 else 1)
    share = min(stretches * STRETCH / len(stems), 1)
    if any(map(topic.named_by, chapters)) and not set(topic.stems).isdisjoint(stems):
        return RatedPage(
            skim, IN_ITS_CHAPTER + share / 2, len(stems), in_its_chapter=True, announced=True
        )
    substance = min(len(stems) / FULL_PAGE, 1)
    if topic.named_by(skim.title) and set(topic.stems).issubset(stems):
        return RatedPage(skim, (TITLED + share * 0.8) * substance, len(stems), announced=True)
    has_section = stretches >= 2 and any(map(topic.named_by, skim.headings))
    runs_through = share >= 0.5 and len(mentions) >= 5
    if has_section or runs_through or stretches >= LONG_TREATMENT:
        bonus = 0.3 if has_section else 0
        length = min(stretches * STRETCH, len(stems))
        announced = any(map(topic.is_all_of, skim.headings))
        in_part = topic if skim.headings and share < WHOLE_PAGE else None
        score = (share + bonus) * substance
        return RatedPage(skim, score, length, announced=announced, only_in_part=in_part)
    return RatedPage(skim)


def _stretches_on_topic(mentions: Sequence[int], least: int) -> int:
    numbers = [position // STRETCH for position in mentions]
    return sum(count >= least for count in Counter(numbers).values())
