"""Text made fit to show: safe for a terminal, on one line, or cut to a length."""

import re

# Escape codes, other controls, direction overrides, and halves of a surrogate pair.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Printable text, with one space for each run of spaces and line breaks."""
    return printable(" ".join(text.split()))


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words and ending in "…" if cut."""
    line = one_line(text)
    if len(line) <= limit:
        return line
    whole_words = line[: limit - 1].rsplit(" ", 1)[0]
    return f"{whole_words}…"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 card", "2 cards"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
