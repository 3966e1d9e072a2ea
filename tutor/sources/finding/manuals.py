"""The catalogue: where well-known manuals and open textbooks are, on the web and on a machine."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from tutor.sources.finding.browsing import beside, browse
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import TopicWords
from tutor.sources.finding.work import COVERED_WORDS, PLENTY_OF_WORDS, RatedWork, foremost

MOST_MANUALS = 4  # whose contents are read for one topic


class Manual(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The fields are explained in `manuals.toml`."""

    title: str
    contents: tuple[str, ...]
    names: tuple[str, ...] = ()
    subjects: str = ""
    address: str = ""
    installed: tuple[str, ...] = ()

    def claim_on(self, topic: TopicWords) -> float:
        """How likely it is to hold the topic. One of its names counts for more than a subject."""
        return 2 * topic.share_in(" ".join(self.names)) + topic.share_in(self.subjects)

    async def read(self, inquiry: Inquiry, root: str) -> RatedWork:
        """Its pages on the topic, from the copy whose address or path starts with `root`."""
        contents = await inquiry.open_each([root + name for name in self.contents], self.title)
        links = [link for page in contents.values() for link in beside(page.address, page.links)]
        inside = [link for link in links if link.address.startswith(root)]
        work = await browse(inquiry, inquiry.topic.within(self.names), self.title, inside)
        # In a long manual, any word is thick on some page: "rust removal" would find one.
        is_chance = work.words < COVERED_WORDS and not any(page.announced for page in work.pages)
        return RatedWork(self.title, ()) if is_chance else work


@cache
def catalogue() -> tuple[Manual, ...]:
    text = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Manual, ...]])["manual"]


async def read_in_turn(inquiry: Inquiry, copies: Sequence[tuple[Manual, str]]) -> list[RatedWork]:
    """Read the manuals that may hold the topic, each from its root, until there is plenty."""
    works: list[RatedWork] = []
    claiming = [(manual, root) for manual, root in copies if manual.claim_on(inquiry.topic)]
    claiming.sort(key=lambda copy: -copy[0].claim_on(inquiry.topic))
    for manual, root in claiming[:MOST_MANUALS]:
        if sum(work.words for work in foremost(works)) >= PLENTY_OF_WORDS:
            break
        works.append(await manual.read(inquiry, root))
    return foremost(works)
