"""Which of a unit's passages serve as its idea, its worked example and its pitfall.

Code makes this choice, and gives each passage one use at most, so that a lesson says nothing twice.
The unit's questions are written on the same passages, so that nothing is asked that wasn't taught.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.core.language import signposts
from tutor.core.language.askable import length, worth
from tutor.core.language.words import stems
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage

Paragraph = tuple[Passage, ...]

IDEA_WORDS_A_MINUTE = 6  # of the sitting, on top of `LEAST_IDEA_WORDS`
LEAST_IDEA_WORDS = 150
EXCERPT_WORDS = 140  # retold in one go; a small model drops points from a longer one
EXAMPLE_WORDS = 130  # of commentary
LONGEST_LISTING = 24  # lines
_DECLARED = re.compile(r"\b(?:let(?: mut)?|var|const|fn|def|class|func|function) +(\w+)|(\w+) = ")


@dataclass(frozen=True)
class LessonPlan:
    idea: tuple[Paragraph, ...]  # excerpts, in the source's order
    example: tuple[Passage, ...]  # prose and listings, shown as they stand
    pitfall: Paragraph  # a sentence that sets a likely belief right, then any reason for it
    spots: tuple[Spot, ...]  # sentences of the idea to ask about, the most central first


def planned(
    title: str, passages: Sequence[Passage], minutes: int, *, again: bool = False
) -> LessonPlan:
    """With `again`, the unit is being taught a second time and gets another example."""
    paragraphs = _paragraphs(passages)
    examples = _examples(title, paragraphs)
    example = examples[min(again, len(examples) - 1)] if examples else ()

    general = _general(paragraphs)
    rest = _without(general, example)
    if not rest:  # too short a text to spare anything for an example
        example, rest = (), general

    keys = _key_sentences(title, rest)
    pitfall = _pitfall(title, rest, spared=keys[:2])
    budget = LEAST_IDEA_WORDS + IDEA_WORDS_A_MINUTE * minutes
    idea = _excerpts(_within(budget, title, _without(rest, pitfall), keys[:2]))
    spots = [_spot(key, excerpt) for key in keys for excerpt in idea if key in excerpt]
    return LessonPlan(idea, example, pitfall, tuple(spots))


def _paragraphs(passages: Sequence[Passage]) -> list[Paragraph]:
    """A listing is a paragraph of its own. Captions and pointers to other pages are left out."""
    found: list[list[Passage]] = []
    for passage in passages:
        if passage.opens or not found or found[-1][-1].code:
            found.append([])
        found[-1].append(passage)
    kept = (
        tuple(p for p in paragraph if p.code or not signposts.points_elsewhere(p.text))
        for paragraph in found
    )
    return [paragraph for paragraph in kept if paragraph]


def _size(passages: Sequence[Passage]) -> int:
    return sum(length(passage.text) for passage in passages)


def _without(paragraphs: Sequence[Paragraph], used: Sequence[Passage]) -> list[Paragraph]:
    rest = (tuple(p for p in paragraph if p not in used) for paragraph in paragraphs)
    return [paragraph for paragraph in rest if paragraph]


def _on_subject(title: str, text: str) -> float:
    """The share of the title's words that the text has."""
    wanted = stems(title)
    return len(wanted & stems(text)) / max(len(wanted), 1)


# The idea


