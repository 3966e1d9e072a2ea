"""PDFs drawn here a row at a time, printed by Chromium, and as they were reported."""

import json
import shutil

import pytest

from tests.materials import drawn_pdf, read, texts, typed
from tutor.core.language import askable

START = "A kiln is cooled over a whole night because the glaze and the clay under it"
REST = "shrink at different rates."
WHOLE = f"{START} {REST}"
FILLER = "Wet clay is kept under plastic so that it stays soft until the next day's work."
COLUMN = [
    "Potters wedge their clay before they",
    "throw it because any pocket of air",
    "would swell in the heat of the kiln",
    "and burst the wall of the pot, which",
    "might then fall on its neighbours",
    "and spoil the work of a whole week.",
]
SLIDE = (420, 280)


def rows(lines, x=60, y=700, size=10):
    return [typed(line, x, y - 1.3 * size * n, size) for n, line in enumerate(lines)]


def shifted(*parts, x=60, y=700, size=10):
    """One row. Each part is a text, or its rise and a text."""
    shown = ""
    for part in parts:
        rise, text = part if isinstance(part, tuple) else (0, part)
        shown += f"/F {0.7 * size if rise else size} Tf {rise} Ts ({text}) Tj "
    return f"BT {x} {y} Td {shown} 0 Ts ET"


def naming(glyphs):
    """The options for a font that says which text some of its codes stand for."""
    pairs = " ".join(f"<{n:x}> <{text.encode('utf-16-be').hex()}>" for n, text in glyphs.items())
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    names = f"begincmap {codes} {len(glyphs)} beginbfchar {pairs} endbfchar endcmap"
    return {"font": "/Encoding/WinAnsiEncoding/ToUnicode 4 0 R", "more": [names]}


@pytest.fixture
def pdf(tmp_path):
    return lambda *pages, **options: drawn_pdf(tmp_path / "a.pdf", pages, **options)


def test_a_sentence_is_whole_across_pages_and_cited_where_it_starts(pdf):
    passages, _ = read(pdf(rows([FILLER, START]), rows([f"{REST} Then it is unpacked."])))
    assert [(passage.text, passage.page) for passage in passages] == [
        (FILLER, 1),
        (WHOLE, 1),
        ("Then it is unpacked.", 2),
    ]


def test_a_sentence_may_go_on_with_a_capital(pdf):
    start = "The whitest clay of all was dug for centuries from the hills around the town of"
    assert texts(pdf(rows([start]), rows(["Gaoling in China."]))) == [f"{start} Gaoling in China."]


def test_a_short_line_at_the_foot_is_not_joined_to_the_next_page(pdf):
    assert texts(pdf(rows([FILLER, "Clay and water"]), rows([FILLER])))[1] == "Clay and water"


def test_a_line_that_recurs_down_the_page_is_no_running_head(pdf):
    assert texts(pdf(*[rows([START, REST] * 4)] * 3)) == [WHOLE] * 12


def test_running_heads_and_page_numbers_stay_out(pdf):
    bodies = [[FILLER, START], [REST, FILLER], [FILLER]]
    pages = [
        [typed("A Handbook of Clay", 60, 800), *rows(body), typed(f"Page {n} of 3", 280, 40)]
        for n, body in enumerate(bodies, 1)
    ]
    assert texts(pdf(*pages)) == [FILLER, WHOLE, FILLER, FILLER]


@pytest.mark.parametrize("size", [8, 10])
def test_a_footnote_and_its_mark_are_left_out_and_named(pdf, size):
    first = [
        shifted("Stoneware", (4, "1"), " is fired hotter than earthenware, and so it holds water."),
        typed(START, 60, 687),
        shifted((3, "1"), " Some books call it by", y=90, size=size),
        typed("another name.", 60, 79, size),
    ]
    passages, left_out = read(pdf(first, rows([REST])))
    assert [passage.text for passage in passages] == [
        "Stoneware is fired hotter than earthenware, and so it holds water.",
        WHOLE,
    ]
    assert left_out == ["the footnotes on page 1"]


def test_footnotes_may_outweigh_the_body(pdf):
    notes = rows([f"{n} {FILLER}" for n in range(1, 13)], y=200, size=8)
    assert texts(pdf([*rows([FILLER] * 6), *notes])) == [FILLER] * 6


