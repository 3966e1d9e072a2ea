"""Keys that rest on no passage are held against the sources before they are drilled again.

Such a key was written from memory, or by an earlier release; or it or its passage has changed.

- If the sources bear it out, it gets its passage.
- If not, and the tutor wrote it, it is struck and replaced, with its review item.
- The learner's own stays. They are told if a source denies it.

An earlier release didn't record who wrote a key. Where its files don't settle that, and a source
denies the key, the learner is asked.
"""

from dataclasses import replace
from enum import Enum, auto

from tutor.agents.verifier import Bearing
from tutor.core.course import standing
from tutor.core.course.units import Mark, Origin, ReviewItem, Unit
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.language.signposts import leans_back
from tutor.core.markup import literal
from tutor.core.passage import Passage
from tutor.flows.learn import authorship, exercises
from tutor.flows.learn.course import Course
from tutor.sources.index import Index

SPOTS_READ = 3


class Author(Enum):
    TUTOR = auto()
    LEARNER = auto()
    UNKNOWN = auto()


async def check_what_may_be_asked(course: Course) -> None:
    """The review items, and the units that have been taught."""
    if course.index is None:
        return
    log = course.log
    owners: list[Unit | ReviewItem] = [*standing.covered(log), *log.items]
    keys = {owner.question: None for owner in owners if owner.question}
    for key in keys:
        await check(course, key)


async def check(course: Course, key: Exercise) -> None:
    index = course.index
    if index is None or key.is_computed:
        return
    is_edited = authorship.has_left_its_passage(course, key)
    if _still_rests(index, key) and not is_edited:
        return
    if authorship.is_settled(course, key):
        return
    try:
        bearings = await course.desk.wait(
            "Checking an answer key against the sources", lambda: _bearings(course, index, key)
        )
    except ModelError:
        return  # it is tried again next time, and whatever needs the model next will say why

    grounds = [bearing.supports for bearing in bearings if bearing.supports]
    if len(grounds) == len(key.rubric):
        grounded = replace(key, passages=tuple(dict.fromkeys(grounds)), unchecked=False)
        authorship.note_as_grounded(course, grounded)
        course.save(lambda log: log.with_grounds(grounded))
        return
    denials = [bearing.against for bearing in bearings if bearing.against]
    # A sentence such as "This program compiles" is about one case, which the learner isn't shown.
    denial = next((passage for passage in denials if not leans_back(passage.text)), None)
    author = Author.LEARNER if is_edited else _author(course, key)
    if await _should_replace(course, key, author, denial) and await _replace(course, key, denial):
        return
    if author is Author.TUTOR or is_edited:
        course.save(lambda log: log.with_grounds(replace(key, passages=(), unchecked=True)))
    authorship.note_as_settled(course, key)


def _still_rests(index: Index, key: Exercise) -> bool:
    return bool(key.passages) and all(index.find(passage.text) for passage in key.passages)


async def _bearings(course: Course, index: Index, key: Exercise) -> list[Bearing]:
    verifier = course.desk.team.verifier
    return [await verifier.bearing(c, index.spots(c, SPOTS_READ)) for c in key.rubric]


def _author(course: Course, key: Exercise) -> Author:
    if as_written := course.topic.scratch(authorship.WRITTEN).get(key.text):
        return Author.TUTOR if as_written == list(key.rubric) else Author.LEARNER
    drafts = exercises.drafts(course)
    turns = [record.turn for record in course.topic.records()]
    asked = [t for t in turns if t.question and t.question.text == key.text]
    earlier = [turn.question.rubric for turn in asked if turn.question]
    if key.text in drafts:
        earlier.append(drafts[key.text].question.rubric)

    if any(rubric != key.rubric for rubric in earlier):
        return Author.LEARNER  # it has been edited since the tutor had it
    if key.text in drafts or any(turn.source is Origin.FRESH for turn in asked):
        return Author.TUTOR
    if key.unchecked or key.passages:
        return Author.UNKNOWN
    # The last release wrote two or three criteria, and nearly always a part for each.
    if len(key.rubric) < 2:
        return Author.LEARNER
    of_units = {unit.question.text for unit in course.log.units if unit.question}
    if len(key.parts) < 2 or key.text not in of_units:
        return Author.UNKNOWN
    # A draft that no unit has any more was rewritten by hand, perhaps into this very key.
    return Author.TUTOR if asked and drafts.keys() <= of_units else Author.UNKNOWN


async def _should_replace(
    course: Course, key: Exercise, author: Author, denial: Passage | None
) -> bool:
    if denial is None and course.desk.team.capable:
        return False  # its questions apply a rule to a new case, which no source states
    if author is Author.TUTOR or denial is None:
        return author is Author.TUTOR
    clash = (
        f"The key “{literal(key.model_answer)}” seems to be wrong. The source says {denial.quoted}"
    )
    if author is Author.LEARNER:
        course.desk.say(f"{clash}\n\nThe key is your own, so it stays as it is.")
        return False
    course.desk.say(clash)
    return await course.desk.offer(
        "Replace that key?", no="No, it is my own", yes="Yes, replace it"
    )


async def _replace(course: Course, key: Exercise, denial: Passage | None) -> bool:
    """False if it stays: no source denies it, and none has anything to ask in its place."""
    desk, log = course.desk, course.log
    owner = _owners(log, key)[0] if _owners(log, key) else None
    if owner is None:
        return False  # the learner has changed it meanwhile
    brief = exercises.brief_for(course, owner)
    if denial and course.index:
        brief = replace(brief, spots=(course.index.spot(denial), *brief.spots))
    new = None
    if brief.spots:
        try:
            new = await desk.wait(
                "Writing a question in its place", lambda: desk.team.examiner.question(brief)
            )
        except ModelDownError:
            raise
        except ModelError:
            pass
    if new is None and denial is None:
        return False

    if new:
        authorship.note_as_written(course, new)
    course.save(lambda log: _superseded(log, key, new))
    is_unseen = isinstance(owner, Unit) and owner.mark is Mark.NEW
    if not is_unseen:  # to name a key that was never shown would only teach it
        why = f"The source says {denial.quoted}" if denial else "No source bears it out."
        desk.say(
            f"**Correction.** You were given this key: “{literal(key.model_answer)}” {why}\n\n"
            "It is struck from your log, and any review of it asks a new question."
        )
    return True


def _owners(log: Log, key: Exercise) -> list[Unit | ReviewItem]:
    owners: list[Unit | ReviewItem] = [*log.units, *log.items]
    return [owner for owner in owners if owner.question == key]


def _superseded(log: Log, old: Exercise, new: Exercise | None) -> Log:
    for item in (item for item in log.items if item.question == old):
        log = log.with_new_question(item, new)
    for unit in (unit for unit in log.units if unit.question == old):
        log = log.with_question(unit, new)
    return log
