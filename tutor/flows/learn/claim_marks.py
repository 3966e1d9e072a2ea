"""Checking prose from memory against the pages in hand: a claim is cited, corrected or labelled."""

from contextlib import suppress

from tutor.agents.teacher import Verify
from tutor.agents.verifier import Bearing
from tutor.core.course.units import Unit
from tutor.core.errors import ModelError
from tutor.core.formats.log.log import Log
from tutor.core.language import caveats
from tutor.core.passage import Passage
from tutor.flows.learn import exercises, web_facts
from tutor.flows.learn.course import Course
from tutor.flows.material import rivals

MOST_CLAIMS = 6  # in one piece of text; the rest keep their label


def marker(course: Course, covers: str) -> Verify | None:
    """What to put after each claim of a text. None if no page was read today.

    Citations are written here, from fetched passages, and never by a model.
    """

    async def marks(text: str) -> dict[str, str]:
        found = {}
        used: list[Passage] = []
        for claim in caveats.claims(text)[:MOST_CLAIMS]:
            supports, against = await _check(course, claim)
            if supports:
                rival = f" *Another source disagrees:* {against.quoted}" if against else ""
                found[claim] = f"({supports.citation}){rival}"
                used.append(supports)
            elif against:
                found[claim] = f"**Don't rely on that: the source says** {against.quoted}"
                used.append(against)
        web_facts.cite(course, used, covers)
        return found

    return marks if course.pages else None


async def _check(course: Course, claim: str) -> Bearing:
    """A model's failure leaves the claim unsettled."""
    if course.pages:
        with suppress(ModelError):
            return await rivals.weigh(course.desk.team.verifier, course.pages, claim)
    return Bearing()


async def strike_if_contradicted(course: Course, unit: Unit) -> None:
    """A rubric that the pages deny would drill an old fact. Struck, it is written anew."""
    question = unit.question
    if question is None or exercises.unvetted(course, question):
        return  # a draft from memory gives way to the pages in any case

    async def check() -> list[Bearing]:
        return [await _check(course, criterion) for criterion in question.rubric]

    def strike(log: Log) -> Log:
        if item := log.item("", question):
            log = log.struck(item)
        return log.with_question(unit, None) if unit in log.units else log

    bearings = await course.desk.wait("Checking the rubric against the sources", check)
    if any(bearing.against and not bearing.supports for bearing in bearings):
        course.save(strike)
        course.desk.say("The sources contradict this unit's rubric, so it is struck and rewritten.")
