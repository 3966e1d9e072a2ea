"""Banks for the level quiz: what code can count, and a copy of each whose keys can be read."""

import sys
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

from evals import figures
from evals.figures import Rate
from evals.quality.bench import Bench
from tutor.core.events import Event, Progress
from tutor.core.exercise import Exercise
from tutor.core.formats.attempts import QUIZ
from tutor.core.formats.exams import BankEntry
from tutor.core.formats.slugs import slug
from tutor.flows.level.bank import Builder
from tutor.flows.level.mission import Mission
from tutor.flows.session.desk import Desk
from tutor.flows.session.port import Absent
from tutor.store.exams import LevelTopic
from tutor.store.workspace import Workspace

MISSIONS = {
    "test": [
        Mission("SQL", "write reports that combine and summarise several tables"),
        Mission("cell biology", "follow a first-year university course"),
    ],
    "train": [Mission("git", "work on a shared repository without losing changes")],
}


class _Onlooker(Absent):
    def tell(self, event: Event) -> None:
        if isinstance(event, Progress):
            print(event.text, file=sys.stderr, flush=True)


def _right_is_longest(exercise: Exercise) -> bool:
    return max(exercise.options, key=len) == exercise.options[exercise.right_option]


async def run(bench: Bench, split: str, out: Path) -> str:
    items: list[BankEntry] = []
    out.mkdir(parents=True, exist_ok=True)
    for mission in MISSIONS[split][: bench.size]:
        with tempfile.TemporaryDirectory() as folder:
            topic = LevelTopic(Workspace(Path(folder)), slug(mission.title))
            desk = Desk(_Onlooker(), topic.workspace, date.today(), bench.team)
            items += (await Builder(desk, topic, mission).build()).items
            (out / f"bank-{topic.slug}.json").write_bytes(topic.exam_path(QUIZ).read_bytes())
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
