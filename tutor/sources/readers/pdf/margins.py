"""Running heads, running feet and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator

from tutor.sources.readers.pdf.layout import Layout, Page, Row
from tutor.sources.readers.pdf.paragraphs import BULLET, ITEM

MOST_ROWS = 3  # of a head, or of a foot
MARGIN = 0.11  # of the page's height
DEEP_MARGIN = 0.17  # of a book that is printed on larger paper
LONGEST_HEAD = 160  # characters

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]* (?:(?i:page|p\.)\ ?)? (?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?:\ ?(?:/|of)\ ?\d{1,4})? [-–—)\] ]*",
    re.VERBOSE,
)


def remove_running_heads(pages: list[Page], layout: Layout) -> None:
    edges = [_edges(page) for page in pages]
    repeats = Counter(
        shape
        for page, both in zip(pages, edges, strict=True)
        for shape in {_shape(row) for edge in both for row in edge[:MOST_ROWS]} - _refrains(page)
    )
    for page, both in zip(pages, edges, strict=True):
        unwanted = {id(row) for edge in both for row in _running(edge, page, layout, repeats)}
        page.rows = [row for row in page.rows if id(row) not in unwanted]


def _edges(page: Page) -> tuple[list[Row], list[Row]]:
    """The rows nearest to the top and to the bottom, each from the edge inwards."""
    downwards = sorted(page.rows, key=lambda row: -row.baseline)
    return downwards[: MOST_ROWS + 1], downwards[::-1][: MOST_ROWS + 1]


def _shape(row: Row) -> str:
    """What a running head has in common from page to page: all but its numbers."""
    return re.sub(r"\d+", "0", row.text)


def _refrains(page: Page) -> set[str]:
    """The shapes that one page has more often than a head and a foot could account for."""
    counts = Counter(map(_shape, page.rows))
    return {shape for shape, count in counts.items() if count > 2}


def _running(edge: list[Row], page: Page, layout: Layout, repeats: Counter[str]) -> Iterator[Row]:
    for depth, row in enumerate(edge[:MOST_ROWS]):
        further_in = [other for other in edge[depth + 1 :] if not other.is_level_with(row)]
        is_apart = bool(further_in) and not (
            layout.is_next_line(row, further_in[0]) or layout.is_next_line(further_in[0], row)
        )
        is_page_number = _PAGE_NUMBER.fullmatch(row.text) and (depth == 0 or is_apart)
        if not is_page_number and not _is_running(row, page, layout, repeats, is_apart):
            return
        yield row


def _is_running(row: Row, page: Page, layout: Layout, repeats: Counter[str], apart: bool) -> bool:
    if layout.is_large(row) or len(row.text) > LONGEST_HEAD or BULLET.match(row.text):
        return False
    count = repeats[_shape(row)]
    is_at_top = row.baseline > (1 - MARGIN) * page.height
    is_in_margin = is_at_top or row.baseline < MARGIN * page.height
    if layout.is_slides:
        # A slide that is built up repeats its title and its bullets too.
        if not layout.is_small(row):
            is_content = is_at_top or not apart or row.ends_sentence or ITEM.match(row.text)
            return count > 1 and is_in_margin and not is_content
        # A foot that names its section may appear once, but ends in the slide's number.
        is_numbered_foot = not is_at_top and re.search(rf" {page.number}( ?/ ?\d+)?$", row.text)
        return is_in_margin and (count > 1 or bool(is_numbered_foot))
    if row.is_tabular:
        return count > 1 and apart
    if apart and is_in_margin and count > 1:
        return True
    if count > 2 and (layout.is_small(row) or not row.ends_sentence):
        return True
    # A head that names its section may appear once. It is small, or holds the page's number.
    words = row.text.split()
    is_numbered = words[-1].isdigit() or words[0] == str(page.number)
    if row.text.isupper() and (words[0].isdigit() or is_numbered) and not row.ends_sentence:
        return apart and row.baseline > (1 - DEEP_MARGIN) * page.height
    is_a_label = not row.ends_sentence and (layout.is_small(row) or is_numbered)
    return apart and is_at_top and is_a_label
