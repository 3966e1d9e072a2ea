"""Markdown as HTML. Raw HTML stays text, nothing is loaded, and links lead only to the web."""

from collections.abc import Sequence
from contextlib import suppress
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from tutor.core.links import is_web_address
from tutor.core.markup import as_written
from tutor.store.journal import Row
from tutor.web import maths

MAX_HIGHLIGHTED = 10_000  # characters; some lexers are slow on long or odd input


def _code(code: str, language: str, _: str) -> str:
    with suppress(ClassNotFound):
        if language and len(code) <= MAX_HIGHLIGHTED:
            return highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return ""


def _maths(_: RendererHTML, tokens: Sequence[Token], at: int, *__: Any) -> str:
    token = tokens[at]
    return maths.mathml(token.content, token.info) or escape(token.markup)


def _opening(renderer: RendererHTML, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    token = tokens[at]
    if token.tag == "a":
        token.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    elif style := token.attrs.pop("style", None):  # the page allows no inline style
        token.attrs["class"] = str(style).removeprefix("text-align:")
    return renderer.renderToken(tokens, at, *rest)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_web_address(url)


def _parser(*, breaks: bool) -> MarkdownIt:
    parser = _Markdown("commonmark", {"html": False, "highlight": _code, "breaks": breaks})
    parser.enable(["table", "strikethrough"]).disable("image")
    parser.inline.ruler.before("escape", "maths", maths.rule)
    parser.add_render_rule("maths", _maths)
    for name in ("link_open", "th_open", "td_open"):
        parser.add_render_rule(name, _opening)
    return parser


_PROSE, _LINES = _parser(breaks=False), _parser(breaks=True)


def html(text: str, *, breaks: bool = False) -> str:
    return str((_LINES if breaks else _PROSE).render(text))


class Dressing:
    """Adds `html` to a conversation's events, which it has to be shown in order."""

    def __init__(self) -> None:
        self._stream = ""
        self._marked = False  # whether it has gained any markup since it was last rendered

    def passed(self, event: Row) -> None:
        if event["event"] == "delta":
            self._stream += event["text"]
        elif event["event"] in ("say", "ask", "error", "start"):
            self._stream = ""

    def dressed(self, event: Row, *, latest: bool) -> Row:
        """A `delta` has the HTML of all the stream so far, unless it only adds plain words."""
        opens, kind = not self._stream, event["event"]
        self.passed(event)
        if kind == "delta":
            self._marked |= opens or any(mark in event["text"] for mark in "\n*`$)]")
            if latest and self._marked:
                self._marked = False
                return event | {"html": html(self._stream)}
        if kind == "graded":
            rows = [
                c | {"html": _PROSE.renderInline(as_written(c["text"]))} for c in event["criteria"]
            ]
            return event | {"criteria": rows}
        if kind in ("say", "ask", "error", "done"):
            return event | {"html": html(event["text"], breaks=kind == "ask")}
        return event
