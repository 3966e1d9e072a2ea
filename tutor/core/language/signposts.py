"""Words by which a textbook signals what a sentence is doing.

They only rank sentences and choose among them. A sentence that they misjudge is still the source's
own, so a mistake here makes a lesson less well arranged, and never false.
"""

import re
from itertools import takewhile

from tutor.core.passage import is_stretch

_ELSEWHERE = re.compile(
    r"""
      \b(fig(ure|\.)|table|exercise|chapter|appendix|section|slide|equation)s?\ [\dA-Z](?![a-z])
    | \b(this|next|last|that|previous|following|later|earlier|the)\ (figure|diagram|graph|chapter
        |section|slide|tutorial|book|panel)s?\b | \bthis\ module\b
    | \b(we|you|i)(['’]ll|\ will)\ (\w+\ )?(see|discuss|cover|look|talk|learn|show|explore|examine
        |explain|describe|return|focus|go)\b
    | \b(we|you)(['’]ve|\ have)?\ (already\ )?(saw|seen|discussed|covered|mentioned|talked
        |learned)\b
    | \b(discussed|described|covered|explained|mentioned|shown|introduced)\ (in|above|below|earlier
        |later|previously)\b
    | \brefer\ to\ (?-i:[A-Z]) | \bthe\ next\ (theorem|example)\b | \b(dotted|dashed)\ line\b
    | (?-i:\b[Pp]oint\ [A-Z]\b) | \bas\ we\ shall\ see\b | \b(the|this|its)\ graph\b
    | ^\(?(see|visit|watch|click|read)\b | \[link\] | https?://
    """,
    re.I | re.X,
)
_AT_AN_EXAMPLE = re.compile(
    r"""
      \blistings?\ \d | \b(this|that|the|our|previous|preceding|following|first|second|last)
        \ (\w+\ )?(example|listing|snippet|output|query|line)s?\b
    | \b(this|that|our|following|preceding)\ (code|program|function|variable|call)\b
    | \b(above|below|here|as\ follows|like\ (this|so)|let['’]s|let\ us|as\ you\ can\ see)\b
    | \bin\ (this|that|our)\ case\b
    | `[a-z]\d?`
    """,
    re.I | re.X,
)
_ERRAND = re.compile(
    r"^\(?(see|visit|watch|click|read|refer)\b|\[link\]|https?://|['’]ll\b|\b(we|you|i) will\b"
    r"|\b(graph|line|point|panel|axis|curve)s?\b",
    re.I,
)
_CAPTION = re.compile(r"(listing|figure|table|example)\ [\d.-]+[:.]|filename:", re.I)
_OPENS_AN_EXAMPLE = re.compile(
    r"^(\w+,? ){0,2}?(for (example|instance)|(an|another|one) (\w+ )?example|suppose|imagine)\b"
    r"|^(now,? )?(consider|think of)\b"
    r"|^(por ejemplo|par exemple|zum beispiel|per esempio|por exemplo"
    r"|например)\b|例如|比如|例えば",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(we|our|us)\b", re.I)
_GENERAL = re.compile(r"(if|when|whenever|to|in general)\b|we (can|call|say)\b(?! see)", re.I)
_PICTURE = re.compile(
    r"\[link\]|\b(fig(ure|\.)|table) \d|\b(the|this|its) (figure|graph|diagram|panel)\b"
    r"|\b(vertical|horizontal) axis\b|\b(shaded|dashed)\b|(?-i:\bpoint [A-Z]\b)",
    re.I,
)
_ANNOUNCES = re.compile(
    r"^(let['’]s|let us)\b|\b(as shown in|in) listing \d|^listing \d\S* \w", re.I
)
_POINTS_BACK = re.compile(
    r"\b(this|these|those|also|again|additionally|in addition|former|latter|similar(ly)?)\b"
    r"|^(let|we|by the same|another|one|finally|first|second|third|for now|yet|note)\b|^\w+ly\b",
    re.I,
)
_DEFINES = re.compile(
    r"\b(is|are) (called|known as|defined as|an?|the)\b|\b(known as|we call|refers? to|means)\b",
    re.I,
)
_TERM_NAMED = re.compile(r"\b(known as|called|we call \w+) (an? |the )?(?P<term>\S+( \S+)?)\W*$")
_TERM_OPENING = re.compile(r"(An? |The )?(?P<term>\S+( \S+){0,2}) (is|are) (an?|the|like|defined) ")
_ONLY_ANNOUNCES = re.compile(
    r"\b(several|various|different|many|some|certain|a number of|a variety of|a few) (\w+ )?"
    r"(ways|reasons|kinds|types|factors|things|steps|conditions|decisions|situations|cases)\b"
    r"|\b(is|are) (very )?(important|useful|essential|complex|convenient)\b"
    r"|^(sometimes|to understand)\b|\bwe (now|begin|introduce|turn)\b|\ba number of\b",
    re.I,
)
_LEANS_BACK = re.compile(
    r"\W*(this|that|these|those|it|they|he|she|such|instead|however|but|and|nor|so|thus|also|then"
    r"|therefore|otherwise|in (this|that|these) (case|situation)s?"
    r"|the (following|next|same) (year|month|week|day))\b",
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


def is_only_a_pointer(sentence: str) -> bool:
    """Whether it is a caption, an errand or a promise, or has a hole where a link stood."""
    return bool(_ERRAND.search(sentence) or _CAPTION.match(sentence))


def is_particular(sentence: str) -> bool:
    """Whether it only makes sense beside a listing or a worked case."""
    if _AT_AN_EXAMPLE.search(sentence) or sentence.endswith((":", "：", "?", "？")):
        return True
    # An author who says "we" of some code is telling what they did, and not how things are.
    return "`" in sentence and bool(_FIRST_PERSON.search(sentence)) and not _GENERAL.match(sentence)


def opens_an_example(sentence: str) -> bool:
    return bool(_OPENS_AN_EXAMPLE.search(sentence))


def needs_a_picture(sentence: str) -> bool:
    return bool(_PICTURE.search(sentence) or re.search(r"\b(graph|table)s?\b", sentence, re.I))


def describes_a_picture(paragraph: str) -> bool:
    """Whether it reads a figure out, so that none of it can be followed without one."""
    return len(_PICTURE.findall(paragraph)) > 1


def is_a_title(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 3]
    return text[-1].isalpha() and all(word[0].isupper() for word in long_words)


def leads_on(sentence: str) -> bool:
    """Whether it announces a list or a listing."""
    return sentence.endswith((":", "：")) or bool(_ANNOUNCES.search(sentence))


def without_labels(trail: tuple[str, ...]) -> tuple[str, ...]:
    """The headings, apart from those that only label an example or a stretch of a page."""
    own = takewhile(lambda heading: not heads_an_example(heading), trail)
    return tuple(heading for heading in own if not is_stretch(heading))


def heads_an_example(heading: str) -> bool:
    return bool(re.fullmatch(r"(worked )?example( [\d.-]+)?|solution", heading, re.I))


def defines(sentence: str) -> bool:
    return bool(_DEFINES.search(sentence))


def term_defined(sentence: str) -> str:
    """The few words that it gives a meaning to; empty if it seems to define nothing."""
    found = _TERM_NAMED.search(sentence) or _TERM_OPENING.match(sentence)
    return found["term"] if found else ""


def only_announces(sentence: str) -> bool:
    """Whether it says that there is something to know, and leaves that to the next sentences."""
    return bool(_ONLY_ANNOUNCES.search(sentence))


def leans_back(sentence: str) -> bool:
    """Whether it opens with a word that needs the sentence before."""
    return bool(_LEANS_BACK.match(sentence))


def builds_on_a_statement(sentence: str) -> bool:
    """Whether it opens with a "this" that stands for all that the sentence before said."""
    return bool(re.match(r"(\S+ ){0,4}this( (is|was|means|would)\b|,)", sentence, re.I))


def without_opening_stress(sentence: str) -> str:
    bare = re.sub(r"^(However|But|In fact),? ", "", sentence)
    return sentence if bare == sentence else bare[:1].upper() + bare[1:]


def needs_its_neighbours(sentence: str) -> bool:
    """Whether any word of it points back, or ties it to the sentence before."""
    sentence = without_opening_stress(sentence)
    return leans_back(sentence) or bool(_POINTS_BACK.search(sentence))


def correction(sentence: str) -> int:
    """Zero for a plain statement; more, the more it seems to set a likely belief right."""
    return sum(weight for weight, pattern in _CORRECTS if re.search(pattern, sentence, re.I))
