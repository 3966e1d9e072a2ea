"""Source code as text: what is in a fence, what is a comment, and a fragment made whole."""

import re
import textwrap
from collections.abc import Iterator

from tutor.judges.code import sql_shell
from tutor.judges.code.toolchains import GO, PYTHON_3, Toolchain

GAP = "____"
FENCED = re.compile(
    r"^(?P<indent>[ \t]*)(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>[^\n`]*)\n"
    r"(?P<code>.*?)(?:\n?[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_GO_PACKAGES = ("errors", "fmt", "math", "os", "reflect", "sort", "strconv", "strings", "testing")


def _pieces(toolchain: Toolchain, code: str) -> Iterator[tuple[str, str]]:
    """The whole text in pieces, each a "comment", a "string" or "code"."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String, is_token_subtype

    reads_docstrings = toolchain is PYTHON_3 and re.search(r"__doc__|\bhelp\(", code)
    for _, token, text in get_lexer_by_name(toolchain.name).get_tokens_unprocessed(code + "\n"):
        is_documentation = token is String.Doc and not reads_docstrings
        is_directive = token in (Comment.Preproc, Comment.PreprocFile)
        if is_documentation or (is_token_subtype(token, Comment) and not is_directive):
            yield "comment", text
        else:
            yield "string" if is_token_subtype(token, String) else "code", text


def masked(toolchain: Toolchain, code: str) -> str:
    """Of the same length, with comments and strings blanked, so that a search finds only code."""
    blanks = {"comment": " ", "string": '"'}
    pieces = (
        re.sub(r"[^\n]", blanks[kind], text) if kind in blanks else text
        for kind, text in _pieces(toolchain, code)
    )
    return "".join(pieces)[: len(code)]


def without_comments(toolchain: Toolchain, code: str) -> str:
    kept = "".join(
        "\n" * text.count("\n") if kind == "comment" else text
        for kind, text in _pieces(toolchain, code)
    )
    lines = [
        now.rstrip()
        for before, now in zip(code.split("\n"), kept.split("\n"), strict=False)
        if now.strip() or not before.strip()
    ]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def closing(mask: str, opening: int) -> int:
    """Where the bracket at that place in masked code is closed; the text's end if it never is."""
    depth = 0
    for at in range(opening, len(mask)):
        depth += (mask[at] in "([{") - (mask[at] in ")]}")
        if depth == 0:
            return at
    return len(mask)


def main_of(toolchain: Toolchain, code: str) -> re.Match[str] | None:
    return re.search(toolchain.main, masked(toolchain, code)) if toolchain.main else None


def whole(toolchain: Toolchain, code: str) -> str:
    """A program that can be run. Books and people leave out `main`, and Go's opening lines."""
    if toolchain is PYTHON_3:
        return textwrap.dedent(code)
    if toolchain.main and not main_of(toolchain, code):
        if re.search(r"(?m)^(#include|func |import |package )", masked(toolchain, code)):
            code += "\n\n" + toolchain.frame.replace("{body}", "")
        else:
            code = toolchain.frame.replace("{body}", textwrap.indent(code, "    "))
    return with_go_package(code) if toolchain is GO else code


def with_go_package(code: str) -> str:
    mask = masked(GO, code)
    if package := re.search(r"(?m)^package\s+\w+", mask):
        return f"{code[: package.start()]}package main{code[package.end() :]}"
    used = [name for name in _GO_PACKAGES if re.search(rf"\b{name}\.[A-Z]", mask)]
    imports = "".join(f'import "{name}"\n' for name in used if f'"{name}"' not in code)
    return f"package main\n{imports}\n{code}"


def statements(sql: str) -> list[str]:
    """Each with its semicolon."""
    found = (statement.rstrip("; \n") for statement in sql_shell.statements(sql))
    return [f"{statement};" for statement in found if statement]
