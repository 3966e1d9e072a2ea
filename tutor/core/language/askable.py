"""Which sentences of a source can carry a question, and which kind of question."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from tutor.core.language.pleas import pleads
from tutor.core.language.text import stems, words
from tutor.core.passage import Passage


class Angle(StrEnum):
    """What a question asks about its sentence. All but `FACT` test understanding."""

    REASON = "reason"
    CONTRAST = "contrast"
    CONSEQUENCE = "consequence"
    CONDITION = "condition"
    FACT = "fact"


_SIGNS = {
    Angle.REASON: (
        3.0,
        r"\b(because|so that|in order to|the reason|due to|that['’]s why|to (ensure|avoid|prevent)"
        r"|porque|parce que|weil|потому что)\b|(^|, )since\b|因为|由于|为了|ため",
    ),
    Angle.CONTRAST: (
        2.0,
        r"\b(whereas|unlike|rather than|instead|in contrast|difference|differs?|[a-z]+er than"
        r"|(more|less) \w+ than|as opposed to|not only)\b|, (but|while)\b|而不是|不同|区别|相比",
    ),
    Angle.CONSEQUENCE: (
        2.0,
        r"\b(therefore|thus|hence|as a result|means|leads? to|results? in|causes?|prevents?"
        r"|allows?|ensures?|enables?|helps?|forces?|guarantees?)\b|(^|, )so\b|所以|因此|导致|意味",
    ),
    Angle.CONDITION: (
        2.0,
        r"\b(if|unless|when|whenever|as long as|must|requires?|should|cannot|can['’]t)\b"
        r"|如果|必须|除非|需要|应该",
    ),
}
_POINTS_ELSEWHERE = re.compile(
    r"\b(figure|listing|table|exercise|chapter|appendix|section|slide|lemma|corollary)s? [\dA-Z]\b"
    r"|\b(figure|listing|table|exercise|chapter|section|lemma)s? \d"
    r"|\b(this|next|last|that) (figure|table|exercise|chapter|section|slide|lemma)\b"
    r"|\b(above|below)\b(?! (\d|a|an|the|its|their|zero)\b|\s\d)|\b(the|as) follow(ing|s)\b"
    r"|\b(earlier|previous(ly)?|let['’]s|suppose|hint|on the (left|right))\b"
    r"|\b(we|you|i)(['’]ll| will) (now )?(see|discuss|cover|look|talk|learn|show|explore)\b"
    r"|\bthis (code|example|book|video|program|listing|proof)\b|^(prove|describe|show|consider)\b"
    r"|\b(our examples|recall that|for now|get used to|want to look|talked about|handbook)\b"
    r"|\b(when|once) you (understand|finish|master)\b|\bgood news\b"
    r"|https?://|©|\bcopyright\b",
    re.I,
)
_LEANS_BACK = re.compile(
    r"\(|\W*((but|so|thus),? )?(this|that|these|those|it|they|he|she|which|here|and|otherwise)\b",
    re.I,
)
_VARIABLE = re.compile(
    r"↵|\b(of|in|to|from|for|than|as|by|with|and|that|if|let|since|then) "
    r"([b-df-hj-np-tv-xzB-HJ-Z]\d?|(?<=[a-z] )A)(?![\w'’+#.-]\w|[\w+#])|\([A-Z]\)|[A-Z]{20}|\{"
)
_CHATTY = re.compile(r"\b(I|my|me)\b|[!“\"]")
_DAMAGED = re.compile(r"[\ufffd\ue000-\uf8ff]")
_NOT_TAUGHT = re.compile(
    r"[\d.\s]*(exercises|bibliography|segment index|(table of )?contents|acknowledge?ments?"
    r"|about the authors?|licen[cs]e|copyright|further reading)$",
    re.I,
)
_MAY_BE_A_LIST = re.compile(r"[\d.\s]*(references|resources|index|problems)$", re.I)
_QUESTION_WORD = re.compile(r"\b(what|which|who|where|when|how|name)\b|什么|哪|谁|多少", re.I)
_UNDERSTANDING = re.compile(
    r"\b(why|how(?! (many|much|long|old|often))|under what|in what (way|case|situation)"
    r"|when (should|can|must|is|are|does|do|would|will)|what (\w+ ){0,3}"
    r"(happens?|happen|makes|causes|follows|differences?|effects?|consequences?|results?|purpose"
    r"|reason|advantages?|benefits?|drawbacks?|risks?|hazards?|problem|conditions?|implications?|role)"
    r"|what (must|should|would)|differ|leads? to|result in|allows?|enables?|impl(y|ies))\b"
    r"|为什么|为何|如何|怎样|区别|不同|什么(情况|条件|影响|后果|结果|好处)|なぜ|どのように",
    re.I,
)
_COMMON = stems("we our us s t ll not no all some any more other one two use also just now like")
LEAST_WORDS, MOST_WORDS = 8, 60


def length(text: str) -> int:
    """In words, two characters of Chinese or Japanese counting as one."""
    return round(sum(0.5 if "\u3040" <= word <= "\u9fff" else 1 for word in words(text)))


def angle(sentence: str) -> Angle:
    found = (kind for kind, (_, signs) in _SIGNS.items() if re.search(signs, sentence, re.I))
    return next(found, Angle.FACT)


def is_taught(trail: tuple[str, ...], askable: int = 1) -> bool:
    """A "References" with nothing `askable` is a list of books, and else a chapter on C++."""
    is_list = not askable and any(map(_MAY_BE_A_LIST.match, trail[-1:]))
    return not is_list and not any(map(_NOT_TAUGHT.match, trail))


def worth(line: Passage) -> float:
    """Zero if no question can rest on the line; more for one that explains and stands alone."""
    text = line.text
    if line.code or not LEAST_WORDS <= length(text) <= MOST_WORDS or " | " in text:
        return 0
    if text.endswith(("?", "？", ":", "：")) or not is_taught(line.trail):
        return 0
    symbols = len(re.findall(r"[=<>+\[\]{}\\^|⇡∑≤≥∈]", re.sub(r"`[^`]*`", "", text)))
    if _VARIABLE.search(re.sub(r"`[^`]*`", "", text)):
        return 0  # it means nothing away from the proof or example that defines it
    if symbols > 2 or _DAMAGED.search(text) or _POINTS_ELSEWHERE.search(text) or pleads(text):
        return 0
    kind = angle(text)
    value = 1 + (_SIGNS[kind][0] if kind is not Angle.FACT else 0)
    names = len(re.findall(r"`\w{1,2}`|(?<![\w'’`-])[b-zB-HJ-Z](?![\w'’`.-])|\d+", text))
    doubts = bool(_LEANS_BACK.match(text)) + bool(_CHATTY.search(text)) + min(names, 3) + symbols
    return round(value * 0.6**doubts * (1 if 12 <= length(text) <= 40 else 0.8), 3)


def worths(section: Sequence[Passage]) -> list[float]:
    """A line counts for more, the more it uses the words that its section keeps coming back to."""
    own = [stems(line.text) - _COMMON for line in section]
    uses = Counter(stem for found in own for stem in found)
    titled = stems(section[0].heading)
    listed = sum(
        length(line.text) < LEAST_WORDS or bool(re.search(r"\d{4}|http", line.text))
        for line in section
    )
    if _MAY_BE_A_LIST.match(section[0].heading) and listed >= len(section) / 2:
        return [0] * len(section)
    weights = [
        sum(min(uses[stem] - 1, 4) + 4 * (stem in titled) for stem in found) / (len(found) + 5)
        for found in own
    ]
    top = max(weights) or 1
    pairs = zip(section, weights, strict=True)
    return [round(worth(line) * (0.4 + 0.6 * weight / top), 3) for line, weight in pairs]


def tests_understanding(question: str) -> bool:
    """Whether it asks for a reason, condition, consequence or contrast, by its wording.

    A question in a language whose words these rules don't know has the benefit of the doubt.
    """
    return bool(_UNDERSTANDING.search(question)) or not _QUESTION_WORD.search(question)
