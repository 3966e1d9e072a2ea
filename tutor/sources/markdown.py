"""Markdown and plain text, with the times that notes on a video carry."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tutor.core.material import Line, is_web_address, second_in, seconds
from tutor.sources.reading import Trail, code_block, spans, text_of, tidy

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.S)
_STAMP = r"\d{1,3}(?::[0-5]\d){1,2}"
_TIME = re.compile(rf"\[({_STAMP})\]|(https?://\S*[?&#]t=\w+(?:&\S*\w)?)")
_CHAPTER = re.compile(
    r"(?im)^[ \t]*((?:chapter|part|lesson) [\dIVXLC]+\b.{0,60}|第.{1,4}章.{0,30})$"
)
_TAGS = re.compile(r"</?(?:a|b|i|p|br|em|strong|span|div|img|sup|sub|kbd|code|u|mark)\b|<!--")

Mark = tuple[int, int, str]  # how far into the text, the second, and any address


def tokens(text: str, *, indents_are_code: bool = True) -> list[Token]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return (parser if indents_are_code else parser.disable("code")).parse(body(text))


def body(text: str) -> str:
    return _FRONT_MATTER.sub("", text)


def read(path: Path) -> Iterator[Line]:
    text = body(text_of(path))
    if plain := path.suffix.casefold() == ".txt":
        text = _CHAPTER.sub(r"# \1", text)
    at = Line("")
    first, _, rest = text.lstrip().partition("\n")
    if is_web_address(address := first.strip("<> \t")) and " " not in address:
        at, text = replace(at, link=address, second=second_in(address)), rest
    trail, quoted_from = Trail(), 0
    listed = tokens(text, indents_are_code=not plain)
    row: list[str] | None = None
    for n, token in enumerate(listed):
        if token.type in ("fence", "code_block"):
            yield from code_block(token.content, at)
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close" and row is not None:
            yield replace(at, text=" | ".join(row)[:600], opens=True)
            row = None
        elif token.type == "blockquote_open":
            quoted_from = n
        elif token.type == "inline":
            words, marks = _plain(token)
            if listed[n - 1].type == "heading_open":
                # A heading in a quotation titles an aside, and so is no parent of what follows.
                depth = 7 if quoted_from == n - 2 and token.level > 1 else listed[n - 1].tag[1]
                at = replace(at, trail=trail.enter(int(depth), words))
            elif row is not None:
                row.append(tidy(words))
            else:
                yield from _timed(words, marks, at)
            at = _at(at, marks[-1]) if marks else at


def plain_text(token: Token) -> str:
    return tidy(_plain(token)[0])


def _plain(token: Token) -> tuple[str, list[Mark]]:
    """An inline's words without their markup, and the times taken out of them."""
    text, address, opened = "", "", 0
    marks: list[Mark] = []
    for child in token.children or []:
        if child.type == "link_open":
            address, opened = str(child.attrs.get("href", "")), len(text)
        elif child.type == "link_close":
            label = text[opened:].strip("[] ")
            stamp = seconds(label) if re.fullmatch(_STAMP, label) else None
            second = second_in(address) if second_in(address) is not None else stamp
            if second is not None and is_web_address(address):
                text = text[:opened] if stamp is not None or label == address else text
                marks.append((len(text), second, address))
            address = ""
        elif child.type == "code_inline":
            text += f"`{child.content}`"
        elif child.type.endswith("break"):
            text += " "
        elif child.type == "html_inline" and not _TAGS.match(child.content):
            text += child.content  # Vec<T>
        elif child.type == "text":
            text += child.content if address else _untimed(child.content, len(text), marks)
    return text, marks


def _untimed(text: str, offset: int, marks: list[Mark]) -> str:
    kept, position = "", 0
    for found in _TIME.finditer(text):
        second = seconds(found[1]) if found[1] else second_in(found[2])
        if second is not None and (found[1] or is_web_address(found[2])):
            kept, position = kept + text[position : found.start()], found.end()
            marks.append((offset + len(kept), second, found[2] or ""))
    return kept + text[position:]


def _at(line: Line, mark: Mark) -> Line:
    return replace(line, second=mark[1], link=mark[2] or line.link)


def _timed(text: str, marks: list[Mark], at: Line) -> Iterator[Line]:
    """Times lead their words if the paragraph opens with one, and else they follow them."""
    leading = bool(marks) and not text[: marks[0][0]].strip()
    for start, end in spans(text):
        words = start + len(text[start:end]) - len(text[start:end].lstrip())
        before = [mark for mark in marks if mark[0] <= words]
        after = [mark for mark in marks if mark[0] > words]
        own = before[-1:] if leading else after[:1] or before[-1:]
        here = _at(at, own[0]) if own else at
        yield replace(here, text=tidy(text[start:end]).replace(" ()", ""), opens=not start)
