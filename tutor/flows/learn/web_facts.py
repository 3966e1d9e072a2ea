"""Finding what the web says now about a fast-moving topic or unit, and keeping it in the log."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tutor.agents.verifier import Finding
from tutor.core.course.units import Unit
from tutor.core.errors import ModelError
from tutor.core.events import Progress
from tutor.core.formats.log.sources import covering
from tutor.core.language import queries
from tutor.core.language.caveats import LABEL
from tutor.core.web_passage import WebPassage, ranked
from tutor.flows.learn.course import Course
from tutor.flows.session.desk import Desk
from tutor.sources.web.gather import LATE, Haul

RELEASES = "current version and recent changes"
_ABOUT_RELEASES = "the current or latest version released; breaking changes; removed or renamed"
MOST_OWN_PAGES, MOST_KEPT = 5, 5


@dataclass(frozen=True)
class Reading:
    facts: list[Finding] = field(default_factory=list)  # to teach from
    passages: list[WebPassage] = field(default_factory=list)  # to check claims against

    @property
    def cited(self) -> list[WebPassage]:
        return [fact.supports for fact in self.facts if fact.supports]

    @property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.cited]

    def listing(self) -> str:
        lines = [
            f"- {fact.supports.quoted}"
            + (f" Sources disagree: {fact.against.quoted}" if fact.against else "")
            for fact in self.facts
            if fact.supports
        ]
        return "\n".join(["**From the web:**", "", *lines])


async def gather(desk: Desk, query: str = "", addresses: Sequence[str] = ()) -> Haul:
    """A web that timed out is left alone until the next run, so that it is waited for once."""
    if desk.web is None or desk.offline:
        return Haul(failure=LATE if desk.offline else "the web is switched off")
    desk.learner.tell(Progress("Checking the web"))
    haul = await desk.web.gather(query, addresses)
    desk.offline = haul.late and not haul.pages
    return haul


def could_not_verify(desk: Desk, why: str) -> None:
    if not desk.unverified:
        desk.unverified = True
        desk.say(
            f"I couldn't verify today's facts on the web: {why or 'nothing was found'}. "
            f"What may have changed is marked “{LABEL}”, and I'll try again next time."
        )


async def read(desk: Desk, topic: str, subject: str, haul: Haul) -> Reading:
    passages = [p for page in ranked(haul.pages.values(), topic) for p in page.passages]
    facts = []
    if passages:
        with suppress(ModelError):  # whatever needs the model next will say so
            facts = await desk.wait("Reading", lambda: desk.team.checker.facts(subject, passages))
    return Reading(facts, passages)


async def releases(desk: Desk, topic: str) -> Reading:
    """One search before planning: which version is current, and what broke lately?"""
    haul = await gather(desk, queries.releases(topic))
    reading = await read(desk, topic, f"{topic}: {_ABOUT_RELEASES}", haul)
    if reading.facts:
        desk.say(reading.listing())
    else:
        could_not_verify(desk, haul.failure)
    return reading


async def for_unit(course: Course, unit: Unit) -> Reading:
    """At most one search, and none where a fresh source covers the unit."""
    desk, log = course.desk, course.log
    fresh = [row for row in log.sources if desk.trusts(row)]
    own = [row for row in log.sources if row.is_for(unit) or not row.covers][:MOST_OWN_PAGES]
    covered = [row for row in fresh if row.is_for(unit)]
    answers = [t.full_answer for t in [*log.turns, *(r.turn for r in course.topic.records())]]
    query = "" if covered else queries.for_unit(course.title, unit.title, log.profile, answers)
    haul = await gather(desk, query, [row.url for row in own])
    if kept := [passage for row in covered for passage in row.passages]:
        passages = [p for page in haul.pages.values() for p in page.passages]
        reading = Reading([Finding(passage) for passage in kept[:MOST_KEPT]], passages or kept)
    else:
        reading = await read(desk, course.title, f"{course.title}: {unit.title}", haul)
        cite(course, reading.cited, covering(unit))
    if not reading.facts:
        could_not_verify(desk, haul.failure)
    return reading


def with_release(course: Course, reading: Reading) -> Reading:
    """Any lesson should know which version is current."""
    desk = course.desk
    rows = (row for row in course.log.sources if row.covers == RELEASES)
    fresh = [p for row in rows if desk.trusts(row) for p in row.passages]
    new = [passage for passage in fresh[:1] if passage.text not in reading.texts]
    return Reading([*map(Finding, new), *reading.facts], [*reading.passages, *fresh])


def cite(course: Course, passages: Sequence[WebPassage], covers: str) -> None:
    course.save(lambda log: log.citing(passages, covers, course.desk.today))


def to_read(course: Course, unit: Unit) -> WebPassage | None:
    """The most primary of the unit's sources that were read in this sitting."""
    cited = {row.url for row in course.log.sources if row.is_for(unit)}
    return next((passage for passage in course.passages if passage.url in cited), None)
