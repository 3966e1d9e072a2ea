"""Mending what models really send: leaked reasoning, fenced JSON, LaTeX read as escapes."""

import re

from tutor.core.language.sentences import as_sentence, spans

FENCE = "```"

_REASONING = re.compile(r"<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.S)
# Some chat templates open the tag themselves, so the reply only closes it.
_UNOPENED = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.S)
_HALF_A_TAG = re.compile(r"</?[a-z]{0,9}\Z")
_FENCE_AT_LINE_END = re.compile(rf"{FENCE}$", re.M)
# Commands that begin like one of JSON's escapes: \b, \f, \n, \r or \t.
_LATEX = (
    r"[bf][a-z]|(?:times|theta|tau|text\w*|tan|tanh|tilde|to|top|triangle|tfrac|nabla|neq|ne|neg"
    r"|notin|nu|rho|right\w*|rangle|rfloor|rceil)(?![A-Za-z])"
)
# Either a real escape, or (in the group) a backslash that stands for itself.
_BACKSLASH = re.compile(rf'\\(?!{_LATEX})(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}})|(\\)')


def without_reasoning(text: str, *, finished: bool = True) -> str:
    """While the text is unfinished, what may turn out to be a tag is held back too."""
    text = _UNOPENED.sub("", _REASONING.sub("", text))
    if finished:
        return text.strip()
    return _HALF_A_TAG.sub("", text).lstrip()


def json_object(text: str) -> str:
    """The JSON object in a reply, with `\\frac` and `\\times` kept as the LaTeX that they are."""
    text = without_reasoning(text)
    start, end = text.find("{"), text.rfind("}")
    if 0 <= start < end:
        text = text[start : end + 1]
    return _BACKSLASH.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    stands_for_itself = found[1] is not None
    return "\\\\" if stands_for_itself else found[0]


def whole_sentences(text: str) -> str:
    """Text that was cut off at the token limit, without its broken last sentence or open fence."""
    if _ends_inside_a_fence(text):
        before_it = text[: text.rindex(FENCE)].rstrip()
        return before_it or f"{text}\n{FENCE}"
    ends = [end for start, end in spans(text) if _is_finished(text[start:end])]
    ends += [fence.end() for fence in _FENCE_AT_LINE_END.finditer(text)]
    in_prose = [end for end in ends if not _ends_inside_a_fence(text[:end])]
    return text[: max(in_prose, default=len(text))]


def _ends_inside_a_fence(text: str) -> bool:
    return text.count(FENCE) % 2 == 1


def _is_finished(sentence: str) -> bool:
    # The "3." of a cut text may be the start of 3.14, or of a list's third item.
    ends_on_a_number = sentence[-2:-1].isdigit()
    return as_sentence(sentence) == sentence and not ends_on_a_number


def loops(text: str) -> bool:
    """Whether a model has started to repeat itself for ever: its last words keep coming up."""
    tail = text[-40:]
    return len(text) > 400 and text[-1200:].count(tail) >= 6