@pytest.mark.parametrize(
    ("caption", "size"),
    [("Figure 2: a kiln", 10), ("A kiln seen from above", 8), ("A kiln seen from above.", 10)],
)
def test_a_caption_comes_after_the_sentence_that_it_interrupts(pdf, caption, size):
    second = [typed(caption, 60, 500, size), typed(REST, 60, 460)]
    assert texts(pdf(rows([FILLER, START]), second)) == [FILLER, WHOLE, caption]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (0, 3, 1, 4, 2, 5)])
def test_columns_are_read_down_in_whichever_order_they_are_stored(pdf, order):
    drawn = [*rows(COLUMN[:3]), *rows(COLUMN[3:], x=320)]
    assert texts(pdf([drawn[n] for n in order])) == [" ".join(COLUMN)]


def test_a_tables_cells_are_kept_apart(pdf):
    cells = [*rows(["Cone", "6"]), *rows(["Degrees", "1222"], x=200)]
    assert texts(pdf([cells[n] for n in (0, 2, 1, 3)])) == ["Cone | Degrees", "6 | 1222"]


def test_a_turned_page_is_read_and_a_watermark_is_not(pdf):
    turned = ["0 1 -1 0 800 0 cm", *rows([START, REST])]
    watermark = "BT /F 40 Tf .7 .7 -.7 .7 100 300 Tm (DRAFT) Tj ET"
    marked = [typed(START, 60, 700), watermark, typed(REST, 60, 687)]
    assert texts(pdf(turned)) == [WHOLE]
    assert texts(pdf(marked)) == [WHOLE]


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("earthen-", "ware", "earthenware"),
        ("salt-", "glazed", "salt-glazed"),  # the document spells it so elsewhere
        ("wood-", "fired", "wood-fired"),  # both halves are its words
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("1200-", "1300", "1200-1300"),
    ],
)
def test_a_hyphen_at_the_end_of_a_row_stays_only_if_it_belongs(pdf, end, start, word):
    opening = "A salt-glazed jug is fired with wood, and the museum labels it as"
    assert texts(pdf(rows([f"{opening} {end}", f"{start} work."]))) == [f"{opening} {word} work."]


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["It has 10", (4, "6"), " pores."], "It has 10⁶ pores."),
        (["It is 10", (4, "-3"), " wide."], "It is 10⁻³ wide."),
        (["It gives off CO", (-2, "2"), " at first."], "It gives off CO₂ at first."),
        (["Binary 101", (-2, "2"), " is five."], "Binary 101₂ is five."),
        (["2", (4, "2k"), " is even."], "2^(2k) is even."),
        (["It is the 2", (4, "nd"), " firing."], "It is the 2nd firing."),
        (["It was built in 1850.", (4, "12"), ""], "It was built in 1850."),
    ],
)
def test_what_is_raised_or_lowered_never_becomes_another_number(pdf, parts, text):
    assert texts(pdf([shifted(*parts)])) == [text]


def test_a_fonts_own_raised_figure_is_a_power(pdf):
    """The glyph stands for a 6, and is drawn as a small raised figure on the same baseline."""
    assert texts(pdf([typed("It has 10³ pores.", 60, 700)], **naming({0xB3: "6"}))) == [
        "It has 10⁶ pores."
    ]


def test_numbers_set_apart_without_a_space_stay_apart(pdf):
    assert texts(pdf(["BT /F 10 Tf 8 Tc 60 700 Td (358) Tj ET"])) == ["3 5 8"]


def test_a_power_is_not_taken_for_the_mark_of_a_note(pdf):
    body = shifted("A shelf of 3 m", (4, "2"), " holds 10", (4, "2"), " small cups in one firing.")
    note = typed("2 Measured inside.", 60, 90, 8)
    assert texts(pdf([body, note])) == ["A shelf of 3 m² holds 10² small cups in one firing."]


