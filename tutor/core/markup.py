"""Markdown in which a learner's, a page's or a model's text stays text."""

import re

from tutor.core.language.text import one_line, printable

_LINK_OR_TAG = re.compile(r"\]\(|://|<[^<>]*>")


def inert(text: str) -> str:
    """Markdown in which a page's words can make no link, image or tag."""
    return re.sub(r"(?<=\w):(?=//)|[\\\[\]<>*]", r"\\\g<0>", one_line(text))


def literal(text: str) -> str:
    """Markdown that shows a source's words as they are, with its code spans and formulas."""
    pieces = re.split(r"(`[^`]+`|\$[^\s$`](?:[^$`\n]*[^\s$`])?\$)", text)
    shown = []
    for number, piece in enumerate(pieces):
        is_set_apart = number % 2 == 1
        if is_set_apart and (piece[0] == "`" or not _LINK_OR_TAG.search(piece)):
            shown.append(piece)
        else:  # the stops keep the spaces at its ends
            shown.append(inert(f".{piece}.")[1:-1])
    return "".join(shown)


def fence_for(text: str) -> str:
    """A code fence that the text can't close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])


def quoted(text: str) -> str:
    """Markdown that shows the text as it was typed."""
    return fenced(text, "")


def fenced(code: str, language: str) -> str:
    """Markdown that shows code as it is, highlighted if `language` is a name."""
    name = language if re.fullmatch(r"[\w+#-]+", language) else ""
    return f"{fence_for(code)}{name}\n{printable(code)}\n{fence_for(code)}"


def as_written(markdown: str) -> str:
    """Outside code and maths, 2*3*4 and __init__ are no emphasis, so their marks are escaped."""
    kept = r"(?s)(```.*?```|`[^`\n]+`|\$[^$\n]+\$)"
    marks = kept + r"|(?<=\d)\*(?=\w)|(?<=[a-z])\*(?=\w+\*\w)|(?<![\w\\])__\w+__"
    return re.sub(marks, lambda m: m[1] or re.sub(r"[*_]", r"\\\g<0>", m[0]), markdown)
