"""What the learner's material says: on a unit, a claim, a disputed answer or a question."""

from collections.abc import Sequence
from itertools import zip_longest

from tutor.agents.librarian import Bearing
from tutor.agents.team import Team
from tutor.core.course.units import Turn
from tutor.core.errors import ModelError
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission, Verdict
from tutor.core.language.pleas import own_words
from tutor.core.language.question_faults import gives_away
from tutor.core.language.text import stems
from tutor.core.material import outline
from tutor.core.material.sections import Section, Spot
from tutor.core.passage import Passage
from tutor.core.web_passage import WebPassage
from tutor.flows.session.desk import Desk
from tutor.sources.index import Index

SPOTS = 8
SAYS_NOTHING = "Your material doesn't answer that, as far as I can find, and I teach only from it."


def sections(index: Index, title: str, titles: Sequence[str]) -> list[Section]:
    """A unit's sections: by its heading or, if the learner has reworded that, by its words."""
    if named := outline.sections_of(title, [*titles, title], index.sections):
        return named
    wanted = stems(title)
    hits = [n for n in index.search(title, 6) if len(wanted & stems(n.text)) >= len(wanted) / 2]
    alike = [s for s in index.sections if wanted and wanted <= stems(s.title)]
    return alike or [s for s in index.sections if any(s.holds(n.number) for n in hits[:3])]


def key_lines(index: Index, within: Sequence[Section], most: int) -> list[Passage]:
    """The best of each section in turn, the weightiest section first."""
    weighty = sorted(within, key=lambda section: -section.weight)[:most]
    rounds = zip_longest(*(index.best(section, most) for section in weighty))
    return [line for lines in rounds for line in lines if line][:most]


def spots(
    index: Index, within: Sequence[Section], asked: Sequence[Exercise] = ()
) -> tuple[Spot, ...]:
    lines = key_lines(index, within, SPOTS + 2 * len(asked))
    fresh = (line for line in lines if not any(gives_away(line.text, q) for q in asked))
    return tuple(map(index.spot, fresh))[:SPOTS]


def grounds(index: Index, within: Sequence[Section], question: Exercise) -> list[Passage]:
    """The lines that a question's criteria were drawn from."""
    asked = question.parts or [""] * len(question.rubric)
    pairs = zip(question.rubric, asked, strict=True)
    found = (index.ground(criterion, within, part) for criterion, part in pairs)
    return list(dict.fromkeys(filter(None, found)))


async def bearing(team: Team, index: Index, claim: str) -> Bearing:
    close = index.search(claim, 5)
    if found := await team.librarian.bearing(claim, [index.spot(line) for line in close]):
        return found
    lines = {WebPassage(line.text, line.heading, ""): line for line in close}
    checked = await team.checker.check(claim, list(lines))
    if checked.supports:
        return Bearing(supports=lines[checked.supports])
    return Bearing(against=lines[checked.against] if checked.against else None)


async def support(desk: Desk, index: Index, turn: Turn, argument: str) -> Passage | None:
    """A line that answers the question as the learner did. The argument only helps to find it."""
    asked, team = turn.asked, desk.team
    answer = own_words(Submission(asked, turn.full_answer))
    said = stems(answer) - stems(asked.text)

    async def find() -> Passage | None:
        found = index.search(f"{asked.text} {answer}", 4) + index.search(argument, 2)
        close = [n for n in dict.fromkeys(found) if len(said & stems(n.text)) > len(said) / 3]
        # A line that holds the key has been weighed already, and the answer fell short of it.
        for line in [line for line in close if not gives_away(line.text, asked)][:3]:
            passage = index.spot(line).passage
            if not await team.librarian.follows(answer, passage, asked.text):
                continue
            grade = await team.grader.grade(Submission(Exercise(asked.text, ()), answer, line.text))
            passes = grade.verdict is Verdict.RIGHT and not grade.unsure
            if passes and await team.librarian.settles(asked.text, line.text):
                return line
        return None

    if not said or asked.rubric[1:]:  # one line can't stand in for a key of several points
        return None
    try:
        return await desk.wait("Looking in the source", find)
    except ModelError:
        return None


async def reply(desk: Desk, index: Index, message: str) -> str:
    """The material's own words on a question of the learner's."""
    wanted = stems(message)
    close = [n for n in index.search(message, 5) if len(wanted & stems(n.text)) >= len(wanted) / 3]

    async def find() -> list[Passage]:
        found: list[Passage] = []
        for line in close:
            if not found[1:] and await desk.team.librarian.settles(
                message, index.spot(line).passage
            ):
                found.append(line)
        return found

    lines = await desk.wait("Looking in the material", find)
    return "\n\n".join(f"> {line.quoted}" for line in lines) or SAYS_NOTHING
