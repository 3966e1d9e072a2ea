"""Which script a text is written in, as far as that decides which encoder can read it."""

import unicodedata
from enum import StrEnum

LAST_LATIN_LETTER = "\u024f"
WIDE_LETTER = 3  # a Chinese, Japanese or Korean character says about as much as three letters
SYMBOLS_ALLOWED = 2  # letters such as π, which leave a short text in the script of its subject


class Script(StrEnum):
    LATIN = "latin"
    OTHER = "other"

    @classmethod
    def of(cls, *texts: str) -> "Script":
        """Latin if each of the texts is mostly in that."""
        return cls.LATIN if all(map(_is_latin, texts)) else cls.OTHER


def _is_latin(text: str) -> bool:
    latin = other = 0
    for letter in filter(str.isalpha, text):
        if letter <= LAST_LATIN_LETTER:
            latin += 1
        else:
            other += WIDE_LETTER if unicodedata.east_asian_width(letter) == "W" else 1
    return other <= max(latin, SYMBOLS_ALLOWED)
