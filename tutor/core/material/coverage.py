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
    """Files with no card come first; then whatever is least covered for its size.

    `covered` gives each card's file and, if known, its line; it is asked anew at every step.
    A line that was offered is added to `spent`, and is not offered again.
    """
    left = [section for section in sections if section.askable]
    size: Counter[str] = Counter()
    for section in left:
        size[section.file] += section.askable
    tries: Counter[Section] = Counter()
    while left:
        cards = list(covered())
        section = _neediest(left, size, cards, tries)
        if line := next((line for line in best(section) if line.text not in spent), None):
            spent.add(line.text)
            tries[section] += 1
            yield line
        else:
            left.remove(section)


def _neediest(
    sections: list[Section],
    size: Counter[str],
    cards: list[tuple[str, int | None]],
    tries: Counter[Section],
) -> Section:
    in_file = Counter(file for file, _ in cards)
    numbers = [number for _, number in cards if number is not None]
    span = sections[-1].last

    def need(section: Section) -> tuple[bool, float]:
        own = max(sum(map(section.holds, numbers)), tries[section])
        middle = (section.first + section.last) / 2
        away = min((abs(middle - number) for number in numbers), default=span) / span
        room = section.weight / (1 + 2 * own) ** 1.5
        fair = (size[section.file] / (in_file[section.file] + 1)) ** 0.5
        return not in_file[section.file], room * fair * (away + 0.05)

    return max(sections, key=need)
