"""A unit's passages as paragraphs that can be read away from their page, each with its role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, zip_longest

from tutor.core.language import signposts
from tutor.core.language.askable import length
from tutor.core.passage import Passage, joined

LONGEST_LISTING = 30  # lines
WORDS_A_LINE = 2  # what a line of code counts for, as reading
LEAST_CASE_WORDS = 35  # a shorter example only names a case, and doesn't work through it
_DECLARED = re.compile(r"\b(?:let(?: mut)?|var|const|fn|def|class|func|function) +(\w+)|(\w+) = ")
_THE_CODE = re.compile(r"\b(the|this) (function|code|loop|error message)\b", re.I)


class Role(Enum):
    EXPOSITION = auto()
    LISTING = auto()
    CASE = auto()  # an example that is worked in prose
    BOX = auto()  # a textbook's worked example, whole


@dataclass(frozen=True)
class Paragraph:
    passages: tuple[Passage, ...]
    role: Role = Role.EXPOSITION

    @property
    def text(self) -> str:
        return joined(self.passages)

    @property
    def words(self) -> int:
        if self.role is Role.LISTING:
            return WORDS_A_LINE * len(self.text.splitlines())
        return length(self.text)

    @property
    def headings(self) -> tuple[str, ...]:
        return signposts.without_labels(self.passages[0].trail)

    @property
    def leads_on(self) -> bool:
        """Whether it announces something that would have to follow it."""
        return self.role is Role.EXPOSITION and signposts.leads_on(self.passages[-1].text)


def paragraphs_of(passages: Sequence[Passage]) -> list[Paragraph]:
    found: list[Paragraph] = []
    for box, run in groupby(passages, _box_of):
        if box:
            for example in _each_example(list(run)):
                found += _as_a_box(example)
            continue
        was_dropped = False
        for own in _as_written(list(run)):
            orphaned = was_dropped and not own[0].code and signposts.leans_back(own[0].text)
            readable = [] if orphaned else list(_readable(own))
            was_dropped = not readable and len(own) > 1  # one sentence is a caption or a pointer
            found += readable
    return _without_empty_promises(found)


def general_statements(paragraphs: Sequence[Paragraph]) -> list[Passage]:
    """The sentences that hold without any listing or worked case in view."""
    found = []
    local_names: set[str] = set()
    has_listings = any(paragraph.role is Role.LISTING for paragraph in paragraphs)
    for paragraph in paragraphs:
        if paragraph.role is Role.LISTING:
            local_names |= {name for pair in _DECLARED.findall(paragraph.text) for name in pair}
        if paragraph.role is not Role.EXPOSITION:
            continue
        in_a_case = dropped_last = False
        for passage in paragraph.passages:
            text = passage.text
            in_a_case = in_a_case or signposts.opens_an_example(text)
            names = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", text))))
            needs_more = signposts.is_particular(text) or signposts.points_elsewhere(text)
            on_a_listing = has_listings and bool(names & local_names or _THE_CODE.search(text))
            is_particular = in_a_case or needs_more or on_a_listing
            leans = signposts.leans_back(text) or signposts.builds_on_a_statement(text)
            dropped_last = is_particular or (dropped_last and leans)
            if not dropped_last:
                found.append(passage)
    return found


def _box_of(passage: Passage) -> str:
    """What tells one worked example from the next; empty outside them."""
    if any(signposts.heads_an_example(heading) for heading in passage.trail):
        return passage.link or "box"
    return ""


def _each_example(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Examples that follow each other under one address are told apart by their titles."""
    found: list[list[Passage]] = []
    for passage in passages:
        is_title = not passage.code and " " in passage.text and signposts.is_a_title(passage.text)
        if not found or (is_title and passage.opens and len(found[-1]) > 2):
            found.append([])
        found[-1].append(passage)
    return found


def _as_a_box(passages: Sequence[Passage]) -> list[Paragraph]:
    """Nothing if it is worked from a figure or a table, since half an example misleads."""
    title_and_problem = passages[:2]
    if any(map(_is_a_row, passages)) or signposts.needs_a_picture(joined(title_and_problem)):
        return []
    solution = [p for p in passages[2:] if not signposts.needs_a_picture(p.text)]
    if len(solution) < len(passages[2:]) - 1:  # one such sentence only illustrates the result
        return []
    return [Paragraph((*title_and_problem, *solution), Role.BOX)]


def _is_a_row(passage: Passage) -> bool:
    return not passage.code and " | " in passage.text


def _as_written(passages: Sequence[Passage]) -> list[list[Passage]]:
    """The source's own paragraphs. A listing is one by itself."""
    found: list[list[Passage]] = []
    for passage in passages:
        if passage.opens or not found or found[-1][-1].code:
            found.append([])
        found[-1].append(passage)
    return found


def _readable(passages: Sequence[Passage]) -> Iterator[Paragraph]:
    """Without its pointers to what a lesson doesn't show, and divided where a case begins."""
    if passages[0].code:
        yield Paragraph(tuple(passages), Role.LISTING)
        return
    if signposts.describes_a_picture(joined(passages)):
        return

    kept: list[Passage] = []
    dropped_last = False
    for passage, following in zip_longest(passages, passages[1:]):
        text = passage.text
        leans = signposts.leans_back(text) or signposts.builds_on_a_statement(text)
        orphaned = dropped_last and leans
        is_no_prose = _is_a_row(passage) or not re.search(r"\w", text)
        dropped_last = orphaned or is_no_prose or _is_an_idle_pointer(passage, following)
        if not dropped_last:
            kept.append(passage if kept else replace(passage, opens=True))
    if not kept or (len(kept) == 1 and signposts.is_a_title(kept[0].text)):
        return

    for at, passage in enumerate(kept):
        case = Paragraph(tuple(kept[at:]), Role.CASE)
        is_worked = case.words >= LEAST_CASE_WORDS and not signposts.leads_on(kept[-1].text)
        only_asks = all(sentence.text.endswith(("?", "？")) for sentence in case.passages)
        if signposts.opens_an_example(passage.text) and is_worked and not only_asks:
            if at:
                yield Paragraph(tuple(kept[:at]))
            yield case
            return
    yield Paragraph(tuple(kept))


def _is_an_idle_pointer(passage: Passage, following: Passage | None) -> bool:
    """One that the next sentence builds on has to stay, or that sentence would change its sense."""
    if not signposts.points_elsewhere(passage.text):
        return False
    if following is None or signposts.is_only_a_pointer(passage.text):
        return True
    return not signposts.builds_on_a_statement(following.text)


def _without_empty_promises(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """A sentence that ends in a colon goes, if what it announced has gone."""
    found = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        last = paragraph.passages[-1]
        is_kept = following is not None and following.passages[0].number <= last.number + 2
        if _is_a_label(paragraph) and not (following and following.role is Role.LISTING):
            continue
        if is_kept or last.code or not last.text.endswith((":", "：")):
            found.append(paragraph)
        elif len(paragraph.passages) > 1:
            found.append(replace(paragraph, passages=paragraph.passages[:-1]))
    return found


def _is_a_label(paragraph: Paragraph) -> bool:
    """A word and a colon, as over a diagram."""
    return paragraph.role is Role.EXPOSITION and bool(re.fullmatch(r"\S+:", paragraph.text))
