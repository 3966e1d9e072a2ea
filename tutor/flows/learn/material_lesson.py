"""A course that is drawn from the learner's material: its units, and a lesson on one."""

import re
from contextlib import suppress

from tutor.agents.teacher import HEADINGS
from tutor.core.course.syllabus_edits import MAX_UNITS
from tutor.core.course.units import Unit
from tutor.core.errors import ModelError, TutorError
from tutor.core.language.askable import Angle, angle, length
from tutor.core.markup import fence_for, literal
from tutor.core.material import outline
from tutor.core.material.sections import is_stretch
from tutor.core.passage import Passage
from tutor.flows.learn.course import Course
from tutor.flows.material import lookup
from tutor.flows.session.desk import Desk
from tutor.sources.index import Index

WORDS_A_MINUTE = 14  # of a sitting, that its lesson quotes
SUMMARISED = 7  # lines


async def titles(desk: Desk, index: Index, known: list[str]) -> list[str]:
    """The material's headings in its order, from after the units that are `known`."""
    covered = {s for title in known for s in outline.sections_of(title, known, index.sections)}
    found = []
    for title, part in outline.units([s for s in index.sections if s not in covered])[:MAX_UNITS]:
        if is_stretch(title.rpartition(": ")[2]):
            lines = sorted(lookup.key_lines(index, part.sections, 4), key=lambda n: n.number)
            named = await desk.wait("Naming the units", lambda: desk.team.librarian.title(lines))  # noqa: B023
            title = f"{named} ({title})"
        found.append(title)
    if not found:
        raise TutorError(
            "The course covers all of its material already."
            if known
            else "The material has too little prose to draw a course from."
        )
    return found


async def lesson(course: Course, index: Index, unit: Unit) -> str:
    """The idea retold and checked sentence by sentence; then the material's own words."""
    desk, profile, within = course.desk, course.log.profile, course.sections(unit.title)
    grounds = lookup.grounds(index, within, unit.question) if unit.question else []
    key = list(dict.fromkeys([*grounds, *lookup.key_lines(index, within, 30)]))
    if not key:
        raise TutorError(
            f"The material says nothing that I can find on “{unit.title}”. "
            f"Reword or strike that unit in {course.topic.path}."
        )
    retold: list[tuple[str, Passage]] = []
    main = sorted(key[:SUMMARISED], key=lambda line: line.number)
    with suppress(ModelError):  # the material's own words make a lesson without it
        retold = await desk.wait(
            "Preparing the lesson", lambda: desk.team.librarian.summary(unit.title, main)
        )
    shown = _paragraphs(index, key, len(grounds), profile.minutes * WORDS_A_MINUTE)
    warnings = [line for line in key if angle(line.text) in (Angle.CONTRAST, Angle.CONDITION)]
    warnings.sort(key=lambda n: not re.search(r"\b(not|never|only|must|no)\b|n['’]t|不", n.text))
    parts = [
        _cited(retold or [(literal(line.text), line) for line in main[:3]]),
        "\n\n".join(map(_quotation, shown)),
        "\n".join(f"- {line.quoted}" for line in (warnings or key)[:2]),
    ]
    headings = (
        HEADINGS.get(profile.language, HEADINGS["English"])[0],
        "In the material's words",
        "Easy to get wrong",
    )
    return "\n\n".join(f"### {h}\n\n{part}" for h, part in zip(headings, parts, strict=True))


def _cited(sentences: list[tuple[str, Passage]]) -> str:
    """A run of sentences from one place is cited once, at its end."""
    following = [*(line.citation for _, line in sentences[1:]), ""]
    return " ".join(
        text + (f" ({line.citation})" if line.citation != after else "")
        for (text, line), after in zip(sentences, following, strict=True)
    )


def _paragraphs(index: Index, key: list[Passage], needed: int, words: int) -> list[list[Passage]]:
    """Those of the key lines, in the source's order, each with any code that follows it."""
    chosen: dict[int, list[Passage]] = {}
    for n, line in enumerate(key):
        near = [x for x in index.between(line.number - 3, line.number + 4) if x.trail == line.trail]
        start = end = near.index(line)
        while start and not near[start].opens:
            start -= 1
        while (
            near[end + 1 :]
            and not near[end].code
            and (near[end + 1].code or not near[end + 1].opens)
        ):
            end += 1
        taken = {other.number for lines in chosen.values() for other in lines}
        own = [other for other in near[start : end + 1] if other.number not in taken]
        own = own[:-1] if own[1:] and own[-1].text.endswith(":") else own  # it leads to nothing
        cost = sum(length(other.text) for other in own)
        if line in own and (n < needed or cost <= words):
            chosen[own[0].number], words = own, words - cost
    return [chosen[number] for number in sorted(chosen)]


def _quotation(lines: list[Passage]) -> str:
    prose = " ".join(literal(line.text) for line in lines if not line.code)
    code = [f"{fence_for(n.text)}\n{n.text}\n{fence_for(n.text)}" for n in lines if n.code]
    return "\n\n".join([f"> {prose} ({lines[0].citation})", *code])
