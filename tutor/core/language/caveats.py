"""A model's unverified prose: what may have changed is labelled, and its links are removed."""

import re
from collections.abc import Callable, Mapping

from tutor.core.language.text import words
from tutor.core.web_passage import specifics

LABEL = "as of my knowledge"
_DATED = re.compile(
    r"""\b(?:version|versión|release|edition|v)\s?\d | \b\d+\.\d+\.\d+\b | \b20[0-4]\d\ edition
      | (?<!^)\b(?-i:(?!Figure|Table|Section|Step)[A-Z][\w+#.]*)\ \d+\.(?:\d+|x)\b
      | \b(?:python|java|node(?:\.js)?|react|angular|vue|php|rust|go|c\+\+|es|ios|android|windows
           |ubuntu|postgres(?:ql)?|mysql|django|\.net|html|http/)\ ?\d
      | \b(?:in|since|from|until|by|en|desde)\ (?:\w+\ )?20[0-4]\d\b
      | [€£¥]\s?\d | \$\d[\d,.]*(?![\w$^\\]) | \d\s?(?:€|USD|EUR|dollars|euros)
      | \b(?:as\ of|latest|newest|deprecated|nowadays
           |(?:current|recent|new|old)(?:er)?\ (?:version|release)s?
           |free\ tier|pricing|APIs?|SDKs?)\b""",
    re.I | re.X,
)
_LINK = re.compile(r"\]\([^)\s]*\)|<?\b(?:https?://|www\.)[^\s>]*[^\s>.,;:!?)]>?")
_CODE = re.compile(r"(```.*?(?:```|\Z))", re.S)
_SENTENCE = re.compile(
    r"[^\n]*?(?:(?<!\be\.g)(?<!\bi\.e)[.!?](?=\s)|[。！？]|(?=\n))|\n|[^\n]+", re.S
)


def caveated(text: str, *, finished: bool = True, marks: Mapping[str, str] | None = None) -> str:
    """While unfinished, each result is the start of the next, so that it can be streamed.

    Given `marks`, as in a fast-moving topic, any figure or name from code counts as a claim, and
    a claim's mark takes the place of its label.
    """

    def mark(sentence: str) -> str:
        if not _is_claim(sentence, broadly=marks is not None):
            return ""
        return " " + (marks or {}).get(sentence, f"*({LABEL})*")

    if not finished:
        text = re.sub(r"[^\s\u3000-\u9fff\uff00-\uffef]{1,2000}\Z", "", text)  # may become a link
    result = _marked(text + ("\n" if finished else ""), mark)
    return result.removesuffix("\n") if finished else result


def claims(text: str) -> list[str]:
    """The sentences that `caveated` would look up in its `marks`."""
    seen: list[str] = []

    def note(sentence: str) -> str:
        seen.append(sentence)
        return ""

    _marked(text + "\n", note)
    return [sentence for sentence in dict.fromkeys(seen) if _is_claim(sentence, broadly=True)]


def until_first_claim(text: str) -> str:
    """As much of labelled text as can be shown before its claims have been checked."""
    return text.partition(f" *({LABEL})*")[0]


def _is_claim(sentence: str, *, broadly: bool) -> bool:
    specific = broadly and len(words(sentence)) > 3 and specifics(sentence)
    return bool(_DATED.search(sentence) or specific) and LABEL not in sentence.casefold()


def _marked(text: str, mark: Callable[[str], str]) -> str:
    return "".join(p if p.startswith("```") else _prose(p, mark) for p in _CODE.split(text))


def _prose(text: str, mark: Callable[[str], str]) -> str:
    spans = re.split(r"(`[^`\n]*`?)", text)
    text = "".join(s if s.startswith("`") else _LINK.sub(_unlinked, s) for s in spans)

    def with_mark(sentence: re.Match[str]) -> str:
        ended = sentence.end() < len(text) or sentence[0].endswith(("。", "！", "？"))
        return sentence[0] + (mark(sentence[0].strip()) if ended else "")

    return _SENTENCE.sub(with_mark, text)


def _unlinked(link: re.Match[str]) -> str:
    """An address that no one fetched would be an invented citation."""
    return "]" if link[0].startswith("]") else "(link removed)"
