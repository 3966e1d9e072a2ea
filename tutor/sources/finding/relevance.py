"""Whether a page is about a topic, judged by where the topic's words fall in it.

A mention is all of the topic's words close together. A page is about the topic if its title names
it, if mentions run through most of it, or if it has a section on it. A passing mention counts for
nothing, however often it is made: a wrong source is worse than none.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import Stemmer

from tutor.core.language.text import FILLER, words
from tutor.sources.skim import Skim

NEAR = 10  # words, within which a topic's words make one mention
STRETCH = 200  # words: a page is judged a stretch at a time
LONG_TREATMENT = 10  # stretches on the topic, which make a chapter of a book with no headings
# These say how a topic is to be taught, and not what it is.
_FRAMING = FILLER | {
    *("about", "advanced", "basic", "basics", "beginner", "beginners", "fundamentals", "intro"),
    *("introduction", "learn", "tutorial", "understanding", "using", "vs"),
    *("de", "del", "el", "la", "las", "los", "y", "le", "les", "des", "et", "der", "die", "und"),
}


def _stems(text: str) -> list[str]:
    # A stemmer can't be shared between threads, and is cheap to make.
    return list(Stemmer.Stemmer("english").stemWords(words(text)))


@dataclass(frozen=True)
class TopicWords:
    """The stems that a page on the topic must have. With none, any page of the work will do."""

    stems: frozenset[str]

    @classmethod
    def of(cls, topic: str) -> "TopicWords":
        meant = [word for word in words(topic) if word not in _FRAMING]
        return cls(frozenset(_stems(" ".join(meant) or topic)))

    def within(self, names: Iterable[str]) -> "TopicWords":
        """What is left to look for in a work of these names: "ownership", in Rust's book."""
        return TopicWords(self.stems - set(_stems(" ".join(names))))

    def within_site(self, name: str) -> "TopicWords":
        """Likewise for a name that may hold a word inside another, as PostgreSQL holds SQL."""
        ends = {word[:size] for word in _stems(name) for size in (3, len(word))}
        ends |= {word[-3:] for word in words(name)}
        left = self.stems - ends
        return TopicWords(left) if left else self

    def share_in(self, text: str) -> float:
        """How much of the topic a title names, from 0 to 1."""
        if not self.stems:
            return 0
        return len(self.stems & set(_stems(text))) / len(self.stems)

    def named_by(self, text: str) -> bool:
        return self.share_in(text) == 1

    def mentions(self, stems: Sequence[str]) -> list[int]:
        """The position of each mention in a text."""
        positions: list[int] = []
        last_seen: dict[str, int] = {}
        for position, stem in enumerate(stems):
            if stem not in self.stems:
                continue
            last_seen[stem] = position
            if len(last_seen) == len(self.stems) and position - min(last_seen.values()) <= NEAR:
                positions.append(position)
                last_seen.clear()
        return positions

    def rough_count(self, body: bytes) -> int:
        """How often the rarest word may occur in a file, for ruling files out without parsing."""
        lowered = body.lower()
        # The stemmer turns a final "y" into "i".
        return min(
            (lowered.count(stem.removesuffix("i").encode()) for stem in self.stems), default=0
        )


@dataclass(frozen=True)
class RatedPage:
    skim: Skim
    score: float  # 0 for a page that is not about the topic, and about 2 at best
    words: int  # how much of it is on the topic


def rated(topic: TopicWords, skim: Skim, chapters: Sequence[str] = ()) -> RatedPage:
    """`chapters` are those that a table of contents lists the page under."""
    stems = _stems(skim.text)
    if skim.is_listing or not stems:
        return RatedPage(skim, 0, 0)
    if not topic.stems:
        return RatedPage(skim, 1, len(stems))
    mentions = topic.mentions(stems)
    stretches = _stretches_on_topic(mentions, least=2 if len(topic.stems) == 1 else 1)
    share = min(stretches * STRETCH / len(stems), 1)
    in_its_chapter = any(map(topic.named_by, chapters)) and not topic.stems.isdisjoint(stems)
    if topic.named_by(skim.title) and mentions:
        return RatedPage(skim, 1 + share, len(stems))
    if in_its_chapter:
        return RatedPage(skim, 0.9 + share, len(stems))
    has_section = stretches >= 2 and any(map(topic.named_by, skim.headings))
    runs_through = share >= 0.5 and len(mentions) >= 5
    if has_section or runs_through or stretches >= LONG_TREATMENT:
        bonus = 0.3 if has_section else 0
        return RatedPage(skim, share + bonus, min(stretches * STRETCH, len(stems)))
    return RatedPage(skim, 0, 0)


def _stretches_on_topic(mentions: Sequence[int], least: int) -> int:
    numbers = [position // STRETCH for position in mentions]
    return sum(count >= least for count in Counter(numbers).values())
