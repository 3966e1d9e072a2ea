"""A quiz on a source: the cards that are due, then new ones from all over it."""

from collections import Counter

from tutor.agents.ahead import Job
from tutor.core.errors import ModelError
from tutor.core.events import Error, Stage
from tutor.core.grading import Verdict
from tutor.core.language.question_faults import gives_away
from tutor.core.language.text import counted
from tutor.core.markup import literal
from tutor.core.schedule.leitner import BoxedCard
from tutor.flows.material.opening import Material
from tutor.flows.session.desk import Desk
from tutor.flows.study.box_sheet import BoxSheet, next_due
from tutor.flows.study.new_cards import Drawing
from tutor.flows.turn import ask, dispute

COUNT = 8
LAST_CALL = "Enter ends the quiz."


async def quiz(desk: Desk, material: Material, count: int | None) -> str:
    sheet, study = BoxSheet(desk, material), material.study
    for problem in study.boxes().problems[:5]:
        desk.learner.tell(Error(f"{study.progress_path}: {problem}"))
    await sheet.begin()
    if sum(turn.answer is not None for turn in sheet.turns) >= sheet.pending.run.get("count", 0):
        sheet.end()  # only a quiz that was left short goes on
    count = count or sheet.pending.run.get("count") or COUNT
    sheet.save(lambda pending: pending.with_run(count=count, day=str(desk.today)))
    had = [
        *study.boxes().cards,
        *(BoxedCard.from_json(sheet.pending.about[t.id]["card"]) for t in sheet.turns),
    ]
    drawing = Drawing(
        desk.team.examiner, material.name, material.index, had, study.scratch("spent")
    )
    offered = {turn.item for turn in sheet.turns}
    passed_over = 0  # skipped or withdrawn

    def new_card() -> Job[BoxedCard | None]:
        return Job(("card", len(offered)), drawing.card)

    while (done := passed_over + sum(t.answer is not None for t in sheet.turns)) < count:
        due = [card for card in study.boxes().due(desk.today) if card.id not in offered]
        turn = next((turn for turn in sheet.turns if turn.answer is None), None)
        if turn is None:
            if not (card := due.pop(0) if due else await _drawn(desk, new_card(), bool(done))):
                break
            turn = sheet.open(card, new=not card.seen and not study.boxes().card(card.id))
            offered.add(card.id)
        ahead = [new_card()] if done + 1 + len(due) < count and not due else []
        desk.meanwhile(ask.priming(desk, turn), *ahead)
        about = "" if gives_away(turn.unit, turn.asked) else f" · {literal(turn.unit)}"
        desk.say(f"**Question {done + 1} of {count}{about}**")
        await ask.put(sheet, turn)
        passed_over += sheet.stored(turn.id) is None
    await dispute.last_call(sheet, LAST_CALL, Stage.LAST_CALL)
    summary = _summary(sheet, material)
    sheet.end()
    return summary


async def _drawn(desk: Desk, job: Job[BoxedCard | None], begun: bool) -> BoxedCard | None:
    try:
        card = await desk.wait("Writing and vetting a question", job)
    except ModelError as error:
        if not begun:
            raise
        desk.learner.tell(Error(str(error)))
        return None
    if card is None:
        desk.say("The source has nothing more that a sound question can rest on.")
    return card


def _summary(sheet: BoxSheet, material: Material) -> str:
    graded = [turn for turn in sheet.turns if turn.verdict]
    verdicts = Counter(turn.verdict for turn in graded)
    partly = f", {verdicts[Verdict.PARTIAL]} partly" if verdicts[Verdict.PARTIAL] else ""
    parts = [f"Score: {verdicts[Verdict.RIGHT]}/{len(graded)}{partly}."]
    misses: Counter[str] = Counter()
    for turn in (turn for turn in graded if turn.verdict is not Verdict.RIGHT):
        misses[turn.unit] += 2 if turn.verdict is Verdict.WRONG else 1
    parts += [f"Shakiest topic: {topic}." for topic, _ in misses.most_common(1)] or (
        ["Nothing was shaky."] if graded else []
    )
    if waiting := sum(turn.awaits_grade for turn in sheet.turns):
        parts.append(f"{counted(waiting, 'answer')} to grade next time.")
    if due := next_due(material.study.boxes(), sheet.desk.today):
        parts.append(f"Next due: {due}.")
    return " ".join(parts)
