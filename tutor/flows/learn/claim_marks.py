"""Checking a model's sentences against the pages in hand: each is cited, corrected or labelled."""

from contextlib import suppress

from tutor.agents.verifier import Finding
from tutor.core.course.units import Unit
from tutor.core.errors import ModelError
from tutor.core.formats.log.log import Log
from tutor.core.language import caveats
from tutor.core.web_passage import WebPassage
from tutor.flows.learn import exercises, web_facts
from tutor.flows.learn.course import Course

MOST_CLAIMS = 6  # in one piece of text; the rest keep their label


class ClaimMarker:
    """Citations are written here, from fetched passages, and never by a model."""

    def __init__(self, course: Course, covers: str) -> None:
        self._course, self._covers = course, covers

    async def __call__(self, text: str) -> dict[str, str]:
        """What to put after each of the text's claims that a passage bears on."""
        marks = {}
        used: list[WebPassage] = []
        for claim in caveats.claims(text)[:MOST_CLAIMS]:
            finding = await _check(self._course, claim)
            if finding.supports:
                rival = (
                    f" *Another source disagrees:* {finding.against.quoted}"
                    if finding.against
                    else ""
                )
                marks[claim] = f"({finding.supports.citation}){rival}"
            elif finding.against:
                marks[claim] = f"**Don't rely on that: the source says** {finding.against.quoted}"
            used += filter(None, [finding.supports or finding.against])
        web_facts.cite(self._course, used, self._covers)
        return marks


def verifier(course: Course, covers: str) -> ClaimMarker | None:
    return ClaimMarker(course, covers) if course.passages else None


async def _check(course: Course, claim: str) -> Finding:
    with suppress(ModelError):
        return await course.desk.team.checker.check(claim, course.passages)
    return Finding()


async def strike_if_contradicted(course: Course, unit: Unit) -> None:
    """A rubric that the sources deny would drill an old fact. Struck, it is written anew."""
    question = unit.question
    if question is None or exercises.unvetted(course, question):
        return  # a draft from memory gives way to the sources in any case

    async def check() -> list[Finding]:
        return [await _check(course, criterion) for criterion in question.rubric]

    def strike(log: Log) -> Log:
        item = log.item("", question)
        log = log.struck(item) if item else log
        return log.with_question(unit, None) if unit in log.units else log

    findings = await course.desk.wait("Checking the rubric against the sources", check)
    if any(finding.against and not finding.supports for finding in findings):
        course.save(strike)
        course.desk.say("The sources contradict this unit's rubric, so it is struck and rewritten.")
