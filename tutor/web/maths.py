"""TeX in Markdown, as MathML of which every tag and attribute is on a list."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from markdown_it.rules_inline import StateInline

MAX_TEX = 2000
_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mpadded", "mphantom"),
    *("mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "columnalign", "movablelimits", "width", "lspace", "rspace"),
}
# "$5 or $10" is money, and `\[1\]` within a line is an escaped bracket.
_TEX = re.compile(
    rf"\$\$(?P<block>[^$]{{1,{MAX_TEX}}})\$\$"
    rf"|(?m:^)\\\[(?=[^\]]{{0,{MAX_TEX}}}(?:[=^]|\\[a-z]))(?P<bracket>.{{1,{MAX_TEX}}}?)\\\]"
    rf"|\\\((?P<round>.{{1,{MAX_TEX}}}?)\\\)"
    r"|(?<![\w$])\$(?![\s({])(?P<dollar>[^$`\n]{1,300})(?<![\s/:=])\$(?![\w({])",
    re.S,
)
_DEFINES = re.compile(r"\\(def|let|\w*command|\w*environment|Declare)")  # which can grow for ever


def rule(state: StateInline, silent: bool) -> bool:
    """markdown-it's inline rule: take the TeX that starts here, if any does."""
    if state.src[state.pos] not in "$\\":
        return False
    found = _TEX.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content = found[found.lastgroup or 0]
        token.markup = found[0]  # shown as it is if it can't be read
        token.info = "block" if found.lastgroup in ("block", "bracket") else "inline"
    state.pos = found.end()
    return True


def mathml(tex: str, display: str) -> str | None:
    """The TeX as MathML, or None if it can't be read."""
    from latex2mathml.converter import convert_to_element  # slow, and seldom needed

    if _DEFINES.search(tex):
        return None
    try:
        return _written(convert_to_element(tex, display=display))
    except Exception:  # the converter's errors share no base class
        return None


def _written(element: Element) -> str:
    """The element as text, in which an unlisted tag is a plain row."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = ((name, value) for name, value in element.items() if name in _ATTRIBUTES)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept)
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
