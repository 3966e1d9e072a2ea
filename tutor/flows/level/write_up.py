"""Writing up an attempt. Its feedback comes last, so any earlier write can be done again."""

from dataclasses import replace

from tutor.core.errors import ModelError
from tutor.core.events import Error, Saved
from tutor.core.formats import attempts, notebook
from tutor.core.formats.attempts import Answer, Attempt
from tutor.core.formats.exams import CHOICE
from tutor.core.grading import Submission, Verdict
from tutor.core.markup import literal
from tutor.flows.level.mission import Mission, blank_learning
from tutor.flows.level.run import met
from tutor.flows.session.desk import Desk
from tutor.store import documents
from tutor.store.exams import LevelTopic
from tutor.store.files import StoreError


def report(desk: Desk, topic: LevelTopic, mission: Mission, attempt: Attempt) -> str:
    """Returns the closing lines."""
    own = attempts.order(attempt.name)
    others = [(name, edges) for name, edges in topic.runs() if name != attempt.name]
    earlier = [edges for name, edges in others if attempts.order(name) < own]
    before = earlier[-1] if earlier else None
    paths = [topic.save_attempt(attempt)]
    table = "Quizzes" if attempt.adaptive else "Exams"
    paths.append(
        topic.change(
            "progress/log.md",
            lambda text: notebook.with_row(text, table, attempt.row),
            blank=f"# Log — {mission.title}\n",
        )
    )
    if attempt.adaptive and (entry := attempt.record(before, mission.prior)):
        paths.append(
            topic.change(
                "learning.md",
                lambda text: notebook.with_record(text, attempt.day, *entry),
                blank=blank_learning(mission),
            )
        )
    feedback = f"exams/{attempt.folder}/{attempt.link}"
    paths.append(topic.change(feedback, lambda text: text or attempt.feedback))
    for path in paths:
        desk.learner.tell(Saved(str(path)))
    if attempt.misses:
        desk.say("\n\n".join(miss.replace("## ", "#### ", 1) for miss in attempt.misses))
    return attempt.closing(before)


async def grade_awaiting(desk: Desk, topic: LevelTopic, mission: Mission) -> None:
    """Attempts that another tool saved, and nobody has graded."""
    for folder, name in topic.awaiting():
        if name == topic.pending().run.get("name"):
            continue
        path = topic.attempt_path(folder, name)
        try:
            exam, saved = topic.exam(folder), documents.read(path)
            if exam is None or not isinstance(saved.get("answers"), list):
                raise ValueError("`answers` should be a list")
            given = [Answer.from_json(row, exam) for row in saved["answers"]]
            adaptive = saved.get("mode") == "chat" and bool(exam.threads)
            blank = [] if adaptive else [Answer(item) for item in exam.items]
            latest = {answer.item: answer for answer in [*blank, *given]}
            answers = [await _graded(desk, answer) for answer in latest.values()]
        except (StoreError, ModelError, ValueError) as error:
            desk.learner.tell(Error(f"{path} still awaits grading: {error}"))
            continue
        desk.say(f"Your attempt {name} at {literal(folder)} awaited grading.")
        desk.say(report(desk, topic, mission, Attempt(exam, folder, name, adaptive, answers)))


async def _graded(desk: Desk, answer: Answer) -> Answer:
    if answer.item.type == CHOICE:
        return answer
    work = Submission(answer.item.question, answer.text)
    grade = await desk.wait("Grading an earlier attempt", lambda: desk.team.grader.grade(work))
    if grade.verdict is Verdict.UNGRADED:
        raise ModelError(grade.remark)
    return replace(answer, met=met(grade))
