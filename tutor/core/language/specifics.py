"""The numbers, flags and names from code in a text. In these, a near match is a wrong one."""

import re

from tutor.core.language.words import likeness
from tutor.core.passage import Passage

_SPECIFIC = re.compile(
    r"""
      (?<![\w-])--?[a-z][\w-]*           # a flag
    | \d+(?:[.,]\d+)*                    # a number, or a version
    | \b[^\W\d]\w*(?:[._/]\w{2,})+       # a dotted name, a snake_case one, or a path
    """,
    re.I | re.X,
)
_THOUSANDS_OR_TRAILING_ZEROS = re.compile(r"(?<=\d),(?=\d{3})|(?<=\d)\.0+$")
SAME_STATEMENT = 0.5  # how alike two sentences are, figures aside, if they speak of one thing


def specifics(text: str) -> set[str]:
    found = set(_SPECIFIC.findall(text))
    for span in re.findall(r"`([^`\n]+)`", text):
        found.update(re.findall(r"[\w.-]*\w", span))
    return {_THOUSANDS_OR_TRAILING_ZEROS.sub("", item).casefold() for item in found}


def has_specifics(text: str, claim: str) -> bool:
    """Whether the text holds every figure and name that the claim does."""
    plain_words = set(re.findall(r"[^\W\d][\w-]*", text.casefold()))
    return specifics(claim) <= specifics(text) | plain_words


def conflict(first: Passage, second: Passage) -> bool:
    """Whether two pages say much the same, with different figures."""
    if first.page_url == second.page_url:
        return False
    one, other = specifics(first.text), specifics(second.text)
    if one <= other or other <= one:
        return False
    bare_first, bare_second = _SPECIFIC.sub(" ", first.text), _SPECIFIC.sub(" ", second.text)
    return likeness(bare_first, bare_second) >= SAME_STATEMENT
