from datetime import date

import pytest

from tests.conftest import KNOTS, TODAY
from tutor.core.course.units import Profile, Unit
from tutor.core.formats.log.log import Log
from tutor.core.language import queries
from tutor.core.language.specifics import has_specifics
from tutor.core.passage import Passage


def with_source(row):
    return Log(KNOTS.replace("## Sources\n", f"## Sources\n{row}\n"))


@pytest.mark.parametrize(
    "row",
    [
        "- Ropes — https://a.test/x_(y) · verified 2026-03-01 · covers: units 1, 3",
        "* [Ropes](https://a.test/x_(y)) - Verified: 2026/3/1 - covers: 2-3",
        "- Ropes — <https://a.test/x_(y)>, verified 2026-03-01, covers: spring lines",
    ],
)
def test_a_row_as_people_and_other_tools_write_it(row):
    log = with_source(row)
    (cited,) = log.sources
    assert (cited.title, cited.url, cited.verified) == (
        "Ropes",
        "https://a.test/x_(y)",
        date(2026, 3, 1),
    )
    assert [cited.is_for(unit) for unit in log.units[2:]] == [True, False]


def test_a_pages_words_can_forge_nothing_in_the_log_or_on_the_screen():
    passage = Passage(
        "a\n## Syllabus ~~b ![x](http://c.test/) <!--", "[t](http://c.test)", link="http://a.test/"
    )
    log = Log(Log(KNOTS).citing([passage], "unit 3 (Spring lines)", TODAY).text)
    (cited,) = log.sources
    assert (cited.url, cited.quotes, log.units) == (passage.url, (passage.text,), Log(KNOTS).units)
    assert "http://c.test" not in passage.quoted


@pytest.mark.parametrize("claim", ["Use version 4.", "Use `qm push`.", "Pass --persistent."])
def test_a_near_match_in_a_figure_or_a_name_is_no_match(claim):
    passage = "Version 4.2 has qm publish, with --persist."
    assert not has_specifics(passage, claim)
    assert has_specifics(passage, "In 4.2, use `qm publish --persist`.")


def test_a_query_holds_nothing_of_the_learners():
    profile = Profile("deploy the Fernhill shop", background="oncology nursing")
    title = "Pods for oncology wards at Fernhill, as my ex said"
    query = queries.for_unit("Kubernetes", Unit(1, title).title, profile, ["it is as my ex said"])
    assert query.startswith("Kubernetes Pods")
    assert not any(word in query for word in ("oncology", "Fernhill", "ex ", "said"))
