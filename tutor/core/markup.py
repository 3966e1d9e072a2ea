"""Markdown in which a learner's, a page's or a model's text stays text."""

import re

from tutor.core.language.text import one_line, printable


def inert(text: str) -> str:
    """Markdown in which a page's words can make no link, image or tag."""
    return re.sub(r"(?<=\w):(?=//)|[\\\[\]<>*]", r"\\\g<0>", one_line(text))


def literal(text: str) -> str:
    """Markdown that shows a source's words as they are, its code spans as code."""
    pieces = re.split(r"(`[^`]+`)", text)
    return "".join(p if p[:1] == "`" == p[-1:] else inert(f".{p}.")[1:-1] for p in pieces)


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
