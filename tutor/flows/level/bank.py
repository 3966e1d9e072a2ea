"""Building a bank, a thread at a time, and adding harder questions to one."""

import re
import unicodedata
import zlib
from contextlib import suppress
from dataclasses import replace

from tutor.agents.examiner.choice import Choice, Slot
from tutor.core import staircase
from tutor.core.course.units import Freshness, Profile
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error, Progress, Saved
from tutor.core.formats.attempts import QUIZ
from tutor.core.formats.exams import BankEntry, Exam
from tutor.core.language import option_faults, queries
from tutor.core.language.caveats import caveated
from tutor.core.web_passage import WebPassage, nearest, ranked, specifics
from tutor.flows.learn import syllabus, web_facts
from tutor.flows.level.mission import Mission
from tutor.flows.session.desk import Desk
from tutor.store.exams import LevelTopic

LEVELS = (1, 3, 5)
LEAST_THREADS = 3
ATTEMPTS = 5
BUILDING = "building"


def is_unfinished(topic: LevelTopic) -> bool:
    return not topic.exam_path(QUIZ).exists() or bool(topic.scratch(BUILDING))


def kebab(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))


class Builder:
    def __init__(self, desk: Desk, topic: LevelTopic, mission: Mission) -> None:
        self._desk, self._topic, self._mission = desk, topic, mission
        self._fast_moving: bool | None = None
        self._pages: dict[str, list[WebPassage]] = {}

    @property
    def _bank(self) -> Exam:
        return self._topic.exam(QUIZ) or Exam("", ())

    async def build(self) -> Exam:
        """Each question is kept as it passes, and enters the bank when its thread is whole."""
        desk, topic, mission = self._desk, self._topic, self._mission
        if not isinstance(topic.scratch(BUILDING).get("threads"), list):
            desk.say(
                "This topic has no question bank yet. It is built once, so that results compare."
            )
            threads = await desk.wait(
                "Finding the threads",
                lambda: desk.team.setter.threads(mission.title, mission.goal, mission.notes),
            )
            topic.keep_scratch(BUILDING, topic.scratch(BUILDING) | {"threads": threads})
        wanted = LEAST_THREADS if desk.team.model.local else 5  # a local model is slow
        names = list(map(str, topic.scratch(BUILDING)["threads"]))
        slugs = list(map(kebab, names))
        for number, (name, own) in enumerate(zip(names, slugs, strict=True), 1):
            thread = own if own and slugs.count(own) == 1 else f"{own or 'thread'}-{number}"
            if len(self._bank.threads) < wanted and thread not in self._bank.threads:
                await self._thread(thread, name)
        if len(self._bank.threads) < LEAST_THREADS:
            topic.keep_scratch(BUILDING, topic.scratch(BUILDING) | {"threads": None})  # try others
            raise ModelError(
                f"The model wrote sound questions for fewer than {LEAST_THREADS} threads. They "
                "are kept. Run again for the rest, perhaps with a larger --model."
            )
        topic.keep_scratch(BUILDING, {})
        return self._bank

    async def _thread(self, thread: str, name: str) -> None:
        items: list[BankEntry] = []
        for level in LEVELS:
            item = self._kept(thread, level) or await self._item(thread, name, level, items)
            if item is None:
                return
            items.append(item)
            kept = self._topic.scratch(BUILDING) | {f"{thread} {level}": item.as_json()}
            self._topic.keep_scratch(BUILDING, kept)
        self._add(items)

    def _kept(self, thread: str, level: int) -> BankEntry | None:
        with suppress(LookupError, TypeError, AttributeError):
            row = self._topic.scratch(BUILDING)[f"{thread} {level}"]
            return Exam.from_json({"title": "", "questions": [row]}).items[0]
        return None

    async def raise_ceilings(self) -> Exam:
        """The quiz goes on without them if they can't be written."""
        last = self._topic.latest()
        try:
            for thread, level in staircase.harder(self._bank, last[1] if last else {}):
                if item := await self._item(thread, thread.replace("-", " "), level, []):
                    self._add([item])
                    self._desk.say(f"You topped {thread} last time, so it has a harder question.")
        except ModelError as error:
            self._desk.learner.tell(Error(f"No harder questions could be added. {error}"))
        return self._bank

    def _add(self, items: list[BankEntry]) -> None:
        path = self._topic.extend_bank(f"{self._mission.title}: quiz", items)
        self._desk.learner.tell(Saved(str(path)))

    async def _item(
        self, thread: str, name: str, level: int, coming: list[BankEntry]
    ) -> BankEntry | None:
        desk, mission, others = self._desk, self._mission, [*self._bank.items, *coming]
        if self._fast_moving is None:
            pace = await desk.wait("Getting ready", syllabus.freshness_job(desk, mission.title))
            self._fast_moving = pace is Freshness.FAST_MOVING
        found = nearest(await self._passages(name), name, 9) if self._fast_moving else []
        facts = tuple(passage.text for passage in found[level // 2 :: 3])
        slot = Slot(mission.title, name, level, mission.language, facts)
        for attempt in range(ATTEMPTS):
            desk.learner.tell(Progress(f"Writing and checking a question: {thread}, level {level}"))
            try:
                draft = await desk.team.setter.question(slot, [i.q for i in others], attempt)
                explanation = draft and await self._explanation(name, draft)
            except ModelDownError:
                raise
            except ModelError:
                continue
            if draft and explanation:
                taken = [item.answer for item in others if item.options]
                at = option_faults.position(taken, zlib.crc32(draft.question.encode()))
                shown = (*draft.wrong[:at], draft.right, *draft.wrong[at:])
                item = BankEntry(
                    0, draft.question, thread=thread, level=level, explanation=explanation
                )
                return replace(item, options=shown, answer=at)
        return None

    async def _explanation(self, thread: str, draft: Choice) -> str:
        """Nothing, if the web denies the fact. A doubtful one is cited, or else labelled."""
        labelled = caveated(draft.fact, marks={} if self._fast_moving else None)
        if labelled == draft.fact and not specifics(draft.right):
            return draft.fact
        finding = await self._desk.team.checker.check(draft.fact, await self._passages(thread))
        if finding.supports:
            return f"{draft.fact} Source: {finding.supports.url}"
        return "" if finding.against else labelled.replace("*(", "(").replace(")*", ")")

    async def _passages(self, thread: str) -> list[WebPassage]:
        """One search a thread at most."""
        if thread not in self._pages:
            mission = self._mission
            private = Profile(mission.goal, background=mission.prior)
            query = queries.for_unit(mission.title, thread, private, [])
            haul = await web_facts.gather(self._desk, query)
            pages = ranked(haul.pages.values(), mission.title)
            self._pages[thread] = [passage for page in pages for passage in page.passages]
            if not pages and self._fast_moving:
                web_facts.could_not_verify(self._desk, haul.failure)
        return self._pages[thread]
