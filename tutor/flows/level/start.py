"""`tutor level`: find the topic, have its bank, run it, write it up."""

from dataclasses import replace

from tutor.core import staircase
from tutor.core.errors import TutorError
from tutor.core.formats.attempts import QUIZ, Attempt
from tutor.core.formats.exams import Exam
from tutor.core.formats.pending import Pending
from tutor.core.language.requests import Request
from tutor.core.language.text import counted
from tutor.core.markup import literal
from tutor.flows.level import bank, write_up
from tutor.flows.level import mission as missions
from tutor.flows.level.mission import Mission
from tutor.flows.level.run import UNKNOWN, Run
from tutor.flows.session.desk import Desk
from tutor.store import exams
from tutor.store.exams import LevelTopic


async def level(desk: Desk, request: Request) -> str:
    name, exam = request.topic, request.exam
    if exam == QUIZ and " " in name and not exams.level_topic(desk.workspace, name).home.is_dir():
        rest, _, last = name.rpartition(" ")
        name, exam = (
            (rest, last) if exams.level_topic(desk.workspace, rest).home.is_dir() else (name, exam)
        )
    if (topic := await _find(desk, name)) is None:
        return "Measure your level in one with `tutor level TOPIC`."
    return await measure(desk, topic, missions.read(desk, topic, name or topic.slug), exam)


async def measure(desk: Desk, topic: LevelTopic, mission: Mission, exam: str = "") -> str:
    """The adaptive quiz or, given an `exam`, that one in full. A run that was left comes first."""
    left = topic.pending().run
    if left and (left["exam"], left["adaptive"]) != (exam or QUIZ, not exam):
        choices = ("Yes, finish it", "No, drop it")
        if await desk.choose(
            f"A run of {literal(left['exam'])} is unfinished. Finish it?", choices
        ):
            topic.keep_scratch(f"dropped-{left['id']}", topic.pending().as_json())
            topic.update_pending(lambda _: Pending())
    await write_up.grade_awaiting(desk, topic, mission)
    if not topic.pending().run:
        folder = await _exam_meant(desk, topic, exam) if exam else QUIZ
        if folder == QUIZ:
            mission = await _have_bank(desk, topic, mission, raising=not exam)
        topic.exam(folder)  # a bad one is refused before anything is written
        _begin(desk, topic, mission, folder, adaptive=not exam)
    return await _finish(desk, topic, mission)


async def _find(desk: Desk, name: str) -> LevelTopic | None:
    if not name:
        known = exams.level_topics(desk.workspace)
        rows = [
            f"{t.slug}: {t.title}"
            + (f" ({staircase.listed(last[1])})" if (last := t.latest()) else "")
            for t in known
        ]
        if not known:
            desk.say(f"There are no topics in `{desk.workspace.root / 'topics'}` yet.")
            return None
        index = await desk.choose("Which topic?", [*rows, "None"], default=len(rows))
        return [*known, None][index]
    topic = exams.level_topic(desk.workspace, name)
    close = [] if topic.home.is_dir() else exams.similar(desk.workspace, name)
    if close and not topic.scratch(bank.BUILDING):
        choices = [*(f"Use {other.slug}" for other in close), f"Start “{topic.slug}”"]
        return [*close, topic][await desk.choose("You have a topic much like that.", choices)]
    return topic


async def _exam_meant(desk: Desk, topic: LevelTopic, name: str) -> str:
    names = topic.exam_names()
    if name in names or (name == QUIZ and not names):
        return name
    close = names if name == QUIZ else [n for n in names if name.casefold() in n.casefold()]
    if not close:
        raise TutorError(
            f"{topic.slug} has no exam “{name}”. It has: {', '.join(names) or 'none'}."
        )
    return close[await desk.choose("Which exam?", close) if close[1:] else 0]


async def _have_bank(desk: Desk, topic: LevelTopic, mission: Mission, *, raising: bool) -> Mission:
    if not bank.is_unfinished(topic):
        if raising:
            await bank.Builder(desk, topic, mission).raise_ceilings()
        return mission
    if not mission.goal:
        mission = await missions.asked(desk, mission)
        topic.keep_scratch("declared", {"prior": mission.prior})
    if not topic.about:
        topic.change("learning.md", str, blank=missions.blank_learning(mission))
    await bank.Builder(desk, topic, mission).build()
    return mission


def _begin(desk: Desk, topic: LevelTopic, mission: Mission, folder: str, *, adaptive: bool) -> None:
    run = {"id": desk.new_id(), "exam": folder, "adaptive": adaptive}
    if adaptive and not _exam(topic, folder).threads:
        raise TutorError(
            f'{topic.exam_path(folder)} needs `"kind": "quiz"`, with threads and levels.'
        )
    if topic.update_pending(lambda pending: pending if pending.run else Pending(run=run)):
        detail = f"level quiz on {mission.title}" if adaptive else f"exam {folder}"
        topic.log_activity(str(run["id"]), desk.now, detail)


def _exam(topic: LevelTopic, folder: str) -> Exam:
    if exam := topic.exam(folder):
        return exam
    raise TutorError(
        f"{topic.exam_path(folder)} is gone. Put it back, or delete {topic.pending_path}."
    )


async def _finish(desk: Desk, topic: LevelTopic, mission: Mission) -> str:
    folder, adaptive = topic.pending().run["exam"], topic.pending().run["adaptive"]
    run = Run(desk, topic, _exam(topic, folder))
    desk.say(
        f"Going on after {counted(len(run.answers), 'answer')}."
        if run.answers
        else f"Explanations come at the end. Say `{UNKNOWN}` rather than guess."
    )
    if not await run.ask_all(adaptive=adaptive):
        return "An answer still awaits its grade. Everything is kept: run again to finish."
    name = topic.free_name(folder, desk.now)
    topic.update_pending(lambda p: p.with_run(name=p.run.get("name", name)) if p.run else p)
    if not (name := run.pending.run.get("name", "")):
        return "That run was finished in another window."
    declared = replace(
        mission, prior=mission.prior or str(topic.scratch("declared").get("prior", ""))
    )
    closing = write_up.report(
        desk, topic, declared, Attempt(run.exam, folder, name, adaptive, run.answers)
    )
    run.end()
    return closing
