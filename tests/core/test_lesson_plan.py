"""How a source is divided into units, and a unit into the parts of a lesson."""

from dataclasses import replace

from tutor.core.markup import literal
from tutor.core.material import unit_outline
from tutor.core.material.lesson_plan import planned
from tutor.core.material.sections import Section
from tutor.core.passage import Passage

KETTLE = "A kettle is a vessel that heats water with a coiled element."
SWITCH = "A kettle switches itself off because steam bends a metal strip."
SCALE = "Hard water leaves scale in a kettle, so the element heats more slowly."
MYTH = "A kettle does not make water hotter by boiling it for longer."
CASE = (
    "Suppose a cook fills a kettle with two litres of cold water and wants only one cup of tea.",
    "The element must warm all of the water, which takes about eight times as long as the cup.",
)


def text_of(*paragraphs, trail=("Kettles",)):
    """Each paragraph is a sentence, a tuple of them, or a passage."""
    passages = []
    for paragraph in paragraphs:
        if isinstance(paragraph, Passage):
            passages.append(replace(paragraph, trail=paragraph.trail or trail, opens=True))
            continue
        for at, sentence in enumerate([paragraph] if isinstance(paragraph, str) else paragraph):
            passages.append(Passage(sentence, trail=trail, opens=at == 0))
    return [replace(passage, number=number) for number, passage in enumerate(passages, 1)]


def texts(passages):
    return [passage.text for passage in passages]


def test_each_passage_has_one_part_in_the_lesson():
    plan = planned("Kettles", text_of((KETTLE, SWITCH), CASE, (SCALE, MYTH)), 15)
    assert [texts(excerpt) for excerpt in plan.idea] == [[KETTLE, SWITCH]]
    assert texts(plan.example) == list(CASE)
    assert [texts(excerpt) for excerpt in plan.further] == [[SCALE]]
    assert texts(plan.pitfall) == [MYTH]


def test_a_listing_keeps_the_words_around_it_and_no_key_needs_it_in_view():
    lead, remark = "This program boils it:", "The call to `pot` returns because the water is hot."
    listing = Passage("let pot = boil();", code=True)
    plan = planned("Kettles", text_of((KETTLE, SWITCH, MYTH), lead, listing, remark), 15)
    assert texts(plan.example) == [lead, listing.text, remark]
    assert {spot.passage.text for spot in plan.spots} == {KETTLE, SWITCH, MYTH}


def test_what_points_at_a_figure_is_left_out_with_what_leans_on_it():
    pointing = (KETTLE, "Figure 3 shows the lid.", "It is drawn in red.", SWITCH)
    plan = planned("Kettles", text_of(pointing), 15)
    assert texts(plan.passages) == [KETTLE, SWITCH]


def test_a_pointer_stays_if_the_next_sentence_would_change_its_sense_without_it():
    pointer = "Figure 3 shows a kettle that is switched on with no water in it."
    upshot = "If a cook did this, the element would burn out because nothing cools it."
    plan = planned("Kettles", text_of((KETTLE, pointer, upshot), SWITCH), 15)
    assert texts(plan.passages) == [KETTLE, pointer, upshot, SWITCH]
    assert pointer not in [spot.passage.text for spot in plan.spots]

    with_a_hole = (KETTLE, "A dry kettle is shown in [link].", upshot)
    assert texts(planned("Kettles", text_of(with_a_hole, SWITCH), 15).passages) == [KETTLE, SWITCH]


def test_the_misconception_is_not_lifted_from_the_middle_of_a_paragraph():
    reason = "One reason is that the heat goes into steam."
    plan = planned("Kettles", text_of((KETTLE, MYTH, reason), SWITCH), 15)
    assert texts(plan.idea[0])[:3] == [KETTLE, MYTH, reason]


def test_the_labels_of_diagrams_and_bare_signs_are_left_out():
    plan = planned("Kettles", text_of("lid-hinge:", "spout:", KETTLE, "□", SWITCH), 15)
    assert texts(plan.passages) == [KETTLE, SWITCH]


def test_an_example_that_needs_a_table_does_not_take_the_next_one_with_it():
    first = ("Reading the Chart", "Use a table to find the time.", "It is three minutes.")
    second = ("Timing One Kettle", "Find the time for two litres.", "It is six minutes.")
    boxed = [Passage(text, trail=("Kettles", "Example")) for text in (*first, *second)]
    assert texts(planned("Kettles", text_of((KETTLE, SWITCH), *boxed), 15).example) == list(second)


def test_a_worked_example_that_needs_a_graph_is_not_shown_in_part():
    def box(text, anchor):
        return Passage(text, trail=("Kettles", "Example"), link=anchor)

    boxes = [box("Read the graph.", "#a"), box("So it is 4.", "#a"), box("Two and two.", "#b")]
    plan = planned("Kettles", text_of((KETTLE, SWITCH), *boxes), 15)
    assert texts(plan.example) == ["Two and two."]


def test_a_longer_sitting_reads_further_and_nothing_is_asked_that_was_not_taught():
    passages = text_of(*(f"Kettle number {n} sings because its spout is thin." for n in range(300)))
    short, long = planned("Kettles", passages, 15), planned("Kettles", passages, 45)
    assert len(short.passages) < len(long.passages) < len(passages)
    assert all(spot.passage in short.passages for spot in short.spots)


def test_a_formula_stays_whole_and_makes_no_link():
    assert literal(r"So $\lim_{x→0} x<1$ and [this]") == r"So $\lim_{x→0} x<1$ and \[this\]"
    assert "](" not in literal("$[a](http://b.test)$").replace(r"\](", "")


def outline(*rows):
    """Each row is a number of words, a page and the headings."""
    sections = [
        Section(number, number, page, (page, *trail), words, 5, 1)
        for number, (words, page, *trail) in enumerate(rows)
    ]
    return list(unit_outline.outline_of(sections))


FIVE_PAGES = [(400, name) for name in ("Pots", "Pans", "Woks", "Urns", "Jugs")]


def test_summaries_and_exercises_are_no_units():
    rows = [(1050, "Lids", "Hinges"), (400, "Lids", "Section Summary"), (900, "Lids", "Exercises")]
    assert outline(*FIVE_PAGES, *rows)[5:] == ["Hinges"]


def test_a_heading_keeps_its_text_on_both_sides_of_an_example():
    rows = [(500, "Lids", "Hinges"), (300, "Lids", "Hinges", "Example"), (400, "Lids", "Hinges")]
    assert outline(*FIVE_PAGES, *rows, (400, "Lids", "2.1 Knobs"))[5:] == ["Hinges", "Knobs"]


def test_a_page_without_headings_is_one_unit():
    assert outline(*FIVE_PAGES, *((200, "Lids", f"part {n}") for n in range(1, 6)))[5:] == ["Lids"]


def test_a_reference_page_is_taught_only_for_want_of_others():
    entries = [(500, "API", name) for name in ("pot.boil", "PotError", "set_lid")]
    assert len(outline(*FIVE_PAGES, *entries)) == 5
    assert outline(*entries) == ["pot.boil", "PotError", "set_lid"]
