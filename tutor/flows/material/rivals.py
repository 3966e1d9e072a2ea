"""Pages that disagree. An index of pages has the best source first, and its word stands."""

from tutor.agents.verifier import Bearing, Verifier
from tutor.core.language.specifics import conflict
from tutor.core.passage import Passage
from tutor.sources.index import Index

CANDIDATES = 3
NEAREST = 10  # sentences among which a rival is looked for


def best_and_rival(index: Index, passage: Passage) -> Bearing:
    """Of a sentence and any that give other figures: the best source's, and one that differs."""
    differing = [other for other in index.search(passage.text, NEAREST) if conflict(other, passage)]
    best, *others = sorted([passage, *differing], key=lambda p: p.number)
    return Bearing(best, next((other for other in others if conflict(other, best)), None))


async def weigh(verifier: Verifier, index: Index, claim: str) -> Bearing:
    """A claim's bearing, where support from a lesser page counts for nothing against a better."""
    bearing = await verifier.bearing(claim, index.spots(claim, CANDIDATES))
    if bearing.supports is None:
        return bearing
    settled = best_and_rival(index, bearing.supports)
    if settled.supports != bearing.supports:
        return Bearing(against=settled.supports)
    return settled
