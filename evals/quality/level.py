"""Banks for the level quiz: what code can count, and a copy of each whose keys can be read."""

import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evals import figures
from evals.figures import Rate
from evals.quality import open_web, teaching
from evals.quality.bench import Bench
from tutor.core.events import Event, Progress
from tutor.core.exercise import Exercise
from tutor.core.formats.attempts import QUIZ
from tutor.core.formats.exams import BankEntry
from tutor.core.formats.slugs import slug
from tutor.flows.level.bank import Builder, TooFewThreadsError
from tutor.flows.level.mission import Mission
from tutor.flows.session.port import Absent
from tutor.store.exams import LevelTopic

EVERY = 2  # of the teaching eval's topics: five banks span its subjects, and hold over 40 keys


class _Onlooker(Absent):
    def tell(self, event: Event) -> None:
        if isinstance(event, Progress):
            print(event.text, file=sys.stderr, flush=True)


def _right_is_longest(exercise: Exercise) -> bool:
    return max(exercise.options, key=len) == exercise.options[exercise.right_option]


async def run(bench: Bench, split: str, out: Path) -> str:
    items: list[BankEntry] = []
    out.mkdir(parents=True, exist_ok=True)
    with open_web.serving(bench.data.parent / "books") as web:
        for row in teaching.topics(bench, split)[::EVERY]:
            with tempfile.TemporaryDirectory() as folder:
                desk = replace(teaching.desk_at(bench, web, Path(folder)), learner=_Onlooker())
                topic = LevelTopic(desk.workspace, slug(row["topic"]))
                with suppress(TooFewThreadsError):  # its questions are kept, and so are counted
                    await Builder(desk, topic, Mission(row["topic"], row["goal"])).build()
                if bank := topic.exam(QUIZ):
                    items += bank.items
                    shutil.copy(topic.exam_path(QUIZ), out / f"bank-{topic.slug}.json")
    rejected = Counter(bench.team.setter.rejections)
    longest = Rate.of(_right_is_longest(item.exercise) for item in items)
    places = Counter(item.exercise.right_option for item in items)
    rows: list[list[object]] = [
        ["questions kept", len(items)],
        ["the right option is the longest", longest.in_full],
        ["right answers by position", " / ".join(str(places[n]) for n in range(4))],
        *([f"rejected: {why}", count] for why, count in rejected.most_common()),
    ]
    return f"{figures.table([f'level-{split}', ''], rows)}\n\nRead the banks in {out}."
