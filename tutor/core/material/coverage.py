"""The order in which new questions visit a source, so that they cover all of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from tutor.core.material.sections import Section
from tutor.core.passage import Passage


def spread(
    sections: Sequence[Section],
    best: Callable[[Section], list[Passage]],
    covered: Callable[[], Iterable[tuple[str, int | None]]],
    spent: set[str],
) -> Iterator[Passage]:
    """Passages to ask about: from files with no card first, then from what is least covered.

    `best` gives a section's askable passages, the worthiest first. `covered` gives each card's
    file and, if known, its passage's number; it is asked anew at every step. The text of a passage
    that was offered is added to `spent`, and is not offered again.
    """
    left = [section for section in sections if section.askable]
    file_sizes: Counter[str] = Counter()
    for section in left:
        file_sizes[section.file] += section.askable
    tries: Counter[Section] = Counter()
    while left:
        section = _neediest(left, file_sizes, list(covered()), tries)
        fresh = [passage for passage in best(section) if passage.text not in spent]
        if not fresh:
            left.remove(section)
            continue
        spent.add(fresh[0].text)
        tries[section] += 1
        yield fresh[0]


def _neediest(
    sections: list[Section],
    file_sizes: Counter[str],
    cards: list[tuple[str, int | None]],
    tries: Counter[Section],
) -> Section:
    """The section that is weighty, has few cards, and lies far from the cards that there are."""
    cards_in_file = Counter(file for file, _ in cards)
    card_numbers = [number for _, number in cards if number is not None]
    whole_length = sections[-1].last

    def need(section: Section) -> tuple[bool, float]:
        # A try that made no card counts too, or a barren section would be tried for ever.
        visits = max(sum(map(section.holds, card_numbers)), tries[section])
        room_in_section = section.weight / (1 + 2 * visits) ** 1.5
        room_in_file = (file_sizes[section.file] / (cards_in_file[section.file] + 1)) ** 0.5
        middle = (section.first + section.last) / 2
        to_nearest = min((abs(middle - number) for number in card_numbers), default=whole_length)
        remoteness = to_nearest / whole_length + 0.05  # never quite nothing
        return cards_in_file[section.file] == 0, room_in_section * room_in_file * remoteness

    return max(sections, key=need)
