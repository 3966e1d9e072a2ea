"""A web page, or a chapter of an EPUB."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import lxml.etree
import lxml.html

from tutor.core.passage import Passage
from tutor.sources.readers.reading import (
    MAX_TEXT_BYTES,
    Trail,
    checked_size,
    code_block,
    decoded,
    paragraph,
)

_NOT_TEXT = (
    "//script|//style|//nav|//footer|//form[not(.//p)]|//noscript|//svg|//template|//button|//head"
    "|//body//*[@hidden]|//body//*[@role='navigation']|//sup[a]|//a[contains(@class,'headerlink')]|//annotation"
)
_BLOCKS = re.compile(
    r"p|div|li|d[dt]|tr|section|article|blockquote|figcaption|caption|aside|header|[ou]l|table|body"
)


def read(path: Path) -> Iterator[Passage]:
    checked_size(path, MAX_TEXT_BYTES)
    return lines(path.read_bytes(), str(path))


def lines(data: bytes, name: str, trail: Trail | None = None) -> Iterator[Passage]:
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = lxml.html.document_fromstring(decoded(data, name).encode(), parser=parser)
    except lxml.etree.ParserError:
        return
    for element in root.xpath(_NOT_TEXT):
        element.drop_tree()
    main = root.xpath("//main|//*[@role='main']") or root.xpath("//article")
    trail = trail or Trail()
    at, text = Passage("", trail=trail.enter(0, "")), ""
    walk = lxml.etree.iterwalk(main[0] if len(main) == 1 else root, events=("start", "end"))
    for event, element in walk:
        tag = str(element.tag)
        whole = re.fullmatch(r"h[1-6]|pre", tag)
        if whole or _BLOCKS.fullmatch(tag):
            yield from paragraph(text.strip().removesuffix("|"), at)
            text = ""
        if event == "end":
            text += {"td": " | ", "th": " | ", "br": " "}.get(tag, "") + (element.tail or "")
        elif whole or tag == "code":
            walk.skip_subtree()
            inside = "".join(map(str, element.itertext()))
            if tag == "code":
                text += f"`{inside}`"
            elif tag == "pre":
                yield from code_block(inside, at)
            else:
                anchor = element.get("id") or next(iter(element.xpath("parent::section/@id")), "")
                link = f"#{anchor}" if anchor else ""
                at = replace(at, trail=trail.enter(int(tag[1]), inside.rstrip("¶# ")), link=link)
        else:
            text += {"sup": "^", "sub": "_"}.get(tag, "") + (element.text or "")
    yield from paragraph(text, at)
