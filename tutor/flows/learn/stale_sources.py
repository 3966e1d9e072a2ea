"""Stale quotations are read again before any question is asked, so that no old fact is drilled."""

from dataclasses import replace

from tutor.agents.examiner.explain import Brief
from tutor.agents.planner import language_of
from tutor.core.course import standing
from tutor.core.course.units import Freshness, ReviewItem, Unit
from tutor.core.document import Document
from tutor.core.errors import ModelError
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.sources import Cited
from tutor.core.language.specifics import specifics
from tutor.core.language.text import one_line
from tutor.core.language.words import likeness, stems
from tutor.core.markup import inert
from tutor.core.passage import Passage
from tutor.flows.learn import web_facts
from tutor.flows.learn.course import Course
from tutor.sources import indexing
from tutor.sources.finding import Found

MOST_A_SITTING = 8
SUCCESSOR = 0.3  # how alike a page's new sentence is to the one that it replaced
Owner = Unit | ReviewItem


async def recheck(course: Course) -> None:
    desk = course.desk
    rows = _rows_to_read(course)
    if not rows:
        return
    result = await web_facts.gather(desk, course.topic, addresses=[row.url for row in rows])
    if not result.documents and not result.gone and not all(desk.trusts(row) for row in rows):
        web_facts.could_not_verify(desk, result)
    pages = {document.address: document for document in result.documents}
    for row in rows:
        if row.url in pages:
            await _compare(course, row, pages[row.url])
        elif row.url in result.gone:
            web_facts.strike_gone(course, row)


def _rows_to_read(course: Course) -> list[Cited]:
    """Those that are stale, and those whose quotations are about to be taught again."""
    log = course.log
    if log.profile.freshness is not Freshness.FAST_MOVING:
        return []
    coming = standing.next_unit(log)
    rows = [
        row
        for row in log.sources
        if row.quotes and (not course.desk.trusts(row) or (coming and row.is_for(coming)))
    ]
    return rows[:MOST_A_SITTING]


async def _compare(course: Course, row: Cited, page: Document) -> None:
    desk = course.desk
    passages = await web_facts.passages_of(Found((page,)))
    if not passages:
        return  # a page that can't be read today is no evidence of a change
    text = " ".join(passage.text for passage in passages)
    held = [quoted for quoted in row.passages if one_line(quoted.text) in text]
    if len(held) == len(row.quotes):
        if not desk.trusts(row):
            web_facts.cite(course, held, row.covers)
        return

    others = [replace(p, link=row.url) for p in passages if p.text not in row.quotes]
    changes = {old: _successor(old, others) for old in row.quotes if one_line(old) not in text}
    rewrites: dict[Owner, Exercise | None] = {}
    for old, new in changes.items():
        for owner in _resting_on(course.log, row, old, new):
            rewrites[owner] = await _rewritten(course, owner, new)

    def supersede(log: Log) -> Log:
        if row not in log.sources:
            return log
        current = held + [new for new in changes.values() if new]
        log = log.without_source(row).citing(current, row.covers, desk.today)
        for owner, question in rewrites.items():
            log = _with_question(log, owner, question)
        return log

    course.save(supersede)
    for old, new in changes.items():
        now = f"It now says {new.quoted}" if new else "It no longer says so."
        desk.say(f"A source has changed since {row.verified}. It said “{inert(old)}” {now}")
    if any(isinstance(owner, ReviewItem) for owner in rewrites):
        desk.say("Reviews that rested on that are rewritten, or struck where no fact replaces it.")


def _successor(old: str, passages: list[Passage]) -> Passage | None:
    nearest = indexing.in_memory(passages).search(old, 5)
    alike = [passage for passage in nearest if likeness(passage.text, old) >= SUCCESSOR]
    return max(alike, key=lambda passage: likeness(passage.text, old), default=None)


def _resting_on(log: Log, row: Cited, old: str, new: Passage | None) -> list[Owner]:
    """Those whose question or key holds what the source has stopped saying."""
    now = new.text if new else ""
    lost_figures = specifics(old) - specifics(now)
    lost_words = stems(old) - stems(now) - stems(log.title)
    item_units = standing.item_units(log)

    def rests(owner: Owner) -> bool:
        if owner.question is None:
            return False
        text = " ".join([owner.question.text, *owner.question.rubric])
        alike = any(likeness(criterion, old) >= SUCCESSOR for criterion in owner.question.rubric)
        if not lost_figures:
            return alike and bool(lost_words & stems(text))
        unit = owner if isinstance(owner, Unit) else item_units.get(owner)
        is_covered = unit is not None and row.is_for(unit)
        return bool(lost_figures & specifics(text)) and (alike or is_covered)

    owners: list[Owner] = [*log.units, *log.items]
    return [owner for owner in owners if rests(owner)]


async def _rewritten(course: Course, owner: Owner, new: Passage | None) -> Exercise | None:
    if new is None:
        return None
    idea = owner.title if isinstance(owner, Unit) else owner.unit or course.title
    brief = Brief(course.title, idea, language_of(course.log.profile), material=new.text)
    try:
        return await course.desk.wait(
            "Rewriting a question whose source has changed",
            lambda: course.desk.team.examiner.question(brief),
        )
    except ModelError:
        return None


def _with_question(log: Log, owner: Owner, question: Exercise | None) -> Log:
    if isinstance(owner, Unit):
        return log.with_question(owner, question) if owner in log.units else log
    return log.with_new_question(owner, question) if owner in log.items else log
