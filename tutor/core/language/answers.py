"""What code can tell from a learner's reply, with no model."""

import re
from collections.abc import Sequence

from tutor.core.grading import Confidence
from tutor.core.language.text import words

TAGS = tuple(tag.value for tag in Confidence if tag is not Confidence.UNTAGGED)
_TAG = "|".join(TAGS)
_LABEL = r"(?:conf(?:idence)?\s?[:=]\s?)"
# A tag must be set apart from the answer: "not sure", "yes, mostly" and "cut in half" hold none.
_TAG_LAST = re.compile(
    rf"""(?: (?<=\s)[(\[]{_LABEL}?(?P<a>{_TAG})[)\]]
           | (?:\n|\s(?:--?|[–—|/·])\s|(?<=[.!?])\s|[,;]?\s(?={_LABEL})|\s\#) {_LABEL}?(?P<b>{_TAG})
           | [,;]\s(?P<c>sure|guessing) )[.!]?\s*\Z""",
    re.I | re.X,
)
_TAG_FIRST = re.compile(rf"\s*(?:[(\[]{_LABEL}?(?P<a>{_TAG})[)\]]|(?P<b>{_TAG}):)\s+", re.I)
_GIVES_UP = re.compile(
    r"(sorry |honestly )?(i (really )?(don t|dont|do not|can t|cannot) (know|remember|recall)"
    r"|(don t|dont) (know|remember)|(i have )?no (idea|clue)|idk|dunno"
    r"|(just )?tell me( the answer)?|i give up|i forg[oe]t|(i m )?not sure"
    r"|no (lo )?s[eé]|ni idea|je ne sais pas|keine ahnung|(ich )?weiss (es )?nicht|não sei"
    r"|non lo so|(я )?не знаю|(我 )?不 知 道|わ か り ま せ ん)( sorry| yet)?"
)
_ASKS = re.compile(
    r"((wait|sorry|hmm|but|so)\W+)?(what|why|how|which|where|who|(can|could|would) you|do you mean"
    r"|¿?(qué|por qué|cómo|puedes)|pourquoi|comment|qu'est"
    r"|warum|was (ist|heißt|bedeutet)|почему|что)"
    r"\b[^?\n]*\?|(为什么|什么|怎么)[^？\n]*[?？]",
    re.I,
)


def split_tag(reply: str) -> tuple[str, Confidence | None]:
    """The answer as typed, and the confidence tag typed with it, if any."""
    if found := _TAG_LAST.search(reply):
        answer = reply[: found.start()].rstrip()
    elif found := _TAG_FIRST.match(reply):
        answer = reply[found.end() :]
    if not found or not answer.strip():
        return reply, None
    bracketed = found.lastgroup == "a" or re.search(_LABEL, found[0], re.I)
    by_dash = found[0].lstrip().startswith(("-", "–", "—")) and not re.search(r"[=\d]", answer)
    if "half" in found[0].casefold() and not (bracketed or by_dash):
        return reply, None  # as often a quantity as a tag
    return answer, Confidence(found[found.lastgroup or 0].casefold().replace("ı", "i"))


def _in_key(reply: str, key: str) -> bool:
    """`?` is an answer in Rust, and so are "no sé" and "¿cómo te llamas?" in Spanish."""
    if said := " ".join(words(reply)):
        return f" {said} " in f" {' '.join(words(key))} "
    return bool(reply.strip()) and reply.strip() in re.split(r"[\s`'\"“”()]", key.removesuffix("."))


def gives_up(answer: str, key: str = "") -> bool:
    """An empty answer or "I don't know"."""
    blank = not answer.strip(" \t\r\n?.…")
    return bool(blank or _GIVES_UP.fullmatch(" ".join(words(answer)))) and not _in_key(answer, key)


def asks_back(reply: str, key: str = "") -> bool:
    """A question for the tutor. A hesitant answer ("is it NULL?") is not one."""
    return bool(_ASKS.fullmatch(reply.strip())) and not _in_key(reply, key)


def pick(reply: str, choices: Sequence[str]) -> int | None:
    """The choice that a reply names, by its number or its opening words."""
    typed = reply.strip().rstrip(".)").casefold()
    numbers = [str(number) for number in range(1, len(choices) + 1)]
    if typed in numbers:
        return numbers.index(typed)
    named = [i for i, choice in enumerate(choices) if typed and choice.casefold().startswith(typed)]
    return named[0] if len(named) == 1 else None
