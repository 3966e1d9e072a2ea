"""Plain-text rules shared by the log, the screen and the checks on a model's writing."""

import re
import unicodedata

# Escape codes, other controls, direction overrides, and halves of a surrogate pair.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)\s+|(?<=[。！？])|\n+")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_FILLER_WORDS = """a an and are as at be because been but by can do does for from has have how if in
into is it its of on or so than that the their them then there these they this to was were what
when which while who why will with would you your"""
FILLER = frozenset(_FILLER_WORDS.split())
_OPENING = re.compile(r"\s*([^\n]{8,}?(?:[.!?](?=\s|\Z)|[。！？]))\s*")


def printable(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, limit: int) -> str:
    line = one_line(text)
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def unrepeated(text: str, earlier: str) -> str:
    """Without opening sentences copied from `earlier`, and empty while it may be one."""
    while (first := _OPENING.match(text)) and first[1] in earlier:
        text = text[first.end() :]
    return "" if text.strip() in earlier else text


def as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。", "！", "？")) else f"{text}."


def words(text: str) -> list[str]:
    """Lower-case words; in Chinese and Japanese, characters."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut so that "moves" and "moved" compare equal."""
    return {
        re.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word)[:7]
        for word in words(text)
        if word not in FILLER
    }


def likeness(first: str, second: str) -> float:
    """The share of their meaningful words that two texts have in common."""
    one, other = stems(first), stems(second)
    return len(one & other) / len(one | other) if one or other else 1.0
