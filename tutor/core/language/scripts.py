"""Which script a text is written in, as far as that decides which encoder can read it."""

import re
import unicodedata
from enum import StrEnum

from tutor.core.language.folding import folded

WIDE_LETTER = 3  # a Chinese, Japanese or Korean character says about as much as three letters
_GREEK_SYMBOLS = re.compile(r"(?<![Ά-ώ])[Ά-ώ]{1,2}(?![Ά-ώ])")  # as in a formula, and so no word


class Script(StrEnum):
    LATIN = "latin"
    OTHER = "other"

    @classmethod
    def of(cls, *texts: str) -> "Script":
        """Latin if each of the texts is mostly in that."""
        return cls.LATIN if all(map(_is_latin, texts)) else cls.OTHER


def _is_latin(text: str) -> bool:
    plain = folded(text)  # mathematical and full-width letters are Latin
    latin = other = 0
    for letter in filter(str.isalpha, _GREEK_SYMBOLS.sub("", plain)):
        if unicodedata.name(letter, "").startswith("LATIN"):
            latin += 1
        else:
            other += WIDE_LETTER if unicodedata.east_asian_width(letter) == "W" else 1
    return other <= latin
