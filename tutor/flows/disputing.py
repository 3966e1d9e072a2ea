"""Objecting to a grade: a blind second look, the learner's last word, or the question withdrawn."""

from dataclasses import replace

from tutor.core import amending, history, picking, recording
from tutor.core.course import Source, Step, Turn
from tutor.core.events import Error, Graded
from tutor.core.grading import Submission, Verdict
from tutor.core.history import GRADES, WITHDRAWN, Record
from tutor.core.phrases import Wish
from tutor.core.replies import pick
from tutor.core.text import shorten
from tutor.flows.course import Course
from tutor.flows.desk import command

MAX_ARGUMENT = 1000


async def heard(course: Course, reply: str, open_turn: Turn | None = None) -> bool:
    """Act on the reply if it is an objection, and say whether it was."""
    name, argument = command(reply)
    objects = Wish.OBJECT.said(reply) or (open_turn is None and Wish.OBJECT_IN_CHAT.said(reply))
    if name not in ("dispute", "overrule", "withdraw") and (name or not objects):
        return False
    log = course.log
    grades = [amending.corrected(log, r) for r in history.last_sitting(course.topic.records())]
    if name == "withdraw":
        await _choose_withdrawal(course, grades[0] if grades else None, open_turn)
    elif not grades:
        course.desk.say("There is no graded answer to go back to yet.")
    elif name == "overrule":
        await _overrule(course, grades, argument)
    else:
        misses = [record for record in grades if record.outcome != Verdict.RIGHT]
        await _dispute(course, (misses or grades)[0], argument if name else reply)
    return True


def _recap(record: Record) -> str:
    return f"“{shorten(record.turn.asked.text, 120)}”, graded {record.outcome}"


async def _dispute(course: Course, record: Record, argument: str) -> None:
    desk, turn = course.desk, record.turn
    desk.say(f"About {_recap(record)}.")
    if record.outcome != Verdict.RIGHT:
        argument = argument or await desk.ask(
            "chat", "Which words of your answer were missed or misread? Enter just regrades it."
        )
        if len(argument) > MAX_ARGUMENT:
            desk.say(f"Please make that case in under {MAX_ARGUMENT:,} characters.")
            return
        work = Submission(turn.asked, turn.full_answer)
        grade = await desk.wait(
            "Grading your original answer again, blind",
            lambda: desk.team.grader.reconsider(work, argument),
        )
        if grade.verdict is Verdict.UNGRADED:
            desk.learner.tell(Error(f"{grade.remark} The grade stands for now."))
        elif GRADES.index(grade.verdict) < GRADES.index(Verdict(record.outcome)):
            desk.learner.tell(Graded(turn.id, grade.verdict, grade.criteria))
            _amend(course, replace(record, argument=argument), grade.verdict, "on dispute")
            return
        else:
            course.topic.add_record(Record(turn, "dispute not upheld", argument=argument))
            desk.say(
                "The grade stands: only what you wrote at the time counts, and it falls short."
            )
    other = Verdict.WRONG if record.outcome == Verdict.RIGHT else Verdict.RIGHT
    choice = await desk.choose(
        "The grader can be wrong, and the last word is yours.",
        (
            "Keep the grade",
            f"Overrule it: count it {other}, and say so in the log",
            "Withdraw the question: it or its answer is faulty",
        ),
    )
    if choice == 1:
        _amend(course, record, other, "overruled by the learner")
    elif choice == 2:
        _withdraw(course, turn, record.outcome)


async def _overrule(course: Course, grades: list[Record], wanted: str) -> None:
    if (index := pick(wanted or Verdict.RIGHT, GRADES)) is None:
        course.desk.say("Write `/overrule right`, `/overrule partial` or `/overrule wrong`.")
        return
    verdict = GRADES[index]
    if not (record := next((r for r in grades if r.outcome != verdict), None)):
        course.desk.say(f"Every answer of that sitting is {verdict} already.")
    elif not await course.desk.choose(f"Count {_recap(record)}, as {verdict}?", ("Yes", "No")):
        _amend(course, record, verdict, "overruled by the learner")


def _amend(course: Course, record: Record, verdict: Verdict, why: str) -> None:
    if not course.save(lambda log: amending.regraded(log, record, verdict, why)):
        course.desk.say(
            f"The log has that change already. To go further, edit {course.topic.path}."
        )
        return
    course.topic.add_record(replace(record, outcome=verdict, amended=why))
    course.desk.say(f"It now counts as {verdict} ({why}). The log and your reviews are repaired.")


async def _choose_withdrawal(course: Course, last: Record | None, open_turn: Turn | None) -> None:
    options = {}
    if open_turn:
        options["The open question"] = replace(open_turn, answered=course.desk.today), ""
    if last:
        options[f"The last one, {_recap(last)}"] = last.turn, last.outcome
    if not options:
        course.desk.say("There is no question to withdraw yet.")
    elif choice := await course.desk.choose("Withdraw which question?", ["None", *options]):
        _withdraw(course, *list(options.values())[choice - 1])


def _withdraw(course: Course, turn: Turn, outcome: str) -> None:
    course.save(lambda log: amending.withdrawn(log, turn, outcome))
    course.topic.add_record(Record(turn, WITHDRAWN, amended="by the learner"))
    course.desk.say("Withdrawn. It is struck from the log, and counts neither way.")
    sitting = course.log.sitting
    checking = sitting and (sitting.number, sitting.step) == (turn.sitting, Step.CHECK)
    if checking and recording.proves(turn):  # the unit still needs a question that can pass it
        another = [picking.Pick(Source.PASS, turn.unit)]
        course.save(lambda log: course.planned(log, another, turn.sitting, Step.CHECK))
