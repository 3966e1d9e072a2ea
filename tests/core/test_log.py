from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import KNOTS, TODAY, item, with_queue
from tutor.core.course.units import Mark, Origin, Profile, ReviewItem, Step, Turn, Unit
from tutor.core.exercise import Exercise
from tutor.core.formats.log.log import Log
from tutor.core.formats.log.sessions import Session

FULL = with_queue(item("chafe"), item("fenders", passes=2))
NASTY = st.lists(
    st.sampled_from(
        [
            *("|", "~~", "·", "`", "```", "\\", ";", "\n", " ", "## Syllabus", "<!--", "-->"),
            *(" — missed 2026-01-01", " · rubric: ", "pass:", "<br>", "é", "中", "a", "1.", "- "),
        ]
    ),
    max_size=8,
).map("".join)
PHRASE = NASTY.map(lambda text: f"a{text}z")
NOTES = st.sampled_from(
    ["", "> a thought", "My own note.  ", "<!-- hidden -->", "### A heading", "\t", "---"]
)
CHANGES = {
    "mark": (lambda log: log.marked(log.units[2], Mark.PASSED), "3. ☐"),
    "pass": (lambda log: log.with_item(log.items[0], replace(log.items[0], passes=1)), "- chafe"),
    "add": (lambda log: log.with_item(None, ReviewItem("new", TODAY, due=TODAY)), "\0"),
    "row": (lambda log: log.with_session(Session(3, TODAY, notes="a | b")), "\0"),
    "setting": (lambda log: log.with_setting("Strict", "on"), "\0"),
    "turn": (lambda log: log.with_turn(Turn("a1", 3, Step.QUIZ, Origin.FRESH)), "\0"),
}


@given(
    st.lists(st.tuples(st.integers(1, 30), NOTES), max_size=6),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.lists(st.sampled_from(sorted(CHANGES)), min_size=1, max_size=4),
)
def test_untouched_lines_survive_any_update(notes, newline, bom, changes):
    lines = FULL.splitlines()
    for at, note in notes:
        lines.insert(at, note)
    text = bom + newline.join(lines) + newline
    log = Log(text)
    for name in changes:
        log = CHANGES[name][0](log)
    touched = tuple(CHANGES[name][1] for name in changes)
    after = iter(log.text.splitlines(keepends=True))
    assert log.text != text
    for line in text.splitlines(keepends=True):
        assert line.startswith(touched) or line in after, line


@given(PHRASE, PHRASE, PHRASE)
def test_any_text_is_read_back_as_it_was_written(label, text, criterion):
    question = Exercise(text, (criterion, "second"))
    label = label.replace("\n", " ")
    written = ReviewItem(label, TODAY, due=TODAY, question=question, unit=label)
    log = Log.new(label, Profile(goal=label), [Unit(1, label, question=question)])
    log = Log(log.with_item(None, written).with_session(Session(1, TODAY, notes=label)).text)
    assert (log.units, log.items) == ([Unit(1, label, question=question)], [written])
    assert (log.profile.goal, log.sessions[0].notes, log.problems) == (label, label, [])


@given(st.one_of(NASTY, st.text(max_size=30)), st.one_of(NASTY, st.text(max_size=10)))
def test_any_answer_is_read_back_verbatim(answer, follow_up):
    question = Exercise("Why?", ("because",))
    turn = Turn("a1", 3, Step.CHECK, Origin.FRESH, question=question, answer=answer)
    turn = replace(turn, follow_up=follow_up)
    log = Log(Log(FULL).with_turn(turn).text)
    assert log.turns == [turn] and not log.problems
    assert log.without_turns([turn]).text == FULL


@pytest.mark.parametrize("mark", ["✓", "✔", "✔️", "✅", "[x]", "[X]"])
def test_a_unit_that_the_learner_marks_done_is_done(mark):
    unit = Log(KNOTS.replace("3. ☐", f"3. {mark}")).units[2]
    assert (unit.title, unit.mark) == ("Spring lines", Mark.PASSED)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("- chafe — missed 2026-02-30 · due 2026-03-01", "not a date"),
        ("- chafe — missed 2026-02-01 · due 01/02/2026", "not a date"),
        ("- chafe — missed 2026-02-01 · due 2026-03-01 · passes 7/3", "0/3 to 3/3"),
        ("- chafe", "expected"),
    ],
)
def test_a_line_that_cannot_be_understood_is_kept_and_reported(row, cause):
    log = Log(with_queue(row))
    (problem,) = log.problems
    assert log.text.splitlines()[problem.line - 1] == row and cause in problem.cause
    assert row in log.with_item(None, ReviewItem("new", TODAY)).text


def test_a_row_left_at_three_passes_with_no_date_is_retired():
    assert Log(with_queue("- chafe — missed 2026-02-01 (conf: sure) · passes 3/3")).items == []


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "title", "marks", "due", "minutes"),
    [
        ("c", "C++", "✓✓☐☐", [date(2026, 12, 2)], 45),
        ("photosynthesis", "Photosynthesis", "✓✓◐☐☐", [None, None], 30),
        ("sql-joins", "SQL joins", "✓◐☐☐☐", [date(2026, 12, 21), date(2026, 12, 27)], 15),
    ],
)
def test_each_generation_of_log_reads(shared, name, title, marks, due, minutes):
    log = Log((shared / "logs" / f"{name}.md").read_bytes().decode())
    assert (log.title, log.profile.minutes, log.problems) == (title, minutes, [])
    assert "".join(unit.mark for unit in log.units) == marks
    assert [row.due for row in log.items] == due
    assert all(row.due for row in log.upgraded(TODAY).items)
