"""Mending what models really send: leaked reasoning, fenced JSON, LaTeX read as escapes."""

import re

_REASONING = re.compile(r"<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.S)
_UNOPENED = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.S)
_LATEX = (
    r"[bf][a-z]|(?:times|theta|tau|text\w*|tan|tanh|tilde|to|top|triangle|tfrac|nabla|neq|ne|neg"
    r"|notin|nu|rho|right\w*|rangle|rfloor|rceil)(?![A-Za-z])"
)
_BACKSLASH = re.compile(rf'\\(?!{_LATEX})(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}})|(\\)')


def without_reasoning(text: str, *, finished: bool = True) -> str:
    """While the text is unfinished, what may turn out to be a tag is held back too."""
    text = _UNOPENED.sub("", _REASONING.sub("", text))
    return text.strip() if finished else re.sub(r"</?[a-z]{0,9}\Z", "", text).lstrip()


def json_object(text: str) -> str:
    """The JSON object in a reply, with `\\frac` and `\\times` kept as the LaTeX that they are."""
    text = without_reasoning(text)
    start, end = text.find("{"), text.rfind("}")
    if 0 <= start < end:
        text = text[start : end + 1]
    return _BACKSLASH.sub(lambda m: "\\\\" if m[1] else m[0], text)


def whole_sentences(text: str) -> str:
    """Text that was cut off at the token limit, without its broken last sentence or open fence."""
    if text.count("```") % 2:
        return text[: text.rindex("```")].rstrip() or text + "\n```"
    ends = list(re.finditer(r"(?<!\d)[.!?](?=\s|\Z)|[。！？]|```(?=\n|\Z)", text))
    ends = [end for end in ends if text.count("```", 0, end.end()) % 2 == 0]
    return text[: ends[-1].end()] if ends else text


def loops(text: str) -> bool:
    """Whether a model has started to repeat itself for ever."""
    tail = text[-40:]
    return len(text) > 400 and text[-1200:].count(tail) >= 6
