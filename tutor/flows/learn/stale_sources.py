"""Stale sources are read again before any question is asked, so that no old fact is drilled."""

from dataclasses import replace

from tutor.agents.examiner.explain import Brief
from tutor.core.course import standing
from tutor.core.course.units import Freshness, ReviewItem, Unit
from tutor.core.errors import ModelError
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.sources import Cited
from tutor.core.language.text import likeness, shorten, stems
from tutor.core.markup import inert
from tutor.core.web_passage import Page, WebPassage, nearest, specifics
from tutor.flows.learn import web_facts
from tutor.flows.learn.course import Course

MOST_A_SITTING = 8
SUCCESSOR = 0.3  # how alike a page's new sentence is to the one that it replaced


async def recheck(course: Course) -> None:
    desk, log = course.desk, course.log
    if log.profile.freshness is not Freshness.FAST_MOVING:
        return
    coming = standing.next_unit(log)  # its quotations are about to be taught again
    quoting = (row for row in log.sources if row.quotes)
    rows = [r for r in quoting if not desk.trusts(r) or (coming and r.is_for(coming))]
    if not (rows := rows[:MOST_A_SITTING]):
        return
    haul = await web_facts.gather(desk, addresses=[row.url for row in rows])
    if not haul.pages and not haul.gone and not all(map(desk.trusts, rows)):
        web_facts.could_not_verify(desk, haul.failure)
    for row in rows:
        if page := haul.pages.get(row.url):
            await _compare(course, row, page)
        elif row.url in haul.gone:
            course.save(lambda log: log.without_source(row))  # noqa: B023
            desk.say(f"A source has gone from the web, and is struck: {inert(row.title)}.")


async def _compare(course: Course, row: Cited, page: Page) -> None:
    desk = course.desk
    held = [passage for passage in row.passages if page.holds(passage.text)]
    if len(held) == len(row.quotes):
        if not desk.trusts(row):
            web_facts.cite(course, held, row.covers)
        return
    current = [replace(p, url=row.url) for p in page.passages if p.text not in row.quotes]
    changes = {old: _successor(old, current) for old in row.quotes if not page.holds(old)}
    rewrites: dict[Unit | ReviewItem, Exercise | None] = {}
    for old, new in changes.items():
        for owner in _resting_on(course.log, row, old, new):
            rewrites[owner] = await _rewritten(course, owner, new)

    def supersede(log: Log) -> Log:
        if row not in log.sources:
            return log
        passages = [*held, *filter(None, changes.values())]
        log = log.without_source(row).citing(passages, row.covers, desk.today)
        for owner, question in rewrites.items():
            log = _with_question(log, owner, question)
        return log

    course.save(supersede)
    for old, new in changes.items():
        now = f"It now says {new.quoted}" if new else "It no longer says so."
        desk.say(f"A source has changed since {row.verified}. It said “{inert(old)}” {now}")
    if any(isinstance(owner, ReviewItem) for owner in rewrites):
        desk.say("Reviews that rested on that are rewritten, or struck where no fact replaces it.")


def _successor(old: str, passages: list[WebPassage]) -> WebPassage | None:
    best = max(nearest(passages, old, 5), key=lambda p: likeness(p.text, old), default=None)
    return best if best and likeness(best.text, old) >= SUCCESSOR else None


def _resting_on(log: Log, row: Cited, old: str, new: WebPassage | None) -> list[Unit | ReviewItem]:
    """Those whose question or key holds what the source has stopped saying."""
    now = new.text if new else ""
    figures, lost = specifics(old) - specifics(now), stems(old) - stems(now) - stems(log.title)
    units = standing.item_units(log)

    def rests(owner: Unit | ReviewItem) -> bool:
        unit = owner if isinstance(owner, Unit) else units.get(owner)
        if not owner.question:
            return False
        text = " ".join([owner.question.text, *owner.question.rubric])
        alike = any(likeness(criterion, old) >= SUCCESSOR for criterion in owner.question.rubric)
        if figures:
            return bool(figures & specifics(text)) and (alike or bool(unit and row.is_for(unit)))
        return alike and bool(lost & stems(text))

    owners: list[Unit | ReviewItem] = [*log.units, *log.items]
    return list(filter(rests, owners))


async def _rewritten(
    course: Course, owner: Unit | ReviewItem, new: WebPassage | None
) -> Exercise | None:
    if new is None:
        return None
    idea = owner.title if isinstance(owner, Unit) else owner.unit or course.title
    examiner = course.desk.team.examiner
    try:
        return await course.desk.wait(
            "Rewriting a question whose source has changed",
            lambda: examiner.question(Brief(course.title, course.log.profile, idea, new.text)),
        )
    except ModelError:
        return None


def _with_question(log: Log, owner: Unit | ReviewItem, question: Exercise | None) -> Log:
    if isinstance(owner, Unit):
        return log.with_question(owner, question) if owner in log.units else log
    if owner not in log.items:
        return log
    log = log.struck(owner)
    if question is None:
        return log
    label = owner.label if owner.label == owner.unit else shorten(question.text, 80)
    return log.with_item(None, replace(owner, label=label, question=question))
