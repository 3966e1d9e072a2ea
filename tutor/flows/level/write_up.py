"""Writing up an attempt.

Its feedback file comes last and marks it as done, so every earlier write can be done again.
"""

from dataclasses import replace
from pathlib import Path

from tutor.core.errors import ModelError
from tutor.core.events import Error, Saved
from tutor.core.formats import attempts, feedback, notebook
from tutor.core.formats.attempts import Answer, Attempt
from tutor.core.grading import Submission, Verdict
from tutor.core.markup import literal
from tutor.core.staircase import Edges
from tutor.flows.level.mission import Mission, blank_learning
from tutor.flows.session.desk import Desk
from tutor.judges import judge_of
from tutor.store import documents
from tutor.store.exams import LevelTopic
from tutor.store.files import StoreError


def report(desk: Desk, topic: LevelTopic, mission: Mission, attempt: Attempt) -> str:
    """Write the attempt's files, show its misses, and return the closing lines."""
    before = _edges_before(topic, attempt)
    for path in _write_files(topic, mission, attempt, before):
        desk.learner.tell(Saved(str(path)))
    if misses := feedback.misses(attempt, depth=4):
        desk.say("\n\n".join(misses))
    return feedback.closing(attempt, before)


def _edges_before(topic: LevelTopic, attempt: Attempt) -> Edges | None:
    """The edges of the last quiz before this attempt, which need not be the latest one."""
    for name, edges in reversed(topic.runs()):
        if attempts.order(name) < attempts.order(attempt.name):
            return edges
    return None


def _write_files(
    topic: LevelTopic, mission: Mission, attempt: Attempt, before: Edges | None
) -> list[Path]:
    paths = [topic.save_attempt(attempt)]

    table = "Quizzes" if attempt.adaptive else "Exams"
    log = topic.change(
        "progress/log.md",
        lambda text: notebook.with_row(text, table, feedback.log_row(attempt)),
        blank=f"# Log — {mission.title}\n",
    )
    paths.append(log)

    if attempt.adaptive and (entry := feedback.record_entry(attempt, before, mission.prior)):
        learning = topic.change(
            "learning.md",
            lambda text: notebook.with_record(text, attempt.day, entry.title, entry.text),
            blank=blank_learning(mission),
        )
        paths.append(learning)

    paths.append(topic.change(feedback.path(attempt), lambda text: text or feedback.text(attempt)))
    return paths


async def grade_awaiting(desk: Desk, topic: LevelTopic, mission: Mission) -> None:
    """Grade and write up the attempts that another tool saved, and nobody has graded."""
    for folder, name in topic.awaiting():
        run = topic.pending().level_run
        if run and run.name == name:  # our own, cut short in its write-up, and soon resumed
            continue
        try:
            attempt = await _graded_attempt(desk, topic, folder, name)
        except (StoreError, ModelError, ValueError) as error:
            path = topic.attempt_path(folder, name)
            desk.learner.tell(Error(f"{path} still awaits grading: {error}"))
            continue
        desk.say(f"Your attempt {name} at {literal(folder)} awaited grading.")
        desk.say(report(desk, topic, mission, attempt))


async def _graded_attempt(desk: Desk, topic: LevelTopic, folder: str, name: str) -> Attempt:
    exam = topic.exam(folder)
    if exam is None:
        raise ValueError("its exam is gone")
    saved = Attempt.from_json(documents.read(topic.attempt_path(folder, name)), exam, folder, name)
    answers = [await _graded_answer(desk, answer) for answer in saved.answers]
    return replace(saved, answers=answers)


async def _graded_answer(desk: Desk, answer: Answer) -> Answer:
    if answer.is_choice:  # the option chosen is all that an attempt keeps of it
        return answer
    work = Submission(answer.item.exercise, answer.text)
    judge = judge_of(work.question)
    grade = await desk.wait(
        "Grading an earlier attempt", lambda: judge.grade(work, desk.team.grader)
    )
    if grade.verdict is Verdict.UNGRADED:
        raise ModelError(grade.remark)
    return replace(answer, met=attempts.marks(grade))
