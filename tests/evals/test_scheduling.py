import random
from datetime import timedelta

import pytest

from evals.quality import scheduling
from evals.quality.scheduling import Forecast, Review
from tests.conftest import TODAY
from tutor.core.schedule.fsrs import Rating


class Lucky(random.Random):
    def random(self):
        return 0.0


def test_a_forecast_is_made_once_a_day_and_without_its_outcome():
    def made(last):
        days = ((0, Rating.GOOD), (0, Rating.AGAIN), (2, last), (2, Rating.GOOD))
        reviews = [Review("a", rating, TODAY + timedelta(day)) for day, rating in days]
        return list(scheduling.forecasts(reviews, repeats=False))

    (hit,), (miss,) = made(Rating.HARD), made(Rating.AGAIN)
    assert hit.chance == miss.chance == pytest.approx(0.91, abs=0.01)
    assert hit.recalled and not miss.recalled


def test_the_scores():
    made = [Forecast(0.5, True), Forecast(0.5, False), Forecast(1.0, True), Forecast(0.8, True)]
    assert scheduling.calibration_error(made) == pytest.approx(0.05)
    assert scheduling.log_loss(made[:2]) == pytest.approx(0.693, abs=0.001)


def test_what_a_year_costs_a_learner_who_never_slips():
    lives = [scheduling.live(one, 0, 1, Lucky()) for one in scheduling.SCHEDULERS.values()]
    assert [life.reviews for life in lives] == [4, 15, 6]
    assert lives[0].at_the_end < 0.8 < lives[2].at_the_end


@pytest.mark.shared
def test_fsrs_forecasts_real_reviews_better_than_their_mean(shared):
    reviews = scheduling.read_reviews(shared / "reviews" / "anki-review-log.csv")
    made = list(scheduling.forecasts(reviews, repeats=False))
    share = sum(forecast.recalled for forecast in made) / len(made)
    constant = [Forecast(share, forecast.recalled) for forecast in made]
    assert scheduling.log_loss(made) < scheduling.log_loss(constant)
