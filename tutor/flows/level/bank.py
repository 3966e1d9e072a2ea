"""Building a bank, a thread at a time, and adding harder questions to one.

A local model takes minutes over a bank, so each question is kept as soon as it passes its checks.
It enters the bank only when its thread has every level: the quiz can't climb half a thread.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from tutor.agents.examiner.choice import Slot
from tutor.core import staircase
from tutor.core.course.units import Freshness, Profile
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.events import Error, Progress, Saved
from tutor.core.exercise import Exercise
from tutor.core.formats.attempts import QUIZ
from tutor.core.formats.exams import BankEntry, Exam, UnfinishedBank
from tutor.core.language import queries
from tutor.core.language.caveats import caveated
from tutor.core.web_passage import WebPassage, nearest, ranked, specifics
from tutor.flows.learn import syllabus, web_facts
from tutor.flows.level.mission import Mission
from tutor.flows.session.desk import Desk
from tutor.store.exams import LevelTopic

LEVELS = (1, 3, 5)
LEAST_THREADS, MOST_THREADS = 3, 5
ATTEMPTS = 5  # at each question
FACTS_A_LEVEL = 3
BUILDING = "building"  # HANDOFF


def is_unfinished(topic: LevelTopic) -> bool:
    return not topic.exam_path(QUIZ).exists() or topic.unfinished_bank() is not None


def kebab(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))


def _thread_ids(names: Sequence[str]) -> list[str]:
    """Each name in kebab-case, with its number if that leaves it empty or like another."""
    plain = [kebab(name) for name in names]
    ids = []
    for number, own in enumerate(plain, 1):
        if own and plain.count(own) == 1:
            ids.append(own)
        else:
            ids.append(f"{own or 'thread'}-{number}")
    return ids


class Builder:
    def __init__(self, desk: Desk, topic: LevelTopic, mission: Mission) -> None:
        self._desk, self._topic, self._mission = desk, topic, mission
        self._fast_moving: bool | None = None  # asked when the first question is written
        self._pages: dict[str, list[WebPassage]] = {}  # by thread

    @property
    def _bank(self) -> Exam:
        return self._topic.exam(QUIZ) or Exam("", ())

    @property
    def _so_far(self) -> UnfinishedBank:
        return self._topic.unfinished_bank() or UnfinishedBank()

    async def build(self) -> Exam:
        """Build the bank, or go on from where an earlier run stopped."""
        names = self._so_far.threads or await self._name_threads()
        wanted = LEAST_THREADS if self._desk.team.model.local else MOST_THREADS  # local is slow
        for thread, name in zip(_thread_ids(names), names, strict=True):
            built = self._bank.threads
            if len(built) < wanted and thread not in built:
                await self._build_thread(thread, name)

        if len(self._bank.threads) < LEAST_THREADS:
            # These threads are forgotten, so that the next run tries others.
            self._topic.keep_unfinished_bank(replace(self._so_far, threads=()))
            raise ModelError(
                f"The model wrote sound questions for fewer than {LEAST_THREADS} threads. They "
                "are kept. Run again for the rest, perhaps with a larger --model."
            )
        self._topic.finish_bank()
        return self._bank

    async def raise_ceilings(self) -> Exam:
        """Add a harder question to each thread that was topped last time, if one can be written."""
        last_run = self._topic.latest()
        edges = last_run[1] if last_run else {}
        try:
            for thread, level in staircase.harder(self._bank, edges):
                if entry := await self._write_entry(thread, thread.replace("-", " "), level):
                    self._add([entry])
                    self._desk.say(f"You topped {thread} last time, so it has a harder question.")
        except ModelError as error:
            self._desk.learner.tell(Error(f"No harder questions could be added. {error}"))
        return self._bank

    async def _name_threads(self) -> tuple[str, ...]:
        desk, mission = self._desk, self._mission
        desk.say("This topic has no question bank yet. It is built once, so that results compare.")
        names = await desk.wait(
            "Finding the threads",
            lambda: desk.team.setter.threads(mission.title, mission.goal, mission.notes),
        )
        self._topic.keep_unfinished_bank(replace(self._so_far, threads=tuple(names)))
        return tuple(names)

    async def _build_thread(self, thread: str, name: str) -> None:
        """The thread is left out of the bank if one of its levels gets no question."""
        entries: list[BankEntry] = []
        for level in LEVELS:
            entry = self._so_far.entry(thread, level)
            if entry is None:
                entry = await self._write_entry(thread, name, level, entries)
                if entry is None:
                    return
                self._topic.keep_unfinished_bank(self._so_far.with_entry(entry))
            entries.append(entry)
        self._add(entries)

    def _add(self, entries: list[BankEntry]) -> None:
        path = self._topic.extend_bank(f"{self._mission.title}: quiz", entries)
        self._desk.learner.tell(Saved(str(path)))

    async def _write_entry(
        self, thread: str, name: str, level: int, coming: Sequence[BankEntry] = ()
    ) -> BankEntry | None:
        """None if no attempt passes. `coming` are questions that will join the bank with it."""
        desk, mission = self._desk, self._mission
        others = [entry.exercise for entry in (*self._bank.items, *coming)]
        language = "" if mission.language == "English" else mission.language
        slot = Slot(mission.title, name, level, language, await self._facts(name, level))
        for attempt in range(ATTEMPTS):
            desk.learner.tell(Progress(f"Writing and checking a question: {thread}, level {level}"))
            try:
                exercise = await desk.team.setter.question(slot, others, attempt)
                if exercise:
                    exercise = await self._verified(name, exercise)
            except ModelDownError:
                raise
            except ModelError:
                continue
            if exercise:
                return BankEntry(exercise, thread, level)
        return None

    # What the web has to say: before a question is written, and after.

    async def _facts(self, thread: str, level: int) -> tuple[str, ...]:
        """Quotations to write a question from, in a topic where the model may be out of date."""
        if self._fast_moving is None:
            job = syllabus.freshness_job(self._desk, self._mission.title)
            self._fast_moving = await self._desk.wait("Getting ready", job) is Freshness.FAST_MOVING
        if not self._fast_moving:
            return ()
        found = nearest(await self._passages(thread), thread, FACTS_A_LEVEL * len(LEVELS))
        # They are dealt out in turn, so that no two levels ask about the same one.
        return tuple(passage.text for passage in found[level // 2 :: len(LEVELS)])

    async def _verified(self, thread: str, exercise: Exercise) -> Exercise | None:
        """None if the web denies its fact. A doubtful fact is cited, or else labelled as such."""
        fact = exercise.explanation
        labelled = caveated(fact, marks={} if self._fast_moving else None)
        if labelled == fact and not specifics(exercise.options[exercise.right_option]):
            return exercise
        finding = await self._desk.team.checker.check(fact, await self._passages(thread))
        if finding.supports:
            return replace(exercise, explanation=f"{fact} Source: {finding.supports.url}")
        if finding.against:
            return None
        without_italics = labelled.replace("*(", "(").replace(")*", ")")  # a bank is plain text
        return replace(exercise, explanation=without_italics)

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
