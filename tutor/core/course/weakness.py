"""What practice turns to next: the weakest unit first, and never the same one twice running."""

from collections import Counter
from collections.abc import Sequence

from tutor.core.course import doubles, standing
from tutor.core.course.units import Mark, ReviewItem, Turn, Unit
from tutor.core.formats.history import Record
from tutor.core.formats.log.log import Log
from tutor.core.grading import Verdict
from tutor.core.schedule import ladder

ANSWERS_WEIGHED = 6  # of each unit, the latest


def missed_ideas(log: Log, unit: Unit) -> list[ReviewItem]:
    """Its review items that have yet to stick, the least recovered first."""
    units = standing.item_units(log)
    own = [item for item in doubles.distinct_items(log) if units.get(item) == unit]
    unsettled = [item for item in own if item.missed and item.passes < ladder.MOST_PASSES]
    return sorted(unsettled, key=lambda item: item.passes)


def next_unit(
    log: Log, units: Sequence[Unit], graded: Sequence[Record], asked: Sequence[Turn]
) -> Unit:
    """Of these units, given the turns of this practice. A weak one also comes up more often."""
    times = Counter(turn.unit for turn in asked)
    others = [unit for unit in units if not asked or unit.title != asked[-1].unit]

    def claim(unit: Unit) -> float:
        verdicts = [record.outcome for record in graded if record.turn.unit == unit.title]
        verdicts += [
            t.verdict for t in asked if t.unit == unit.title and t.verdict and not t.counts
        ]
        return _weight(log, unit, verdicts[-ANSWERS_WEIGHED:]) / (1 + times[unit.title])

    return max(others or units, key=claim)


def _weight(log: Log, unit: Unit, verdicts: Sequence[str]) -> float:
    """From 1, for a unit that was passed and never missed, to 5."""
    share_missed = sum(verdict != Verdict.RIGHT for verdict in verdicts) / max(len(verdicts), 1)
    is_open = unit.mark is not Mark.PASSED
    return 1 + share_missed + is_open + min(len(missed_ideas(log, unit)), 2)
