"""Which of a unit's passages serve as its idea, its worked example and its pitfall.

A lesson follows its source from each heading on, for as long as the sitting allows. The author has
defined terms before using them, and sentences picked from here and there lose that thread. Each
passage has one use at most, so that a lesson says nothing twice. The unit's questions are written
on the same passages, so that nothing is asked that wasn't taught.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from tutor.core.language import signposts
from tutor.core.language.askable import length, worth
from tutor.core.language.sentences import FORMULA
from tutor.core.language.words import stems
from tutor.core.material.paragraphs import (
    LEAST_CASE_WORDS,
    LONGEST_LISTING,
    Paragraph,
    Role,
    general_statements,
    paragraphs_of,
)
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage

Excerpt = tuple[Passage, ...]

LEAST_WORDS, WORDS_A_MINUTE = 400, 20  # of a lesson; a minute is one of the sitting
OVERRUN = 1.4  # a unit that is up to so many times as long is taught whole: its point may come last
EXCERPT_WORDS = 130  # retold in one go; a small model drops points from a longer one
LONGEST_CASE = 1800  # characters
CONCRETE = 0.07  # figures and names for each word, in a paragraph that can serve as an example
THEME_WORDS = 5


@dataclass(frozen=True)
class LessonPlan:
    idea: tuple[Excerpt, ...]  # in the source's order
    example: tuple[Passage, ...]  # prose and listings, shown as they stand
    further: tuple[Excerpt, ...]  # what the source goes on to say after the example
    pitfall: Excerpt  # a sentence that sets a likely belief right, then any reason for it
    spots: tuple[Spot, ...]  # sentences of the lesson to ask about, the most central first

    @property
    def passages(self) -> list[Passage]:
        """All that the lesson cites, in its order."""
        parts = [*self.idea, self.example, *self.further, self.pitfall]
        return [passage for part in parts for passage in part]


def planned(
    title: str, passages: Sequence[Passage], minutes: int, *, again: bool = False
) -> LessonPlan:
    """With `again`, the unit is being taught a second time and gets another example if it can."""
    every = paragraphs_of(passages)
    theme = _Theme(title, every)
    taught = _within(LEAST_WORDS + WORDS_A_MINUTE * minutes, title, every)
    before, example, after = _around_example(taught, every, again=again)

    general = general_statements(every)
    shown = [passage for paragraph in (*before, *example, *after) for passage in paragraph.passages]
    keys = theme.most_central([passage for passage in shown if passage in general])
    if len(keys) < 2:  # the check needs two, so they are fetched from further on
        late = theme.most_central([passage for passage in general if passage not in shown])
        late = [passage for passage in late if not signposts.leans_back(passage.text)]
        late = sorted(late[: 2 - len(keys)], key=lambda passage: passage.number)
        after += [Paragraph((passage,)) for passage in late]
        keys += late

    pitfall = _pitfall(theme, every, general, shown)
    idea, further = _excerpts(before, pitfall), _excerpts(after, pitfall)
    worked = tuple(p for paragraph in example for p in paragraph.passages if p not in pitfall)
    parts = [*(paragraph.passages for paragraph in (*before, *example, *after)), pitfall]
    spots = [_spot(key, next(part for part in parts if key in part)) for key in keys]
    return LessonPlan(idea, worked, further, pitfall, tuple(spots))


class _Theme:
    """What a unit is about: its title's words, and those that its text keeps coming back to."""

    def __init__(self, title: str, paragraphs: Sequence[Paragraph]) -> None:
        prose = [p for paragraph in paragraphs for p in paragraph.passages if not p.code]
        uses = Counter(stem for p in prose for stem in sorted(stems(p.text)) if len(stem) > 3)
        # In "Cells and Their Walls", "walls" says more than "cells", which every sentence has.
        everywhere = Counter(stem for p in prose for stem in stems(p.text) & stems(title))
        self._title = {stem: count**-0.5 for stem, count in everywhere.items() if count > 1}
        self._recurring = {stem for stem, _ in uses.most_common(THEME_WORDS)}

    def closeness(self, sentence: str) -> float:
        """From 0 to 1."""
        own = stems(sentence)
        enough = sum(sorted(self._title.values())[-2:]) or 1
        in_title = sum(self._title.get(stem, 0) for stem in own) / enough
        return 0.6 * min(in_title, 1) + 0.4 * min(len(own & self._recurring) / 2, 1)

    def most_central(self, sentences: Sequence[Passage]) -> list[Passage]:
        """Those that can be asked about: on the theme, explaining or defining, and early."""

        def centrality(passage: Passage) -> float:
            text = passage.text
            score = min(worth(passage), 2) + 3 * self.closeness(text) + signposts.defines(text)
            if stems(signposts.term_defined(text)) & self._title.keys():
                score += 2
            score -= 2 * signposts.only_announces(text)
            score -= 1.5 * signposts.needs_its_neighbours(text) + length(text) / 40
            return score - 0.5 * sentences.index(passage) / len(sentences)

        return sorted((p for p in sentences if worth(p)), key=centrality, reverse=True)


