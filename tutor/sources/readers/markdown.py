"""Markdown and plain text, with the times that notes on a video carry."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tutor.core.links import is_web_address, second_in, seconds
from tutor.core.passage import Passage
from tutor.sources.readers.reading import Trail, code_block, spans, text_of, tidy

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.S)
_STAMP = r"\d{1,3}(?::[0-5]\d){1,2}"
_TIME = re.compile(rf"(?<![\w\])])\[({_STAMP})\]|(https?://\S*[?&#]t=\w+(?:&\S*\w)?)")
_PLAYS = re.compile(
    r"#t=|[?&]t=\w*[hms]\b|youtu\.?be|vimeo|bilibili|twitch"
)  # a forum has a t= too
_CHAPTER = re.compile(
    r"(?i)#+ (.+)|((?:chapter|part|lesson) [\dIVXLC]+\b.{0,60}|第.{1,4}章.{0,30})"
)
_MATHS = re.compile(r"(?s)(```.*?```|`[^`\n]+`)|(?<![\w\\])\$\S[^$\n]{0,200}(?<=\S)\$(?!\d)")
_TAGS = re.compile(r"</?(?:a|b|i|p|br|em|strong|span|div|img|kbd|code|u|mark)\b|<!--")

Mark = tuple[int, int, str]  # how far into the text, the second, and any address


def tokens(text: str) -> list[Token]:
    """Maths is kept from the parser, which would read its stars as emphasis."""
    safe = _MATHS.sub(lambda m: m[1] or re.sub(r"[*_\\<\[]", r"\\\g<0>", m[0]), body(text))
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(safe)


def body(text: str) -> str:
    return _FRONT_MATTER.sub("", text)


def read(path: Path) -> Iterator[Passage]:
    text, at = body(text_of(path)), Passage("")
    first, _, rest = text.lstrip().partition("\n")
    if is_web_address(address := first.strip("<> \t")) and " " not in address:
        at, text = replace(at, link=address, second=_second(address)), rest
    return (
        _plain_lines(text, at) if path.suffix.casefold() in (".txt", ".text") else _lines(text, at)
    )


def _plain_lines(text: str, at: Passage) -> Iterator[Passage]:
    trail = Trail()
    for block in re.split(r"\n\s*\n", text):
        marks: list[Mark] = []
        words = _untimed(block.strip(), 0, marks)
        if title := _CHAPTER.fullmatch(words):
            at = replace(at, trail=trail.enter(1, title[1] or title[2]))
        else:
            yield from _timed(words, marks, at)
        at = _at(at, marks[-1]) if marks else at


def _lines(text: str, at: Passage) -> Iterator[Passage]:
    trail, quoted_from, listed = Trail(), 0, tokens(text)
    row: list[str] | None = None
    for n, token in enumerate(listed):
        if token.type in ("fence", "code_block"):
            yield from code_block(token.content, at)
        elif token.type == "html_block":
            from tutor.sources.readers import html

            inside = html.lines(token.content.encode(), "")
            yield from (replace(at, text=x.text, code=x.code, opens=x.opens) for x in inside)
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
                at = at if at.link else replace(at, second=None)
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
            second = _second(address) if stamp is None else second_in(address) or stamp
            if second is not None and is_web_address(address):
                text = text[:opened] if stamp is not None or label == address else text
                marks.append((len(text), second, address))
            address = ""
        elif child.type == "code_inline":
            text += f"`{child.content}`"
        elif child.type.endswith("break"):
            text += "\n"
        elif child.type == "html_inline" and re.match(r"</?su[bp]>", child.content):
            text += {"<sup>": "^", "<sub>": "_"}.get(child.content, "")
        elif child.type == "html_inline" and not _TAGS.match(child.content):
            text += child.content  # Vec<T>
        elif child.type == "text":
            text += child.content if address else _untimed(child.content, len(text), marks)
    return text, marks


def _untimed(text: str, offset: int, marks: list[Mark]) -> str:
    kept, position = "", 0
    for found in _TIME.finditer(text):
        second = seconds(found[1]) if found[1] else _second(found[2])
        if second is not None and (found[1] or is_web_address(found[2])):
            kept, position = kept + text[position : found.start()], found.end()
            marks.append((offset + len(kept), second, found[2] or ""))
    return kept + text[position:]


def _at(line: Passage, mark: Mark) -> Passage:
    return replace(line, second=mark[1], link=mark[2] or line.link)


def _second(address: str) -> int | None:
    return second_in(address) if _PLAYS.search(address) else None


def _timed(text: str, marks: list[Mark], at: Passage) -> Iterator[Passage]:
    """Times that open their rows, perhaps after a name, lead their words. Others follow them."""
    places = [mark[0] for mark in marks]
    if leading := bool(marks) and _opens_a_row(text, places[0]):
        places = [text.rfind("\n", 0, p) + 1 if _opens_a_row(text, p) else p for p in places]
    for start, end in spans(text, places if leading else ()):
        passed = bisect_right(places, end - len(text[start:end].lstrip()))
        own = passed - 1 if leading else min(passed, len(marks) - 1)
        here = _at(at, marks[own]) if own >= 0 else at
        yield replace(here, text=tidy(text[start:end]).replace(" ()", ""), opens=not start)


def _opens_a_row(text: str, place: int) -> bool:
    before = text[max(place - 40, 0) : place].rpartition("\n")[2]
    followed = text[place : place + 20].partition("\n")[0].strip(" :.)")
    return len(before) < 30 and not re.search(r"[.!?。]", before) and bool(followed or not before)
