"""A model's unverified prose: what may have changed is labelled, and its links are removed."""

import re
from collections.abc import Callable, Mapping

from tutor.core.language.sentences import spans
from tutor.core.language.specifics import specifics
from tutor.core.language.words import words

LABEL = "as of my knowledge"
# A version, a recent year, a price, or a word that dates what is said.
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
_FENCED = re.compile(r"(```.*?(?:```|\Z))", re.S)
_CODE_SPAN = re.compile(r"(`[^`\n]*`?)")
_LAST_WORD = re.compile(r"[^\s\u3000-\u9fff\uff00-\uffef]{1,2000}\Z")


def caveated(text: str, *, finished: bool = True, marks: Mapping[str, str] | None = None) -> str:
    """While unfinished, each result is the start of the next, so that it can be streamed.

    Given `marks`, as in a fast-moving topic, any figure or name from code counts as a claim, and
    a claim's mark takes the place of its label.
    """

    def mark(sentence: str) -> str:
        if not _is_claim(sentence, broadly=marks is not None):
            return ""
        return " " + (marks or {}).get(sentence, f"*({LABEL})*")

    if finished:
        return _marked(text + "\n", mark).removesuffix("\n")
    # The last word may yet become a link, and a mark may yet go before the space that ends it.
    return _marked(_LAST_WORD.sub("", text).rstrip(" "), mark)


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
    if LABEL in sentence.casefold():
        return False
    if _DATED.search(sentence):
        return True
    return broadly and len(words(sentence)) > 3 and bool(specifics(sentence))


def _marked(text: str, mark: Callable[[str], str]) -> str:
    """The text with `mark(sentence)` after each finished sentence that is not in a listing."""
    result = []
    for piece in _FENCED.split(text):
        if piece.startswith("```"):
            result.append(piece)
        else:
            result += [_line_marked(line, mark) for line in _unlinked(piece).splitlines(True)]
    return "".join(result)


def _line_marked(line: str, mark: Callable[[str], str]) -> str:
    found = spans(line)
    if not line.endswith("\n"):
        found = found[:-1]  # the last sentence may still be growing
    for start, end in reversed(found):
        line = line[:end] + mark(line[start:end]) + line[end:]
    return line


def _unlinked(prose: str) -> str:
    """An address that no one fetched would be an invented citation."""

    def removed(link: re.Match[str]) -> str:
        return "]" if link[0].startswith("]") else "(link removed)"

    pieces = _CODE_SPAN.split(prose)
    return "".join(p if p.startswith("`") else _LINK.sub(removed, p) for p in pieces)
