"""How well FSRS predicts recall, and what a year costs under each scheduler.

Run as `python -m evals.quality.scheduling [REVIEWS.csv]`. It needs no model.
"""

import argparse
import csv
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from evals.figures import Rate, table
from tutor.core.course.units import ReviewItem
from tutor.core.grading import Confidence
from tutor.core.schedule import fsrs as memory
from tutor.core.schedule import ladder, leitner
from tutor.core.schedule.day import study_day
from tutor.core.schedule.fsrs import Memory, Rating

REVIEWS = Path(__file__).parents[3] / "shared" / "data" / "reviews" / "anki-review-log.csv"
BINS = (0.0, 0.7, 0.8, 0.85, 0.9, 0.95, 1.0)
START, DAYS = date(2026, 1, 1), 365
LEARNERS = {"as FSRS expects": 1.0, "forgets twice as fast": 2.0, "forgets half as fast": 0.5}


class Review(NamedTuple):
    card: str
    rating: Rating
    day: date


class Forecast(NamedTuple):
    chance: float
    recalled: bool


def read_reviews(path: Path) -> list[Review]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [(datetime.fromisoformat(row["review_time"]), row) for row in csv.DictReader(file)]
    ratings = {str(number): rating for number, rating in enumerate(Rating, 1)}
    return [
        Review(row["card_id"], ratings[row["review_rating"]], study_day(moment))
        for moment, row in sorted(rows, key=lambda pair: pair[0])
    ]


def forecasts(reviews: Sequence[Review], *, repeats: bool) -> Iterator[Forecast]:
    """One for each card's first review of a later day, made from its earlier reviews alone.

    Without `repeats`, the day's further reviews are ignored, as they are for a deck's cards.
    """
    states: dict[str, Memory] = {}
    for card, rating, day in reviews:
        state = states.get(card)
        if state and state.reviewed < day:
            yield Forecast(memory.recall(state, day), rating is not Rating.AGAIN)
        if repeats or state is None or state.reviewed < day:
            states[card] = memory.memory_after(state, rating, day)


def log_loss(made: Sequence[Forecast]) -> float:
    return -fmean(math.log(max(p if recalled else 1 - p, 1e-9)) for p, recalled in made)


def binned(made: Sequence[Forecast]) -> dict[int, list[Forecast]]:
    bins = defaultdict(list)
    for forecast in sorted(made):
        bins[sum(forecast.chance >= edge for edge in BINS[1:-1])].append(forecast)
    return bins


def calibration_error(made: Sequence[Forecast]) -> float:
    """The gap between forecast and outcome in each bin, weighted by the bin's size."""
    gaps = (sum(p - recalled for p, recalled in group) for group in binned(made).values())
    return sum(map(abs, gaps)) / len(made)


def calibration(reviews: Sequence[Review]) -> str:
    ours = list(forecasts(reviews, repeats=False))
    share = fmean(forecast.recalled for forecast in ours)
    variants = {
        "FSRS, a day's first rating (ours)": ours,
        "FSRS, every rating": list(forecasts(reviews, repeats=True)),
        "always the log's own mean": [Forecast(share, recalled) for _, recalled in ours],
    }
    scores = (
        [name, f"{fmean(p for p, _ in m):.1%}", f"{log_loss(m):.3f}", f"{calibration_error(m):.1%}"]
        for name, m in variants.items()
    )
    bins = (
        [
            f"{BINS[index]:.0%}–{BINS[index + 1]:.0%}",
            len(group),
            f"{fmean(p for p, _ in group):.1%}",
            Rate.of(recalled for _, recalled in group),
        ]
        for index, group in binned(ours).items()
    )
    return "\n\n".join(
        [
            f"{len(reviews)} reviews; {len(ours)} forecast, of which {share:.1%} were recalled.",
            table(["forecaster", "mean forecast", "log loss", "calibration error"], scores),
            table(["forecast", "reviews", "mean forecast", "recalled (95% interval)"], bins),
        ]
    )


# Takes an item, the day and whether it was recalled; gives its next state, or None to retire it.
Scheduler = Callable[[ReviewItem, date, bool], ReviewItem | None]


