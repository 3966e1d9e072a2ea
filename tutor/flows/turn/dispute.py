"""Objecting to a grade: a blind second look, the learner's last word, or the question withdrawn."""

from dataclasses import replace
from typing import Protocol

from tutor.core.commands import command
from tutor.core.course.units import Turn
from tutor.core.events import Error, Graded
from tutor.core.formats.history import GRADES, WITHDRAWN, Record
from tutor.core.grading import Grade, Submission, Verdict
from tutor.core.language.answers import pick
from tutor.core.language.text import shorten
from tutor.core.language.wishes import Wish
from tutor.core.passage import Passage
from tutor.flows.session.desk import Desk
from tutor.store.records import Records

MAX_ARGUMENT = 1000


class Appeals(Protocol):
    """The file in which a mode's grades can be changed."""

    desk: Desk
    records: Records

    def grades(self) -> list[Record]:
        """Those of the latest sitting, newest first."""

    async def support(self, turn: Turn, argument: str) -> Passage | None:
        """Words of the learner's material, if there is any, that bear their answer out."""

    def amend(self, record: Record, verdict: Verdict, why: str) -> bool:
        """False if that change is there already."""

    def withdraw(self, turn: Turn, outcome: str) -> None: ...


async def heard(sheet: Appeals, reply: str, open_turn: Turn | None = None) -> bool:
    """Act on the reply if it is an objection, and say whether it was."""
    name, argument = command(reply)
    objects = Wish.OBJECT.said(reply) or (open_turn is None and Wish.OBJECT_IN_CHAT.said(reply))
    if name not in ("dispute", "overrule", "withdraw") and (name or not objects):
        return False
    grades = sheet.grades()
    if name == "withdraw":
        await _choose_withdrawal(sheet, grades[0] if grades else None, open_turn)
    elif not grades:
        sheet.desk.say("There is no graded answer to go back to yet.")
    elif name == "overrule":
        await _overrule(sheet, grades, argument)
    else:
        misses = [record for record in grades if record.outcome != Verdict.RIGHT]
        await _dispute(sheet, (misses or grades)[0], argument if name else reply)
    return True


def _recap(record: Record) -> str:
    return f"“{shorten(record.turn.asked.text, 120)}”, graded {record.outcome}"


async def _dispute(sheet: Appeals, record: Record, argument: str) -> None:
    desk, turn = sheet.desk, record.turn
    desk.say(f"About {_recap(record)}.")
    if record.outcome != Verdict.RIGHT:
        argument = argument or await desk.ask_text(
            "chat", "Which words of your answer were missed or misread? Enter just regrades it."
        )
        if len(argument) > MAX_ARGUMENT:
            desk.say(f"Please make that case in under {MAX_ARGUMENT:,} characters.")
            return
        if line := await sheet.support(turn, argument):
            borne_out = Grade.uniform((line.text,), met=True)
            desk.learner.tell(Graded.citing(turn.id, borne_out, [line]))
            desk.say(f"You have a point. The source says {line.quoted}")
            _amend(sheet, replace(record, argument=argument), Verdict.RIGHT, "on dispute")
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
            _amend(sheet, replace(record, argument=argument), grade.verdict, "on dispute")
            return
        else:
            sheet.records.add_record(Record(turn, "dispute not upheld", argument=argument))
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
        _amend(sheet, record, other, "overruled by the learner")
    elif choice == 2:
        _withdraw(sheet, turn, record.outcome)


async def _overrule(sheet: Appeals, grades: list[Record], wanted: str) -> None:
    if (index := pick(wanted or Verdict.RIGHT, GRADES)) is None:
        sheet.desk.say("Write `/overrule right`, `/overrule partial` or `/overrule wrong`.")
        return
    verdict = GRADES[index]
    if not (record := next((r for r in grades if r.outcome != verdict), None)):
        sheet.desk.say(f"Every answer of that sitting is {verdict} already.")
    elif not await sheet.desk.choose(f"Count {_recap(record)}, as {verdict}?", ("Yes", "No")):
        _amend(sheet, record, verdict, "overruled by the learner")


def _amend(sheet: Appeals, record: Record, verdict: Verdict, why: str) -> None:
    if not sheet.amend(record, verdict, why):
        sheet.desk.say("That change was made already.")
        return
    sheet.records.add_record(replace(record, outcome=verdict, amended=why))
    sheet.desk.say(f"It now counts as {verdict} ({why}). Your score and your reviews are repaired.")


async def _choose_withdrawal(sheet: Appeals, last: Record | None, open_turn: Turn | None) -> None:
    options = {}
    if open_turn:
        options["The open question"] = replace(open_turn, answered=sheet.desk.today), ""
    if last:
        options[f"The last one, {_recap(last)}"] = last.turn, last.outcome
    if not options:
        sheet.desk.say("There is no question to withdraw yet.")
    elif choice := await sheet.desk.choose("Withdraw which question?", ["None", *options]):
        _withdraw(sheet, *list(options.values())[choice - 1])


def _withdraw(sheet: Appeals, turn: Turn, outcome: str) -> None:
    sheet.withdraw(turn, outcome)
    sheet.records.add_record(Record(turn, WITHDRAWN, amended="by the learner"))
    sheet.desk.say("Withdrawn. It counts neither way, and is not asked again.")


async def last_call(sheet: Appeals, prompt: str) -> None:
    """While the latest grade is a miss, whatever the learner says is their case against it."""
    while any(record.outcome != Verdict.RIGHT for record in sheet.grades()[:1]):
        reply = await sheet.desk.ask_text("chat", f"{prompt} Or say why that grade is wrong.")
        if await heard(sheet, reply):
            continue
        done = Wish.GO_ON.said(reply) or Wish.NO_MORE.said(reply) or command(reply)[0]
        if done or not reply.strip():
            return
        await _dispute(sheet, sheet.grades()[0], reply)
        return
