import pytest

from tutor.core.language.text import unrepeated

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
