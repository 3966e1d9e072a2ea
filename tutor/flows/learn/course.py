"""One topic, open at the desk. Its log is read afresh each time, so an edit takes effect."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from tutor.agents.ahead import Unfolding
from tutor.core.course.picking import Pick
from tutor.core.course.units import Step
from tutor.core.events import Saved
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.markup import literal
from tutor.core.material.sections import Section, Spot
from tutor.core.passage import Passage
from tutor.core.web_passage import WebPassage
from tutor.flows.material import lookup, opening
from tutor.flows.session.desk import Desk
from tutor.sources.index import Index
from tutor.store.topic import Topic

PROBLEMS_SHOWN = 5


@dataclass
class Course:
    desk: Desk
    topic: Topic
    skip_check: bool = False
    chat: list[tuple[str, str]] = field(default_factory=list)
    passages: list[WebPassage] = field(default_factory=list)  # of the pages read for this sitting
    index: Index | None = None  # of the material, if the course is drawn from any
    lessons: dict[Hashable, Unfolding] = field(default_factory=dict)  # by their job's key

    @property
    def log(self) -> Log:
        return self.topic.read()

    @property
    def title(self) -> str:
        return self.log.title or self.topic.slug

    def save(self, change: Callable[[Log], Log]) -> bool:
        if written := self.topic.update(change):
            self.announce()
        return written

    def announce(self) -> None:
        self.desk.learner.tell(Saved(str(self.topic.path)))

    def open(self) -> None:
        """Say what in the log can't be read, and bring it up to date."""
        log = self.log
        if problems := log.problems:
            lines = [f"- line {p.line}: {p.cause}" for p in problems[:PROBLEMS_SHOWN]]
            more = ["- `tutor check` lists the rest"] if len(problems) > PROBLEMS_SHOWN else []
            self.desk.say("\n".join([f"In `{self.topic.path.name}`:", "", *lines, *more]))
        self.save(lambda log: log.upgraded(self.desk.today))
        if self.desk.strict and not log.profile.strict:
            self.set_strict(True)
        if log.profile.paused:
            self.save(lambda log: log.with_setting("Status", "active"))
            self.desk.say("This topic was paused; it is active again.")

    async def open_material(self, name: str = "", link: str = "") -> None:
        """The material that the log names, or the one given in its place."""
        workspace, logged = self.desk.workspace, self.log.profile.source
        if name:
            source = await opening.meant(self.desk, name)
            offer = f"You have this course already. Draw it from {literal(source)} from now on?"
            if not logged and await self.desk.choose(offer, ("Yes", "No, go on as before")):
                return
        elif logged:
            source = opening.remembered(workspace, logged, self.topic)
        else:
            return
        self.index = (await opening.opened(self.desk, source, link, quietly=not name)).index
        if name:
            self.save(lambda log: log.with_setting("Material", workspace.portable(source)))

    def sections(self, unit: str) -> list[Section]:
        titles = [other.title for other in self.log.units]
        return lookup.sections(self.index, unit, titles) if self.index else []

    def spots(self, unit: str, asked: Sequence[Exercise] = ()) -> tuple[Spot, ...] | None:
        """What a question on the unit may rest on; None if the model's memory may serve."""
        return lookup.spots(self.index, self.sections(unit), asked) if self.index else None

    def key_lines(self, unit: str) -> list[Passage]:
        return lookup.key_lines(self.index, self.sections(unit), 1) if self.index else []

    def grounds(self, unit: str, question: Exercise) -> list[Passage]:
        return lookup.grounds(self.index, self.sections(unit), question) if self.index else []

    def set_strict(self, on: bool) -> None:
        self.save(lambda log: log.with_setting("Strict", "on" if on else "off"))
        self.desk.say(
            "Strict mode is on: the grader sees only the question, the rubric and your answer."
            if on
            else "Strict mode is off: the grader may also see the lesson."
        )

    def planned(self, log: Log, picks: Sequence[Pick], sitting: int, step: Step) -> Log:
        for pick in picks:
            log = log.with_turn(pick.turn(self.desk.new_id(), sitting, step))
        return log
