"""Words by which a textbook signals what a sentence is doing.

They only rank sentences and choose among them. A sentence that they misjudge is still the source's
own, so a mistake here makes a lesson less well arranged, and never false.
"""

import re

_ELSEWHERE = re.compile(
    r"""
      \b(fig(ure|\.)|table|exercise|chapter|appendix|section|slide|equation)s?\ [\dA-Z](?![a-z])
    | \b(this|next|last|that|previous|following|later|earlier|the)\ (figure|diagram|graph|chapter
        |section|slide|module|tutorial|book|panel)s?\b
    | \b(we|you|i)(['’]ll|\ will)\ (\w+\ )?(see|discuss|cover|look|talk|learn|show|explore|examine
        |explain|describe|return|focus|go)\b
    | \b(we|you)(['’]ve|\ have)?\ (already\ )?(saw|seen|discussed|covered|mentioned|talked
        |learned)\b
    | \b(discussed|described|covered|explained|mentioned|shown|introduced)\ (in|above|below|earlier
        |later|previously)\b
    | ^\(?(see|visit|watch|click|read)\b | \[link\] | https?://
    """,
    re.I | re.X,
)
_AT_AN_EXAMPLE = re.compile(
    r"""
      \blistings?\ \d | \b(this|that|the|our|previous|preceding|following|first|second|last)
        \ (\w+\ )?(example|listing|snippet|output|query|line)s?\b
    | \b(this|that|our|following|preceding)\ (code|program)\b
    | \b(above|below|here|as\ follows|like\ (this|so)|let['’]s|let\ us)\b
    | `[a-z]\d?`
    """,
    re.I | re.X,
)
_CAPTION = re.compile(r"(listing|figure|table|example)\ [\d.-]+[:.]|filename:", re.I)
_OPENS_AN_EXAMPLE = re.compile(
    r"\b(for (example|instance)|an example|suppose|imagine|consider|por ejemplo|par exemple"
    r"|zum beispiel|per esempio|por exemplo|например)\b|例如|比如|例えば",
    re.I,
)
_DEFINES = re.compile(
    r"\b(is|are) (called|known as|defined as|an?|the)\b|\b(known as|we call|refers? to|means)\b",
    re.I,
)
_LEANS_BACK = re.compile(
    r"\W*(this|that|these|those|it|they|he|she|such|instead|however|but|and|so|thus|also|then"
    r"|therefore|otherwise|in (this|that) case)\b",
    re.I,
)
# How strongly each pattern suggests that a sentence is correcting a likely belief.
_CORRECTS = (
    (4, r"\b(misconception|mistake|myth|confus\w+|tempting|(might|may) (think|expect|seem))\b"),
    (2, r"\b(not|never|cannot|no longer)\b|n['’]t\b|不"),
    (1, r"\b(however|but|even (if|though)|although|rather than|instead|unlike|actually|only)\b"),
    (1, r"\b(note that|because|necessarily|always)\b"),
)


def points_elsewhere(sentence: str) -> bool:
    """Whether it speaks of a figure, another chapter or the book, which a lesson doesn't show."""
    return bool(_ELSEWHERE.search(sentence) or _CAPTION.match(sentence))


def points_at_an_example(sentence: str) -> bool:
    """Whether it only makes sense beside a listing or a worked case."""
    return bool(_AT_AN_EXAMPLE.search(sentence)) or sentence.endswith((":", "："))


def opens_an_example(sentence: str) -> bool:
    return bool(_OPENS_AN_EXAMPLE.search(sentence))


def defines(sentence: str) -> bool:
    return bool(_DEFINES.search(sentence))


def leans_back(sentence: str) -> bool:
    """Whether it opens with a word that needs the sentence before."""
    return bool(_LEANS_BACK.match(sentence))


def correction(sentence: str) -> int:
    """Zero for a plain statement; more, the more it seems to set a likely belief right."""
    return sum(weight for weight, pattern in _CORRECTS if re.search(pattern, sentence, re.I))