def _of_logs(*, fsrs: bool) -> Scheduler:
    def step(item: ReviewItem, day: date, recalled: bool) -> ReviewItem | None:
        if recalled:
            return ladder.after_right(item, day, fsrs=fsrs)
        return ladder.after_miss(item, day, Confidence.UNTAGGED, fsrs=fsrs)

    return step


def _boxes(item: ReviewItem, day: date, recalled: bool) -> ReviewItem:
    box = min(item.passes + 1, len(leitner.DAYS) - 1) if recalled else 0
    return ReviewItem(item.label, item.missed, due=day + timedelta(leitner.DAYS[box]), passes=box)


SCHEDULERS: dict[str, Scheduler] = {
    "ladder": _of_logs(fsrs=False),
    "Leitner boxes": _boxes,
    "FSRS": _of_logs(fsrs=True),
}


@dataclass(frozen=True)
class Life:
    """One idea, from the day it was missed to the end of the year."""

    reviews: int
    weekly: list[float]  # its chance of recall on each seventh day
    at_the_end: float


def live(scheduler: Scheduler, first: int, haste: float, chance: random.Random) -> Life:
    """The learner's memory is an FSRS memory for which time passes `haste` times as fast."""

    def felt(day: int) -> date:
        return START + timedelta(math.ceil(day * haste))

    item = scheduler(ReviewItem("idea", None), START + timedelta(first), False)
    truth, last, reviews, weekly = memory.memory_after(None, Rating.AGAIN, START), first, 0, []
    for day in range(first + 1, DAYS + 1):
        today = START + timedelta(day)
        if day % 7 == 0:
            weekly.append(memory.recall(truth, felt(day - last)))
        if item and item.is_due(today):
            recalled = chance.random() < memory.recall(truth, felt(day - last))
            after = memory.memory_after(
                truth, Rating.GOOD if recalled else Rating.AGAIN, felt(day - last)
            )
            truth = Memory(after.stability, after.difficulty, START)
            item, last, reviews = scheduler(item, today, recalled), day, reviews + 1
    return Life(reviews, weekly, memory.recall(truth, felt(DAYS - last)))


def year(scheduler: Scheduler, haste: float, ideas: int) -> list[Life]:
    """Ideas are missed evenly through the year. Each has its own luck, whoever schedules it."""
    return [live(scheduler, n * DAYS // ideas, haste, random.Random(n)) for n in range(ideas)]


def simulation(ideas: int) -> str:
    rows = []
    for learner, haste in LEARNERS.items():
        for name, scheduler in SCHEDULERS.items():
            lives = year(scheduler, haste, ideas)
            reviews = [life.reviews for life in lives]
            spent = f"{fmean(reviews):.1f} ± {1.96 * stdev(reviews) / math.sqrt(ideas):.1f}"
            through = fmean(chance for life in lives for chance in life.weekly)
            end = fmean(life.at_the_end for life in lives)
            rows.append([learner, name, spent, f"{through:.1%}", f"{end:.1%}"])
    header = ["learner", "scheduler", "reviews an idea", "recall through the year", "at its end"]
    return f"{ideas} ideas, missed evenly over {DAYS} days.\n\n{table(header, rows)}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.quality.scheduling", description=__doc__)
    parser.add_argument("reviews", nargs="?", type=Path, default=REVIEWS)
    parser.add_argument("--ideas", type=int, default=730, help="how many the year brings")
    given = parser.parse_args()
    if given.ideas < 2:
        parser.error("--ideas should be at least 2.")
    try:
        report = calibration(read_reviews(given.reviews))
    except OSError as error:
        parser.error(f"Can't read {given.reviews}: {error.strerror}.")
    except (KeyError, TypeError, ValueError):
        parser.error(
            f"{given.reviews} should hold card_id, review_rating (1 to 4) and review_time (ISO), "
            "with some card reviewed on two days."
        )
    print(f"## Calibration\n\n{report}\n\n## A year\n\n{simulation(given.ideas)}")


if __name__ == "__main__":
    main()
