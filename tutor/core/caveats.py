"""A model's unverified prose: what may have changed is labelled, and its links are removed."""

import re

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


def caveated(text: str, *, finished: bool = True) -> str:
    """While unfinished, each result is the start of the next, so that it can be streamed."""
    if not finished:
        text = re.sub(r"[^\s\u3000-\u9fff\uff00-\uffef]{1,2000}\Z", "", text)  # may become a link
    pieces = _CODE.split(text + ("\n" if finished else ""))
    result = "".join(piece if piece.startswith("```") else _prose(piece) for piece in pieces)
    return result.removesuffix("\n") if finished else result


def _prose(text: str) -> str:
    spans = re.split(r"(`[^`\n]*`?)", text)
    text = "".join(s if s.startswith("`") else _LINK.sub(_unlinked, s) for s in spans)

    def label(sentence: re.Match[str]) -> str:
        ended = sentence.end() < len(text) or sentence[0].endswith(("。", "！", "？"))
        if ended and _DATED.search(sentence[0].strip()) and LABEL not in sentence[0].casefold():
            return f"{sentence[0]} *({LABEL})*"
        return sentence[0]

    return _SENTENCE.sub(label, text)


def _unlinked(link: re.Match[str]) -> str:
    """An address that no one fetched would be an invented citation."""
    return "]" if link[0].startswith("]") else "(link removed)"
