"""A link to a page on this machine is shown as its words and the file's name.

A browser won't follow one from a served page, and in a terminal its path fills two lines. The
Markdown keeps the link, so that it works in the saved notes.
"""

from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.rules_core import StateCore

from tutor.core.language.text import printable


def is_to_a_file(url: str) -> bool:
    return url.startswith("file:///")


def rule(state: StateCore) -> None:
    """For markdown-it's core chain."""
    for block in state.tokens:
        address = ""
        for token in block.children or ():
            if token.type == "link_open" and is_to_a_file(str(token.attrs["href"])):
                address = str(token.attrs["href"])
                token.type, token.tag, token.nesting = "text", "", 0
            elif token.type == "link_close" and address:
                name = PurePosixPath(unquote(address.partition("#")[0])).name
                token.type, token.tag, token.nesting = "text", "", 0
                token.content, address = f", in {printable(name)}", ""
