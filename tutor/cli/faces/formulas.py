"""TeX as one line of Unicode, for a terminal: (x² + 1)/(2√x).

The library that makes the page's MathML does the reading, so both faces read a formula alike.
Converters from TeX straight to text drop the brackets that a fraction needs on one line.
"""

import re
from html import unescape
from xml.etree.ElementTree import Element

from tutor.core.maths.typesetting import mathml_tree

_RAISED = dict(zip("0123456789+-−=()nixyt′″", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱˣʸᵗ′″", strict=True))
_LOWERED = dict(zip("0123456789+-−=()naxi", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙₐₓᵢ", strict=True))
_ROOTS = {"2": "√", "3": "∛", "4": "∜"}
_RELATIONS = "=≠≈<>≤≥→⇒∈"
_OPERATIONS = "+-−±×÷"
_ONE_THING = re.compile(r"[√∛∜]?(?:[\d.]+|d?[^\W\d][⁰-⁹¹²³₀-₉ⁿˣ′]*)|d[²³⁴]\w")


def readable(tex: str) -> str | None:
    """None if it can't be read, and is better shown as it is."""
    tree = mathml_tree(tex, "inline")
    if tree is None:
        return None
    try:
        text = _text(tree)
    except RecursionError:
        return None
    if "\\" in text:  # a command that the library doesn't know
        return None
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def _text(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext"):
        return unescape(element.text or "")
    if element.tag in ("math", "mrow", "mstyle", "mtd", "msqrt"):
        row = _row(list(element))
        return f"√{_grouped(row)}" if element.tag == "msqrt" else row
    parts = [_text(child).strip() for child in element]
    match element.tag, parts:
        case "mspace", _:
            return " "
        case "mphantom", _:
            return ""
        case "mfrac", [top, bottom] if element.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_grouped(top, is_top=True)}/{_grouped(bottom)}"
        case "mroot", [radicand, index]:
            return _ROOTS.get(index, f"{_script(index, _RAISED, '^')}√") + _grouped(radicand)
        case "msub" | "munder", ["lim", approach]:
            return f"lim[{approach}] "
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msup", [base, above]:
            if element[0].find(".//mfrac") is not None or element[0].tag in ("mfrac", "msqrt"):
                base = _grouped(base)
            return base + _script(above, _RAISED, "^")
        case "mover", [base, above]:
            return f"{_grouped(base)}{above}"
        case "msubsup" | "munderover", ["∫" | "∑" | "∏" as sign, below, above]:
            return f"{sign}[{below} to {above}] "
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
        case "mtable", _:
            return "\n" + "\n".join(parts) + "\n"
    return " ".join(parts)


def _row(children: list[Element]) -> str:
    texts = [_text(child) for child in children]
    row = ""
    for at, (child, text) in enumerate(zip(children, texts, strict=True)):
        before = row.rstrip()[-1:]
        following = "".join(texts[at + 1 :]).lstrip()[:1]
        is_multiplied = bool(following) and following not in f"{_RELATIONS}{_OPERATIONS}),.]"
        if (len(text) == 1 and text in _RELATIONS) or (
            len(text) == 1 and text in _OPERATIONS and before not in f"{_RELATIONS}([,"
        ):
            text = f" {text} "
        elif _is_fraction(child) and not text.startswith("d/d"):
            # Without brackets, 1/2 x could be read as 1/(2x), and 2 1/2 as 21/2.
            if is_multiplied or before.isalnum() or before in (")", "/"):
                text = f"({text})"
        elif re.match("[a-z]{3}|ln", text) and child.tag != "mtext":  # the name of a function
            text = (" " if before.isalnum() or before == ")" else "") + text
            text += "" if following == "(" else " "
        elif text == "," or (is_multiplied and re.search(r"[√∛∜^_]\w+$", text)):
            text += " "
        row += text
    return row


def _is_fraction(element: Element) -> bool:
    while element.tag in ("mrow", "mstyle") and len(element) == 1:
        element = element[0]
    return element.tag == "mfrac"


def _grouped(text: str, *, is_top: bool = False) -> str:
    """In brackets, unless it can't be misread without them."""
    text = text.strip()
    outside = text
    while (shorter := re.sub(r"\([^()]*\)", "□", outside)) != outside:
        outside = shorter
    if _ONE_THING.fullmatch(text) or re.fullmatch("□[⁰-⁹¹²³]*", outside):
        return text
    if is_top and not re.search(rf"[{re.escape(_OPERATIONS)}/\s^]", outside):
        return text
    return f"({text})"


def _script(text: str, forms: dict[str, str], sign: str) -> str:
    compact = text.replace(" ", "")
    if all(character in forms for character in compact):
        return "".join(forms[character] for character in compact)
    return f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
