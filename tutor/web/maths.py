"""TeX as MathML of which every tag and attribute is on a list."""

from html import escape, unescape
from xml.etree.ElementTree import Element

from tutor.core.maths.typesetting import mathml_tree

_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mpadded", "mphantom"),
    *("mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "columnalign", "movablelimits", "width", "lspace", "rspace"),
}


def mathml(tex: str, display: str) -> str | None:
    """The TeX as MathML, or None if it can't be read."""
    tree = mathml_tree(tex, display)
    try:
        return None if tree is None else _written(tree)
    except RecursionError:
        return None


def _written(element: Element) -> str:
    """The element as text, in which an unlisted tag is a plain row."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = ((name, value) for name, value in element.items() if name in _ATTRIBUTES)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept)
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