def test_a_sentence_that_leads_into_a_stacked_formula_carries_no_question(pdf):
    lead = "Because clay loses water as it dries, the share by which it shrinks is"
    formula = [typed("s =", 200, 670), typed("12", 230, 680), typed("100", 228, 660)]
    passages, left_out = read(pdf([typed(lead, 60, 700), *formula, typed(FILLER, 60, 630)]))
    assert [askable.worth(passage) > 0 for passage in passages] == [False, True]
    assert "formulas" in left_out[0]


def test_a_heading_on_two_rows_is_one_and_a_drop_capital_joins_its_word(pdf):
    heading = rows(["Why pots crack", "in the kiln"], y=760, size=18)
    body = [typed("W", 60, 687, 30), *rows([FILLER[1:], FILLER], x=90)]
    passages, _ = read(pdf([*heading, *body]))
    assert (passages[0].trail, passages[0].text) == (("Why pots crack in the kiln",), FILLER)


def test_a_built_up_slide_is_read_once_under_its_title(pdf):
    bullets = ["• Thick walls dry slowly", "• thin rims dry first", "• Handles pull away"]
    steps = [bullets[:1], bullets[:2], bullets, [*bullets[:2], "• Handles pull away as they dry"]]
    slides = [
        [typed("Drying", 30, 255, 12), *rows(step, 30, 220, 11), typed("Pottery 101", 30, 10, 11)]
        for step in steps
    ]
    wrapped = [typed("Firing", 30, 255, 12), typed("• Heat turns clay to", 30, 220, 11)]
    passages, _ = read(pdf(*slides, [*wrapped, typed("Stoneware", 38, 206, 11)], size=SLIDE))
    assert [(passage.page, passage.trail, passage.text) for passage in passages] == [
        (1, ("Drying",), "Thick walls dry slowly"),
        (2, ("Drying",), "thin rims dry first"),
        (4, ("Drying",), "Handles pull away as they dry"),
        (5, ("Firing",), "Heat turns clay to Stoneware"),
    ]


@pytest.mark.parametrize(
    ("glyphs", "word"),
    [(["م", "لا", "س"], "سلام"), (["م", "\ufefc", "س"], "سلام"), (["ل", "لح", "ا"], "الحل")],
)
def test_a_right_to_left_ligature_keeps_its_order(pdf, glyphs, word):
    """The glyphs are drawn from left to right, and the font says what each stands for."""
    font = naming(dict(zip(b"ABC", glyphs, strict=True)))
    assert texts(pdf([typed("ABC", 60, 700)], **font)) == [word]


@pytest.mark.browser
def test_a_page_that_chromium_printed(tmp_path):
    from playwright.sync_api import sync_playwright

    arabic = "لا يجف الطين خلال 25 ساعة (تقريبا) في الظلام."
    # No colon: where the machine's font ends a page on one, it may as well end a paragraph.
    prose = [WHOLE.replace("A kiln", f"Kiln {n}") for n in range(150)]
    fraction = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_content(
            f"<h1>Kilns</h1><p>It has 10<sup>6</sup> pores, SO<sub>4</sub><sup>2−</sup> and "
            f"2{fraction} cups of ash.<p dir=rtl>{arabic}"
            f"<p style='columns: 2; text-align: justify'>{' '.join(prose)}"
        )
        margins = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
        page.pdf(path=tmp_path / "a.pdf", display_header_footer=True, margin=margins)
    formulas = "It has 10⁶ pores, SO₄²⁻ and 2 1/2 cups of ash."
    assert texts(tmp_path / "a.pdf") == [formulas, arabic, *prose]


@pytest.mark.shared
@pytest.mark.parametrize("number", ["05", "06", "17", "22"])
def test_the_reported_cases(shared, number):
    folder = shared / "reported" / "sources"
    cases = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
    (case,) = [case for case in cases if case["file"].startswith(number)]
    check, path = case["check"], folder / case["file"]
    for name, sentence in check.get("read_or_named", {}).items():
        assert sentence in texts(path / name)
    passages = read(path)[0] if path.is_file() else []
    text = "\n".join(passage.text for passage in passages)
    for wanted in check.get("sentences_must", []):
        assert wanted in text
    for wanted in check.get("sentences_once", []):
        assert text.count(wanted) == 1
    for unwanted in check.get("sentences_must_not", []):
        assert unwanted not in text
    assert {passage.heading for passage in passages} >= set(check.get("headings_must", []))
