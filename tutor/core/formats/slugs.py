"""A topic's file name."""

import re
import unicodedata
from difflib import SequenceMatcher

from tutor.core.errors import UsageError
from tutor.core.language.words import FILLER

MAX_SLUG_BYTES = 200
TYPO_LIKENESS = 0.82
_SYMBOLS = {"+": "-plus", "#": "-sharp", "*": "-star"}
_TRAILING_SYMBOLS = re.compile(r"(?<=\w)(?:\+\+|[+#*](?!\w))")
_LEADING_DOT = re.compile(r"(?<!\S)\.(?=[^\W\d])")
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # not file names on Windows


def plain_slug(topic: str) -> str:
    """The rule that other tools use, under which "C" and "C++" collide."""
    folded = unicodedata.normalize("NFKC", topic).lower()
    spaced = "".join(character if _is_kept(character) else " " for character in folded)
    return "-".join(spaced.split())


def _is_kept(character: str) -> bool:
    """Letters, numbers and marks, such as the vowel signs of Hindi."""
    return unicodedata.category(character)[0] in "LNM"


def slug(topic: str) -> str:
    """The plain rule, with symbols that tell topics apart (C++, C#, A*, .NET) spelt out."""
    spelt = _TRAILING_SYMBOLS.sub(_spelt_out, topic)
    name = plain_slug(_LEADING_DOT.sub("dot-", spelt))
    if not name:
        raise UsageError("A topic needs a letter or a digit in its name.")
    if len(name.encode()) > MAX_SLUG_BYTES:
        raise UsageError(f"That topic's name is over {MAX_SLUG_BYTES} bytes. Give a shorter one.")
    return f"{name}-topic" if _DEVICES.fullmatch(name) else name


def _spelt_out(symbols: re.Match[str]) -> str:
    return "".join(_SYMBOLS[symbol] for symbol in symbols[0]) + "-"


def near(first: str, second: str) -> bool:
    """Whether two slugs may mean one topic: a typo, or one's words within the other's."""
    one, other = _singular_words(first), _singular_words(second)
    if one and other and (one <= other or other <= one):
        symbols = _singular_words("plus-sharp-star")
        differ_by_a_symbol = bool((one ^ other) & symbols)  # C is not C++
        return not differ_by_a_symbol
    return SequenceMatcher(None, first, second).ratio() >= TYPO_LIKENESS


def _singular_words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in name.split("-") if word not in FILLER}
