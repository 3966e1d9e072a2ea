"""Getting a vetted question for a unit, an item or a turn.

Every pass question is drafted when its syllabus is saved, so that no lesson can bend it. Vetting
takes a local model several times as long, so each is vetted when it is first needed.
"""

from dataclasses import replace

from tutor.agents.ahead import Job
from tutor.agents.examiner.explain import Brief, Candidate
from tutor.agents.teacher import lesson_parts
from tutor.core.course import picking, standing
from tutor.core.course.units import Origin, Profile, ReviewItem, Step, Turn, Unit
from tutor.core.exercise import Exercise
from tutor.core.formats.history import WITHDRAWN
from tutor.core.formats.log.log import Log
from tutor.core.language.question_faults import gives_away
from tutor.core.language.text import sentences, shorten
from tutor.core.markup import literal
from tutor.core.material.sections import Spot
from tutor.flows.learn.course import Course
from tutor.flows.session.desk import Desk

MATERIAL_CHARACTERS = 600
DRAFTS = "drafts"


def draft_job(desk: Desk, topic: str, profile: Profile, idea: str) -> Job[Candidate]:
    return Job(("draft", idea), lambda: desk.team.examiner.draft(Brief(topic, profile, idea)))


async def draft_pass_question(course: Course, unit: Unit, doing: str) -> None:
    if unit.question or course.log.own_question(unit):
        return
    job = draft_job(course.desk, course.title, course.log.profile, unit.title)
    question, wrong_answer = await course.desk.wait(doing, job)
    draft = {question.text: {"rubric": question.rubric, "wrong_answer": wrong_answer}}
    course.topic.keep_scratch(DRAFTS, course.topic.scratch(DRAFTS) | draft)
    course.save(lambda log: _given(log, log.unit(unit.title), question))


def unvetted(course: Course, question: Exercise | None) -> Candidate | None:
    """The tutor's own draft. Once the learner has edited it, it is theirs and stands."""
    draft = course.topic.scratch(DRAFTS).get(question.text) if question else None
    if question and isinstance(draft, dict) and draft.get("rubric") == list(question.rubric):
        return Candidate(question, str(draft.get("wrong_answer", "")))
    return None


def owner_job(course: Course, owner: Unit | ReviewItem, material: str = "") -> Job[Exercise] | None:
    """The work that a unit's or an item's question still needs, if any."""
    log, title, examiner = course.log, course.title, course.desk.team.examiner
    if not (drafted := unvetted(course, owner.question)) and owner.question:
        return None
    if not drafted and (own := log.own_question(owner)):
        found = [line.text for line in course.index.search(own, 3)] if course.index else []
        return Job(("rubric", own), lambda: examiner.rubric_for(title, own, " ".join(found)))
    idea = owner.title if isinstance(owner, Unit) else owner.label
    records = (record for record in course.topic.records() if record.turn.unit == idea)
    withdrawn = [record.turn.asked for record in records if record.outcome == WITHDRAWN][-2:]
    avoid, spots = tuple(question.text for question in withdrawn), course.spots(idea, withdrawn)
    brief = Brief(title, log.profile, idea, material, avoid=avoid, spots=spots)
    return Job((brief, drafted), lambda: examiner.question(brief, None if material else drafted))


def turn_job(course: Course, turn: Turn) -> Job[Exercise] | None:
    """The work that this turn's question still needs, if any."""
    log = course.log
    if (owner := picking.owner(log, turn)) is None:
        return None
    if turn.source is not Origin.FRESH or not isinstance(owner, Unit):
        return None if turn.question and not owner.question else owner_job(course, owner)
    if turn.question:
        return None
    brief = _new_question(course, owner, turn)
    return Job(("question", turn.id), lambda: course.desk.team.examiner.question(brief))


def _new_question(course: Course, unit: Unit, turn: Turn) -> Brief:
    log = course.log
    siblings = [t for t in log.turns if t.source is Origin.FRESH and t.unit == turn.unit]
    earlier = [r.turn for r in course.topic.records() if r.turn.source is Origin.FRESH]
    earlier = [t for t in earlier if t.unit == turn.unit][-2:]
    asked = [q for q in (unit.question, *(t.question for t in [*earlier, *siblings])) if q]
    first = turn.step is Step.CHECK and siblings[:1] == [turn]
    # A lesson may hold unverified claims, so its sources go first.
    sourced = [quote for row in log.sources if row.is_for(unit) for quote in row.quotes]
    taught = sentences(" ".join(lesson_parts(course.topic.note(unit.title))[::2]))
    # A small model copies what it is told to avoid, so it is only shown what is still untested.
    untested = (s for s in [*sourced, *taught] if not any(gives_away(s, q) for q in asked))
    return Brief(
        course.title,
        log.profile,
        unit.title,
        material=shorten(" ".join(untested), MATERIAL_CHARACTERS),
        focus=standing.what_failed(log, unit, before=turn.sitting) if first else "",
        avoid=tuple(dict.fromkeys(question.text for question in asked)),
        spots=_taught_first(course.spots(unit.title, asked), course.topic.note(unit.title)),
    )


def _taught_first(spots: tuple[Spot, ...] | None, lesson: str) -> tuple[Spot, ...] | None:
    return spots and tuple(sorted(spots, key=lambda spot: literal(spot.line.text) not in lesson))


def _given(
    log: Log, owner: Unit | ReviewItem | None, question: Exercise, draft: Exercise | None = None
) -> Log:
    """A question that the learner typed in meanwhile wins."""
    if owner and owner.question in (None, draft) and owner.question != question:
        return log.with_question(owner, question)
    return log


def _vetted(course: Course, draft: Exercise | None) -> None:
    if draft and (drafts := course.topic.scratch(DRAFTS)).pop(draft.text, None):
        course.topic.keep_scratch(DRAFTS, drafts)


async def settle_pass_question(course: Course, unit: Unit, material: str = "") -> None:
    if job := owner_job(course, unit, material):
        question = await course.desk.wait("Vetting the unit's pass question", job)
        course.save(lambda log: _given(log, log.unit(unit.title), question, unit.question))
        _vetted(course, unit.question)


async def settle_item_question(course: Course, item: ReviewItem) -> None:
    if job := owner_job(course, item):
        question = await course.desk.wait("Writing and vetting a question", job)
        course.save(lambda log: _given(log, log.item(item.label), question, item.question))


async def write_turn_question(course: Course, turn: Turn) -> None:
    if not (job := turn_job(course, turn)):
        return
    owner = picking.owner(course.log, turn) if turn.source is not Origin.FRESH else None
    draft = owner.question if owner else None
    question = await course.desk.wait("Writing and vetting a question", job)

    def store(log: Log) -> Log:
        stored = log.turn(turn.id)
        if stored is None or stored.question not in (None, draft):
            return log
        if owner:
            log = _given(log, picking.owner(log, stored), question, draft)
        return log.with_turn(replace(stored, question=question))

    course.save(store)
    _vetted(course, draft)
