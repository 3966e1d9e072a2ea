"""What a figure may come to where part of it is written in another language's words."""

import math
import re
import unicodedata
from itertools import groupby, takewhile

KOREAN = {"백": 1e2, "천": 1e3, "만": 1e4, "억": 1e8, "조": 1e12}  # Unicode gives these no value
POWERS = [10.0**power for power in range(3, 13)]
# Its like in languages of Latin script, or any word in an alphabet from Greek to Thai.
_MAY_BE_A_MILLION = re.compile(r"(?i)mil|mio|tausend|lakh|crore|[α-ω]{3}|[\u0400-\u0e7f]")


def scales(word: str) -> list[float]:
    """By what the word after a figure may multiply it, as 万 and millones do. By 1, at least."""
    if factors := list(takewhile(bool, map(_value, word))):
        return [1, math.prod(factors)]
    return [1, *POWERS] if _MAY_BE_A_MILLION.match(word) else [1]


def may_spell(text: str, number: float) -> bool:
    """Whether the text may have that number in Chinese or Japanese numerals."""
    without_scales = re.sub(r"(?<=\d) ?[^\W\d_]", " ", text)
    for is_numeral, signs in groupby(without_scales, key=lambda sign: _value(sign) > 0):
        values = list(map(_value, signs))
        is_compound = len(values) > 1 and number > 10
        if is_numeral and (is_compound or values == [number]):
            return True
    return False


def _value(sign: str) -> float:
    return unicodedata.numeric(sign, KOREAN.get(sign, 0)) if sign.isalpha() else 0