# How much of the text is taught


def _within(budget: int, title: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """The opening paragraphs under each heading. One that the title doesn't name gets fewer."""
    if sum(p.words for p in paragraphs if p.role is not Role.BOX) <= OVERRUN * budget:
        budget = round(2 * OVERRUN * budget)  # so that no heading's share falls short
    runs = [list(run) for _, run in groupby(paragraphs, lambda paragraph: paragraph.headings)]
    claims = []
    for run in runs:
        heading = stems(" ".join(run[0].headings[-1:]))
        is_named = len(heading & stems(title)) > len(heading) / 2
        claims.append(min(sum(p.words for p in run), budget) * (1 if is_named else 0.5))

    taught: list[Paragraph] = []
    for number, run in enumerate(runs):
        left = budget - sum(paragraph.words for paragraph in taught)
        taught += _opening(run, left * claims[number] / max(sum(claims[number:]), 1))
    return taught


def _opening(run: Sequence[Paragraph], budget: float) -> list[Paragraph]:
    """As much as fits. It never ends between a listing and the words on it."""
    taken: list[Paragraph] = []
    for paragraph in run:
        is_listing = paragraph.role is Role.LISTING
        if is_listing and len(paragraph.text.splitlines()) > LONGEST_LISTING:
            break
        is_owed = not taken or taken[-1].leads_on or taken[-1].role is Role.LISTING
        if paragraph.role is Role.BOX:
            continue  # one is chosen apart
        if budget < paragraph.words / 2 and not (is_owed and budget > -EXCERPT_WORDS):
            break
        taken.append(paragraph)
        budget -= paragraph.words
    while taken and taken[-1].leads_on:
        last = taken.pop()
        if len(last.passages) > 1:
            taken.append(replace(last, passages=last.passages[:-1]))
    return taken


# The example


def _around_example(
    taught: list[Paragraph], every: Sequence[Paragraph], *, again: bool
) -> tuple[list[Paragraph], list[Paragraph], list[Paragraph]]:
    """What comes before the example, the example, and what comes after it."""
    listings = [n for n, paragraph in enumerate(taught) if paragraph.role is Role.LISTING]
    if listings:  # from the words that lead up to the first, to those that follow the last
        start, end = max(listings[0] - 1, 0), listings[-1] + 2
        before, example = taught[:start], taught[start:end]
        *opening, lead = example[0].passages
        if opening and not any(signposts.is_particular(passage.text) for passage in opening):
            before, example[0] = [*before, Paragraph(tuple(opening))], Paragraph((lead,))
        return before, example, taught[end:]

    candidates = _examples(every)
    if not candidates:
        return taught, [], []
    example = candidates[min(again, len(candidates) - 1)]
    rest = [paragraph for paragraph in taught if paragraph not in example]
    place = sum(p.passages[0].number < example[0].passages[0].number for p in rest)
    return rest[: max(place, 1)], example, rest[max(place, 1) :]


def _examples(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """The best kind first: a listing can be tried, and a box was written to be worked through."""
    listings = []
    for at, paragraph in enumerate(paragraphs):
        if at and paragraph.role is Role.LISTING:
            listings.append(_opening(paragraphs[at - 1 :], EXCERPT_WORDS))
    listings = [found for found in listings if any(p.role is Role.LISTING for p in found)]
    short = [paragraph for paragraph in paragraphs if len(paragraph.text) <= LONGEST_CASE]
    boxes = [[paragraph] for paragraph in short if paragraph.role is Role.BOX]
    cases = [[paragraph] for paragraph in short if paragraph.role is Role.CASE]
    concrete = [[paragraph] for paragraph in short[1:] if _is_concrete(paragraph)]
    return listings[:1] or boxes or cases or concrete


def _is_concrete(paragraph: Paragraph) -> bool:
    """Where no example is announced, a paragraph that is rich in figures and names may be one."""
    if paragraph.words < LEAST_CASE_WORDS or signposts.leans_back(paragraph.text):
        return False
    prose = FORMULA.sub("", paragraph.text)
    particulars = set(re.findall(r"\b\d+|(?<=[a-z,] )[A-Z][a-z]+", prose))
    return len(particulars) / (paragraph.words + 20) >= CONCRETE and not paragraph.leads_on


# The pitfall


def _pitfall(
    theme: _Theme,
    paragraphs: Sequence[Paragraph],
    general: Sequence[Passage],
    shown: Sequence[Passage],
) -> Excerpt:
    """A sentence that stands by itself, and that the rest of the lesson can do without."""
    candidates = []
    for paragraph in paragraphs:
        if len(paragraph.passages) == 1 and paragraph.passages[0] in shown:
            continue  # it may be an item of a list
        for at, passage in enumerate(paragraph.passages):
            text = passage.text
            if passage not in general or not worth(passage) or signposts.needs_its_neighbours(text):
                continue
            # What leans on it goes with it, or would be left hanging.
            following = paragraph.passages[at + 1 :]
            whole = (passage, *takewhile(lambda p: signposts.leans_back(p.text), following))
            if len(whole) > 3 or any(p in shown[:1] or p not in general for p in whole):
                continue
            # Across a gap, a "they" or a "one reason" would seem to be about something else.
            leaves_a_gap = len(following) >= len(whole)
            is_needed = passage in shown and (leaves_a_gap or signposts.term_defined(text))
            if is_needed or not signposts.correction(text):
                continue
            score = signposts.correction(text) + 4 * theme.closeness(text) - length(text) / 20
            if passage not in shown:
                score -= 2  # it may use a term that the lesson hasn't come to
            candidates.append((score, whole))
    return max(candidates, key=lambda pair: pair[0], default=(0, ()))[1]


def _excerpts(paragraphs: Sequence[Paragraph], used: Excerpt) -> tuple[Excerpt, ...]:
    """Short paragraphs joined, and long ones divided, to about `EXCERPT_WORDS` each."""
    excerpts: list[list[Passage]] = []
    words = 0
    for paragraph in paragraphs:
        is_full = words + paragraph.words > EXCERPT_WORDS
        for passage in (p for p in paragraph.passages if p not in used):
            is_full = is_full or words > EXCERPT_WORDS
            if not excerpts or (is_full and not signposts.leans_back(passage.text)):
                excerpts.append([])
                words = 0
            is_full = False
            excerpts[-1].append(passage)
            words += length(passage.text)
    return tuple(tuple(excerpt) for excerpt in excerpts)


def _spot(key: Passage, excerpt: Excerpt) -> Spot:
    at = excerpt.index(key)
    return Spot(key, excerpt[max(at - 2, 0) : at + 2])
