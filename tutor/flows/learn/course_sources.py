"""Opening what a course is taught from: the learner's material, or the pages that were found.

The log's `## Sources` section is the list of those pages, so striking a row there drops a page and
adding a row adds one. A course that has none looks for them at the start of each sitting.
"""

from collections.abc import Sequence
from datetime import date, timedelta

from tutor.agents.planner import language_of
from tutor.core.course.units import Freshness
from tutor.core.document import Document
from tutor.core.errors import GoneError
from tutor.core.formats.log.fields import read_date
from tutor.core.formats.log.sources import WHOLE_COURSE, Cited
from tutor.core.markup import literal
from tutor.flows.learn import web_facts
from tutor.flows.learn.course import Course
from tutor.flows.material import found, opening

LOOKED = "looked"  # the scratch file with the day of the last search that found nothing
REVIEW_LOOKS_EVERY = timedelta(7)


async def open_for_sitting(course: Course, name: str = "", link: str = "") -> None:
    """`name` and `link` are those of material that the learner has just given."""
    if name or course.log.profile.source:
        await _open_material(course, name, link)
    if course.index is None and not course.from_memory:
        await _open_pages(course)
        if course.index is None:
            await _look(course)


async def open_for_review(course: Course) -> None:
    """A review crosses many topics, and doesn't search for each of them every day."""
    looked = read_date(str(course.topic.scratch(LOOKED).get("day"))) or date.min
    if course.log.profile.source or course.desk.today - looked >= REVIEW_LOOKS_EVERY:
        await open_for_sitting(course)
    else:
        await _open_pages(course)


async def _open_material(course: Course, name: str, link: str) -> None:
    desk, logged = course.desk, course.log.profile.source
    if not name:
        source = opening.remembered(desk.workspace, logged, course.topic)
        course.index = (await opening.opened(desk, source, link, quietly=True)).index
        return
    source = await opening.meant(desk, name)
    offer = f"You have this course already. Draw it from {literal(source)} from now on?"
    if logged or await desk.confirm(offer, no="No, go on as before"):
        course.index = (await opening.opened(desk, source, link)).index
        course.save(lambda log: log.with_setting("Material", desk.workspace.portable(source)))


async def _open_pages(course: Course) -> None:
    rows = course.log.sources
    if not any(row.covers == WHOLE_COURSE for row in rows):
        return
    documents = []
    # A row that covers nothing in particular is one that the learner added.
    for row in (row for row in rows if row.covers in (WHOLE_COURSE, "")):
        documents += await _page(course, row)
    course.index = await found.index_of(course.topic, documents)


async def _page(course: Course, row: Cited) -> list[Document]:
    """The row's page, if it can be had. In a fast-moving topic, a stale one is read again."""
    desk = course.desk
    fast_moving = course.log.profile.freshness is Freshness.FAST_MOVING
    if desk.finder is None or not fast_moving or desk.trusts(row):
        return await found.restored(desk, course.topic, [row.address])
    try:
        document = await desk.finder.refetch(row.address, found.folder_of(course.topic))
    except GoneError:
        web_facts.strike_gone(course, row)
        return []
    if document is None:
        return []
    course.save(lambda log: log.taught_from([document]))
    return [document]


async def _look(course: Course) -> None:
    desk, log = course.desk, course.log
    result = await found.look(desk, course.topic, course.title, language_of(log.profile))
    documents = _not_dropped(course, result.documents)
    course.index = await found.index_of(course.topic, documents)
    if course.index is None:
        if desk.finder and desk.finder.goes_online:
            course.topic.keep_scratch(LOOKED, {"day": str(desk.today)})
        return
    course.save(lambda log: log.taught_from(documents))
    desk.say(
        f"From now on this course is taught from sources.\n\n{found.listing(documents)}\n\n"
        "To drop a page, strike its row under `## Sources` in your log."
    )


def _not_dropped(course: Course, documents: Sequence[Document]) -> list[Document]:
    dropped = course.log.struck_sources
    return [document for document in documents if document.url not in dropped]
