"""A source's listing as a program that can be run.

A book shows only the lines that matter. What it folds away is put back here: `main`, imports from
the standard library, and the functions and types that another listing defines.
"""

import re
import textwrap
from collections.abc import Sequence

from tutor.judges.code.fragments import closing, main_of, masked, whole, without_comments
from tutor.judges.code.running import Ending, Outcome
from tutor.judges.code.toolchains import PYTHON_3, RUST, Toolchain

_RUST_ITEM = re.compile(
    r"^(?:#\[.*\]\n)*(?:pub )?(?:(?:fn|struct|enum|trait|impl(?:<.*?>)?) (?:\w+ for )?(?P<name>\w+)"
    r"[^{;]*(?P<opens>[{;])|use .*;)",
    re.MULTILINE,
)
_RUST_PATHS = {
    "HashMap": "collections::HashMap",
    "HashSet": "collections::HashSet",
    "Rc": "rc::Rc",
    "RefCell": "cell::RefCell",
    "Arc": "sync::Arc",
    "Mutex": "sync::Mutex",
    "File": "fs::File",
    "ErrorKind": "io::ErrorKind",
    "ParseIntError": "num::ParseIntError",
    "thread": "thread",
    "fmt": "fmt",
    "io": "io",
}
# What a compiler says of code that leans on something that isn't there, or that isn't code.
_INCOMPLETE = re.compile(
    r"^error(?:\[E0(?:282|405|412|422|423|425|432|433|463|531|583|601)\])?:"
    r"|`\?` operator can only be used|^(?:Name|ModuleNotFound|Import|Reference|Syntax|EOF"
    r"|Indentation|FileNotFound|OS|Permission)Error\b|Os \{ code|undefined|undeclared|implicit decl"
    r"|unknown type name|^Error: no such (?:table|column)",
    re.MULTILINE,
)


def is_incomplete(outcome: Outcome) -> bool:
    """Whether it failed for want of its surroundings, which says nothing of the idea it shows."""
    return outcome.ending is not Ending.RAN and bool(_INCOMPLETE.search(outcome.errors))


def completed(
    toolchain: Toolchain, listing: str, others: Sequence[str] = (), *, exact: bool = False
) -> str:
    """With no comments, which often tell what happens. The last of the `others` counts most.

    If `exact`, a session prints just what Python's prompt would, but is not fit to be shown.
    """
    if toolchain is PYTHON_3 and re.search(r"(?m)^>>> ", listing):
        listing = _from_session(listing, exact=exact)
    code = without_comments(toolchain, textwrap.dedent(listing))
    code = re.sub(r"(?<=\{\n)\n+|(?<=\n)\n+(?= *\})", "", code)  # where a comment was
    if toolchain is RUST:
        return _completed_rust(code, [without_comments(RUST, other) for other in others])
    return whole(toolchain, code)


def _from_session(session: str, *, exact: bool) -> str:
    """What was typed at Python's prompt, with a `print` wherever the prompt echoed a value."""
    lines = session.split("\n")
    typed = ["from sys import displayhook"] if exact else []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not re.match(r"(>>>|\.\.\.)( |$)", line):
            continue
        code = without_comments(PYTHON_3, line[4:])
        is_answered = following.strip() and not following.startswith((">>>", "...", "Traceback"))
        is_statement = re.match(
            r"print\b|(raise|del|import|from|for|while|if|assert|with)\b|[\w.\[\], ]+[-+*/]?=[^=]",
            code,
        )
        if not line.startswith(">>>") or not is_answered or is_statement:
            typed.append(line[4:])
            continue
        if following.startswith("(") and "," in code:  # a tuple may be typed without brackets
            code = code if code.startswith("(") and code.endswith(")") else f"({code})"
        if exact:  # `print` would add "None" to the output of a function that returns nothing
            typed.append(f"displayhook({code})")
        elif following.startswith(("'", '"')):
            typed.append(f"print(repr({code}))")
        else:
            typed.append(f"print({code})")
    return "\n".join(typed)


def _rust_items(code: str) -> list[tuple[str, str]]:
    """The name and the text of each definition or import at the margin."""
    mask, items = masked(RUST, code), []
    for item in _RUST_ITEM.finditer(mask):
        end = closing(mask, item.end() - 1) + 1 if item["opens"] == "{" else item.end()
        items.append((item["name"] or "", code[item.start() : end]))
    return items


def _completed_rust(code: str, others: Sequence[str]) -> str:
    items = _rust_items(code)
    if not main_of(RUST, code):
        for _, text in items:
            code = code.replace(text, "", 1)
        main = whole(RUST, re.sub(r"\n{3,}", "\n\n", code).strip("\n"))
        code = "\n\n".join([*(text for _, text in items), main])

    defined = {"", "main", *(name for name, _ in items)}
    for other in reversed(others):
        used = set(re.findall(r"\b(\w+)(?:\(|::| \{)", masked(RUST, code))) - defined
        wanted = [(name, text) for name, text in _rust_items(other) if name in used]
        defined |= {name for name, _ in wanted}
        code = "\n\n".join([code, *(text for _, text in wanted)])

    mask = masked(RUST, code)
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"\buse [^;]*;", mask)))) | defined
    imports = [
        f"use std::{path};\n"
        for name, path in _RUST_PATHS.items()
        if name not in imported and re.search(rf"(?<![:\w.]){name}(::|[<>])", mask)
    ]
    return "".join([*imports, "\n" if imports else "", code])
