"""What a learner says that a program does, read from the ways in which people say it.

A phrase counts only if it is the whole answer, or all of it before a reason. What is neither such a
phrase nor plainly output is in doubt, and is never what makes an answer wrong.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from tutor.judges.code.fragments import FENCED


class Fate(Enum):
    PRINTS = auto()
    REFUSED = auto()  # it doesn't compile
    CRASHES = auto()  # while it runs
    FAILS = auto()  # in one of those two ways
    NEVER_ENDS = auto()


@dataclass(frozen=True)
class Prediction:
    fate: Fate
    texts: tuple[str, ...] = ()  # each way to take what it prints, the barest last
    is_verbatim: bool = False  # in quotes or a fence, so that no word of it is commentary
    exception: str = ""  # the one that it names


_SUBJECT = (
    r"(?:(?:i think,?|i guess,?|(?:no|nope|yes|nothing)[,:;.])\s+)?"
    r"(?:(?:it|this|that|there|you)(?:'s|'ll|'d)?\s+|(?:the|this) (?:program|code|query)\s+)?"
    r"(?:(?:will|would|should|is|just)\s+)*"
)
_GIVES = (
    r"(?:(?:gives?|gets?|has|have|be|causes?|raises?|throws?|(?:fails?|crash(?:es)?) with)\s+)?"
)
_AN = r"(?:an?\s+)?"
_EXCEPTION = r"(?-i:[A-Z]\w*(?:Error|Exception)|StopIteration)"
_FATES = {
    Fate.REFUSED: (
        r"(?:(?:does ?n[o']?t|won'?t|not|wouldn'?t|can'?t|cannot|fails? to)\s+(?:even\s+)?"
        r"(?:compile|build)|(?:fails?|errors?) (?:at compile[ -]time|compilation)"
        r"|compilation fails|no compile"
        rf"|{_GIVES}{_AN}(?:(?:compil(?:e|er|ation)(?:[ -]time)?|borrow[ -]check(?:er)?|syntax) ?"
        r"(?:error|failure)|(?:error\W{0,2})?E0\d{3}\]?))"
    ),
    Fate.CRASHES: (
        r"(?:(?:compiles|runs),? (?:but|and)(?: then)?(?: it)? )?"
        r"(?:(?:panics?|panicks|crash(?:es)?|segfaults?)(?: at run ?time)?"
        r"|(?:fails?|errors?) at run ?time"
        rf"|{_GIVES}{_AN}(?:run[ -]?time (?:error|panic)|panic|segmentation fault))"
    ),
    Fate.FAILS: (
        rf"(?:{_GIVES}{_AN}(?:`?{_EXCEPTION}`?|error|exception)"
        r"|fails?|errors(?: out)?|throws|raises)"
    ),
    Fate.NEVER_ENDS: (
        rf"(?:(?:loops?|runs?) for ?ever|never (?:ends|stops|finishes)|hangs?|{_AN}infinite loop)"
    ),
}
_REASON = (
    r"(?:\s*[.!]?|(?:\s*[:,;.(—–]|\s+-|\s*\n|\s+(?:because|since|as|due|at|on|in|with|when)\b)"
    r"(?P<reason>.*))"
)
# After a claim of failure, these may take it back or offer a second answer.
_SECOND_THOUGHTS = re.compile(
    r"\b(?:or (?:else|it|maybe|prints?|panics?)|but it|actually|wait"
    r"|otherwise|maybe|unless)\b|^\s*or\b",
    re.IGNORECASE,
)
# A reason with these words in it may mean another fate than its opening does.
_AT_ODDS = {Fate.CRASHES: r"compil", Fate.FAILS: r"compil|panic|run ?time\b"}
_LEAD_IN = re.compile(
    rf"{_SUBJECT}(?:(?:compiles?|runs?|works?)(?: fine)?(?:,| and|, and)\s+(?:it\s+)?)?"
    r"(?:(?:prints?|outputs?|displays?|shows?|returns?|gives?)(?: out)?(?:\s*:\s*|\s+)"
    r"|(?:the\s+)?(?:output|answer|result)(?:\s*:\s*|\s+(?:is|will be|would be):?\s+))",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    rf"{_SUBJECT}(?:nothing(?: is printed| at all)?|no (?:output|rows?)|(?:0|zero) rows"
    r"|(?:an )?empty(?: output| result| table| set)?|does ?n[o']?t print(?: anything)?)[.!]?",
    re.IGNORECASE,
)
_THEN = re.compile(r"(?:,?\s+(?:and then|and|then)\s+|\n)", re.IGNORECASE)
_QUOTES = (('"', '"'), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’"), ("«", "»"))
_MOST_SPLITS = 30


def read_prediction(typed: str) -> Prediction:
    answer = typed.replace("\r\n", "\n").strip()
    output = as_output(answer)
    # People put "doesn't compile" in quotes or a fence, too.
    unwrapped = (
        output.texts[-1].strip() if output.is_verbatim and not _LEAD_IN.match(answer) else ""
    )
    return _ending_in_failure(answer) or _ending_in_failure(unwrapped) or output


def _ending_in_failure(answer: str) -> Prediction | None:
    if failure := _failure(answer):
        return failure
    for then in list(_THEN.finditer(answer))[:_MOST_SPLITS]:  # "it prints 1, then panics"
        failure = _failure(answer[then.end() :])
        if failure and failure.fate in (Fate.CRASHES, Fate.FAILS) and not FENCED.match(answer):
            printed = as_output(answer[: then.start()])
            return replace(printed, fate=Fate.CRASHES, exception=failure.exception)
    return None


def _failure(answer: str) -> Prediction | None:
    plain = answer.replace("’", "'")
    for fate, phrase in _FATES.items():
        said = re.fullmatch(_SUBJECT + phrase + _REASON, plain, re.IGNORECASE | re.DOTALL)
        if said is None or _SECOND_THOUGHTS.search(said["reason"] or ""):
            continue
        if fate in _AT_ODDS and re.search(_AT_ODDS[fate], said["reason"] or "", re.IGNORECASE):
            continue
        exceptions = set(re.findall(_EXCEPTION, plain))
        if len(exceptions) <= 1:
            return Prediction(fate, exception="".join(exceptions))
    return None


def as_output(typed: str) -> Prediction:
    """The answer taken as what is printed, with and without each thing around it."""
    texts = [typed.strip()]
    if lead_in := _LEAD_IN.match(texts[-1]):
        texts.append(texts[-1][lead_in.end() :])
    if _NOTHING.fullmatch(texts[-1]):
        return Prediction(Fate.PRINTS, (*texts, ""), is_verbatim=True)
    if texts[-1].endswith(".") and len(texts[-1]) > 1:
        texts.append(texts[-1][:-1])

    text = texts[-1]
    if fenced := FENCED.fullmatch(text):
        return Prediction(Fate.PRINTS, (*texts, fenced["code"]), is_verbatim=True)
    if inline := re.fullmatch(r"```([^`]*)```", text):
        return Prediction(Fate.PRINTS, (*texts, inline[1]), is_verbatim=True)
    for opening, closing in _QUOTES:
        inside = text[1:-1]
        if len(text) > 1 and text[0] == opening and text[-1] == closing and closing not in inside:
            return Prediction(Fate.PRINTS, (*texts, inside), is_verbatim=True)
    return Prediction(Fate.PRINTS, tuple(texts))
