import pytest

from tutor.core.language.sentences import sentences, spans, unrepeated, wrapped_sentences
from tutor.core.language.words import likeness, stems

EARLIER = "1. Water warms in the sun. It then rises as vapour. 水受热之后就会变成水蒸气。"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Water warms in the sun. It then rises as vapour.\n\nA pot boils.", "A pot boils."),
        ("水受热之后就会变成水蒸气。例如烧水。", "例如烧水。"),
        ("Water warms in a pot. It then rises as vapour.", None),
        ("1. Fill a pot.", None),
    ],
)
def test_only_a_copied_opening_is_cut_and_nothing_streamed_is_taken_back(text, kept):
    assert unrepeated(text, EARLIER) == (kept or text)
    assert all((kept or text).startswith(unrepeated(text[:n], EARLIER)) for n in range(len(text)))


@pytest.mark.parametrize(
    "expected",
    [
        ["The `?` operator returns early.", "Use `a.b()` or `panic!` instead."],
        ["It ends with `x`.", "`y` comes next."],
        ["There are $n! = 1 . 2$ orders.", "Count them."],
        ["It costs $5.", "The other costs $6."],
        ["See Fig. 2, e.g. the 3.5 m wall.", "It leans."],
        ["Import java.util.List first.", "Then go on."],
        ["it moves.", "the old name is gone"],
        ["He said “stop.”", "Nobody did."],
        ["Half a pair \ud83d is here.", "😀 is whole."],
    ],
)
def test_a_sentence_ends_where_a_reader_would_end_it(expected):
    assert sentences(" ".join(expected)) == expected


def test_chinese_needs_no_space_between_sentences():
    assert sentences("你好。再见。") == ["你好。", "再见。"]


def test_a_line_break_ends_a_sentence_unless_the_prose_is_wrapped():
    text = "Water warms\nin the sun. It rises\n\nRain"
    assert sentences(text) == ["Water warms", "in the sun.", "It rises", "Rain"]
    assert wrapped_sentences(text) == ["Water warms\nin the sun.", "It rises", "Rain"]


def test_spans_leave_out_the_space_around_sentences():
    assert spans("  Él ríe.  Go on. ") == [(2, 9), (11, 17)]
    assert spans(" \n") == []


def test_forms_of_one_word_share_a_stem_and_different_words_do_not():
    assert stems("moves") == stems("moved") == stems("moving")
    assert stems("photosynthesis") != stems("photosystem")


@pytest.mark.parametrize(
    ("first", "second", "share"),
    [
        ("x + 1", "x - 1", 0.5),
        ("x+1", "x-1", 0.5),
        ("x − 1", "x-1", 1.0),
        ("count * 2", "count / 2", 0.5),
        ("-3", "3", 0.5),
        ("a *well-known* rule", "the well known rules", 1.0),
    ],
)
def test_likeness_counts_operators_but_not_punctuation(first, second, share):
    assert likeness(first, second) == share
