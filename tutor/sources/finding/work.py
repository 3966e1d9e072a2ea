"""A work: one book or site, cut down to its pages on a topic."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from tutor.core.language.words import FILLER, words
from tutor.sources.finding.relevance import IN_ITS_CHAPTER, RatedPage

MOST_PAGES = 12
COVERED_WORDS = 1200  # on the topic: with so many, no further place is asked
A_COURSE_OF_WORDS = 4000  # in pages of its own, beside which it needs no parts of others
PLENTY_OF_WORDS = 6000  # with so many, no further work of the same place is taken
LEAST_SHARE_OF_BEST = 0.4  # beside a chapter on the topic, a page with one section on it is noise
VOCABULARY = 60  # of its commonest words, by which a work's subject is told


@dataclass(frozen=True)
class RatedWork:
    title: str
    pages: tuple[RatedPage, ...]  # in its own reading order

    @classmethod
    def of(cls, title: str, pages: Sequence[RatedPage], most: int = MOST_PAGES) -> "RatedWork":
        """The best of these pages, left in their order. It may have none."""
        least = LEAST_SHARE_OF_BEST * max((page.score for page in pages), default=0)
        if sum(page.words for page in pages if page.in_its_chapter) >= PLENTY_OF_WORDS:
            least = IN_ITS_CHAPTER
        whole = [page for page in pages if page.announced and not page.only_in_part]
        if sum(page.words for page in whole) >= A_COURSE_OF_WORDS:
            # A section out of a page on something else takes that page's subject as known.
            pages = [page for page in pages if not page.only_in_part]
        distinct = {page.skim.address: page for page in pages if page.score and page.score >= least}
        return cls(title, tuple(distinct.values())).cut_to(most)

    def cut_to(self, most: int) -> "RatedWork":
        best = sorted(self.pages, key=lambda page: -page.score)[:most]
        kept = {page.skim.address for page in best}
        return RatedWork(
            self.title, tuple(page for page in self.pages if page.skim.address in kept)
        )

    @property
    def best_score(self) -> float:
        return max((page.score for page in self.pages), default=0)

    @property
    def words(self) -> int:
        return sum(page.words for page in self.pages)

    @property
    def weight(self) -> float:
        """For ranking works: much text, squarely on the topic. No one page counts for too much."""
        return sum(page.score * min(page.words, 3000) for page in self.pages)

    def likeness(self, other: "RatedWork") -> float:
        """How alike their vocabularies are, from 0 to 1."""
        own, others = self._vocabulary(), other._vocabulary()
        return len(own & others) / VOCABULARY

    def _vocabulary(self) -> set[str]:
        counts = Counter(word for page in self.pages for word in words(page.skim.text))
        telling = (word for word, _ in counts.most_common() if len(word) > 4 and word not in FILLER)
        return set(islice(telling, VOCABULARY))


def foremost(works: Sequence[RatedWork]) -> list[RatedWork]:
    """The works in their order, but for those that only touch on what another one treats."""
    best = max((work.best_score for work in works), default=0)
    return [work for work in works if work.pages and work.best_score >= best / 2]