def _general(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """The sentences that hold without any listing or worked case in view."""
    found = []
    local_names: set[str] = set()
    for paragraph in paragraphs:
        if paragraph[0].code:
            declared = _DECLARED.findall(paragraph[0].text)
            local_names |= {name for pair in declared for name in pair if name}
            continue
        kept: list[Passage] = []
        dropped_last = False
        for passage in paragraph:
            orphaned = dropped_last and signposts.leans_back(passage.text)
            dropped_last = orphaned or not _is_general(passage.text, local_names)
            if not dropped_last:
                kept.append(passage)
        if kept:
            found.append(tuple(kept))
    return found


def _is_general(sentence: str, local_names: set[str]) -> bool:
    is_fragment = length(sentence) < 4 or " | " in sentence
    if is_fragment or sentence.endswith(("?", "？")) or signposts.points_at_an_example(sentence):
        return False
    in_code = " ".join(re.findall(r"`([^`]+)`", sentence))
    return not local_names & set(re.findall(r"\w+", in_code))


def _key_sentences(title: str, paragraphs: Sequence[Paragraph]) -> list[Passage]:
    """The most central first: on the subject, explaining or defining, and early in the text."""
    sentences = [passage for paragraph in paragraphs for passage in paragraph]

    def centrality(passage: Passage) -> float:
        text = passage.text
        score = min(worth(passage), 2) + 3 * _on_subject(title, text) + signposts.defines(text)
        score -= signposts.leans_back(text) + 2 * signposts.opens_an_example(text)
        return score - sentences.index(passage) / len(sentences)

    return sorted((p for p in sentences if worth(p)), key=centrality, reverse=True)


def _within(
    budget: int, title: str, paragraphs: Sequence[Paragraph], keys: Sequence[Passage]
) -> list[Paragraph]:
    """As many paragraphs as fit, in their order. Earlier ones define what later ones use."""

    def claim(number: int) -> tuple[bool, float]:
        paragraph = paragraphs[number]
        needed = number == 0 or any(key in paragraph for key in keys)
        text = " ".join(passage.text for passage in paragraph)
        return needed, _on_subject(title, text) - 2 * number / len(paragraphs)

    chosen = []
    for number in sorted(range(len(paragraphs)), key=claim, reverse=True):
        needed, _ = claim(number)
        if needed or _size(paragraphs[number]) <= budget:
            chosen.append(number)
            budget -= _size(paragraphs[number])
    return [paragraphs[number] for number in sorted(chosen)]


def _excerpts(paragraphs: Sequence[Paragraph]) -> tuple[Paragraph, ...]:
    """Short paragraphs joined, and long ones divided, to about `EXCERPT_WORDS` each."""
    excerpts: list[list[Passage]] = []
    for paragraph in paragraphs:
        if not excerpts or _size([*excerpts[-1], *paragraph]) > EXCERPT_WORDS:
            excerpts.append([])
        for passage in paragraph:
            if _size(excerpts[-1]) > EXCERPT_WORDS and not signposts.leans_back(passage.text):
                excerpts.append([])
            excerpts[-1].append(passage)
    return tuple(tuple(excerpt) for excerpt in excerpts)


def _spot(key: Passage, excerpt: Paragraph) -> Spot:
    at = excerpt.index(key)
    return Spot(key, excerpt[max(at - 2, 0) : at + 2])


# The pitfall


def _pitfall(title: str, paragraphs: Sequence[Paragraph], spared: Sequence[Passage]) -> Paragraph:
    """Never the opening sentence or a `spared` one, which the idea can't do without."""
    candidates = []
    for paragraph in paragraphs:
        for at, passage in enumerate(paragraph):
            if passage in spared or passage is paragraphs[0][0] or not worth(passage):
                continue
            if strength := signposts.correction(passage.text):
                strength -= signposts.leans_back(passage.text)
                following = paragraph[at + 1 : at + 2]
                reason = [p for p in following if signposts.leans_back(p.text) and p not in spared]
                score = strength + 2 * _on_subject(title, passage.text)
                candidates.append((score, (passage, *reason)))
    return max(candidates, key=lambda pair: pair[0], default=(0, ()))[1]


# The example


def _examples(title: str, paragraphs: Sequence[Paragraph]) -> list[tuple[Passage, ...]]:
    """The best first. A listing beats prose, since it can be tried."""
    listings = [
        _around_listing(paragraphs, number)
        for number, paragraph in enumerate(paragraphs)
        if _is_short_listing(paragraph) and number > 0 and not paragraphs[number - 1][0].code
    ]
    found = listings or _worked_in_prose(paragraphs)

    def merit(example: tuple[Passage, ...]) -> float:
        commentary = [passage for passage in example if not passage.code]
        text = " ".join(passage.text for passage in commentary)
        explained = min(_size(commentary) / 70, 1)
        # A later example often builds on an earlier one, which the learner won't see.
        return 2 * explained + _on_subject(title, text) - found.index(example) / len(found)

    return sorted(found, key=merit, reverse=True)


def _is_short_listing(paragraph: Paragraph) -> bool:
    return paragraph[0].code and paragraph[0].text.count("\n") < LONGEST_LISTING


def _around_listing(paragraphs: Sequence[Paragraph], number: int) -> tuple[Passage, ...]:
    """A listing with the words that lead up to it, what it prints, and the words that follow."""
    example = [*paragraphs[number - 1][-2:], *paragraphs[number]]
    words = 0
    for paragraph in paragraphs[number + 1 :]:
        if paragraph[0].trail != example[-1].trail:
            break
        if paragraph[0].code:
            # Right after the listing, or after one sentence, a second one is its output.
            if words > 35 or sum(p.code for p in example) > 1 or not _is_short_listing(paragraph):
                break
        elif words and words + _size(paragraph) > EXAMPLE_WORDS:
            break
        else:
            words += _size(paragraph)
        example += paragraph
    while not example[-1].code and _leads_on(example[-1]):
        example.pop()
    return tuple(example)


def _leads_on(passage: Passage) -> bool:
    """Whether it introduces a listing that would have to follow it."""
    return passage.text.endswith((":", "："))


def _worked_in_prose(paragraphs: Sequence[Paragraph]) -> list[tuple[Passage, ...]]:
    """From each sentence that opens an example to the end of its paragraph."""
    found = []
    for paragraph in paragraphs:
        for at, passage in enumerate(paragraph):
            if not passage.code and signposts.opens_an_example(passage.text):
                found.append(paragraph[at:])
                break
    return found or _most_concrete(paragraphs[1:])


def _most_concrete(paragraphs: Sequence[Paragraph]) -> list[tuple[Passage, ...]]:
    """Where no example is announced, the paragraph richest in figures and names serves as one."""

    def particulars(paragraph: Paragraph) -> float:
        text = " ".join(passage.text for passage in paragraph)
        return len(re.findall(r"\d+|(?<=[a-z,] )[A-Z]\w+", text)) / (length(text) + 20)

    fitting = [p for p in paragraphs if not p[0].code and 25 <= _size(p) <= 1.5 * EXAMPLE_WORDS]
    return sorted((p for p in fitting if particulars(p)), key=particulars, reverse=True)[:1]
