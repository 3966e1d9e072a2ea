"""Finding TeX in Markdown and reading it as MathML, for the page and the terminal alike."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown_it.rules_inline import StateInline

MAX_TEX = 2000
# What tells $(x + 1)^2$ from a shell's $(pwd): up to the next dollar, it has no word.
_WORDLESS = r"(?:\\[a-z]++|[a-zA-Z](?![a-zA-Z])|[^a-zA-Z$`\n]){1,300}+\$"
# "$5 or $10" is money, and `\[1\]` within a line is an escaped bracket.
_TEX = re.compile(
    rf"\$\$(?P<block>[^$]{{1,{MAX_TEX}}})\$\$"
    rf"|(?m:^)\\\[(?=[^\]]{{0,{MAX_TEX}}}(?:[=^]|\\[a-z]))(?P<bracket>.{{1,{MAX_TEX}}}?)\\\]"
    rf"|\\\((?P<round>.{{1,{MAX_TEX}}}?)\\\)"
    r"|(?<![\w$])\$(?![\s{])(?!\((?!"
    + _WORDLESS
    + r"))(?P<dollar>[^$`\n]{1,300})(?<![\s/:=])\$(?![\w({])",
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


def replaced(text: str, change: Callable[[str], str | None]) -> str:
    """The text with each formula changed. One for which `change` gives None stays as it is."""
    return _TEX.sub(lambda found: change(found[found.lastgroup or 0]) or found[0], text)


def mathml_tree(tex: str, display: str) -> Element | None:
    """None if it can't be read."""
    from latex2mathml.converter import convert_to_element  # slow, and seldom needed

    if _DEFINES.search(tex):
        return None
    try:
        return convert_to_element(tex, display=display)
    except Exception:  # the converter's errors share no base class
        return None
