"""A topic's file name."""

import re
import unicodedata
from difflib import SequenceMatcher

from tutor.core.errors import UsageError
from tutor.core.language.text import FILLER

MAX_SLUG_BYTES = 200
_SYMBOLS = {"+": "-plus", "#": "-sharp", "*": "-star"}
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # not file names on Windows


def plain_slug(topic: str) -> str:
    """The rule that other tools use, under which "C" and "C++" collide."""
    folded = unicodedata.normalize("NFKC", topic).lower()
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in folded)
    return "-".join(kept.split())


def slug(topic: str) -> str:
    """The plain rule, with symbols that tell topics apart (C++, C#, A*, .NET) spelt out."""
    spelt = re.sub(
        r"(?<=\w)(?:\+\+|[+#*](?!\w))",
        lambda m: "".join(map(_SYMBOLS.__getitem__, m[0])) + "-",
        topic,
    )
    name = plain_slug(re.sub(r"(?<!\S)\.(?=[^\W\d])", "dot-", spelt))
    if not name:
        raise UsageError("A topic needs a letter or a digit in its name.")
    if len(name.encode()) > MAX_SLUG_BYTES:
        raise UsageError(f"That topic's name is over {MAX_SLUG_BYTES} bytes. Give a shorter one.")
    return f"{name}-topic" if _DEVICES.fullmatch(name) else name


def near(first: str, second: str) -> bool:
    """Whether two slugs may mean one topic: a typo, or one's words within the other's."""
    one, other = (
        {w.removesuffix("s") for w in s.split("-") if w not in FILLER} for s in (first, second)
    )
    if one and other and (one <= other or other <= one):
        return not (one ^ other) & {"plu", "sharp", "star"}
    return SequenceMatcher(None, first, second).ratio() >= 0.82
