"""Each mode as a learner plays it, and what it must leave behind however it was disturbed."""

import asyncio
import json
import os
from datetime import datetime
from typing import get_args

from tests import materials
from tests.conftest import KNOTS, TODAY, Room, item, with_queue
from tests.flows.test_level import Topic
from tests.pupil import Pupil
from tests.scripted import ScriptedRoute
from tutor.actions.cards import Cards
from tutor.agents.team import Team
from tutor.core.events import AskKind
from tutor.core.language.requests import Activity, Mode, Request
from tutor.core.schedule.fsrs import Rating
from tutor.flows.session import start
from tutor.flows.session.desk import Desk
from tutor.models.chat_api.chat_model import ChatModel
from tutor.store import settings
from tutor.store.bookmarks import Bookmarks

ANSWERS = {
    "bowline": "a loop",
    "cleat": "turn lock",
    "springs": "diagonally surging",
    "in words": "alpha beta gamma",
    "Why chain": "it stays horizontal",
}


def every_ask(reply, times=60):
    """A script in which one function replies to every kind of ask."""
    return {kind: [reply] * times for kind in get_args(AskKind)}


class Play(Room):
    """`state` is what counts, without what may rightly differ, such as a new question's words."""

    request = Request(Mode.LEARN, "knots")
    editable = None  # a file, and where a learner may add a line to it

    def __init__(self, root):
        super().__init__(root)
        self.root, self.route = root, ScriptedRoute(self.brain)
        root.mkdir(parents=True)
        self.furnish()

    def furnish(self):
        self.write()

    def cards(self, today=TODAY):
        flags = {"today": today, "state_file": self.root / "cards.json", "dir": self.root}
        return Cards(settings.load(flags, os.environ, datetime.now()))

    def play(self, pupil, today=TODAY):
        model = ChatModel(self.route)
        desk = Desk(pupil, self.workspace, today, Team(model, model), cards=self.cards(today))
        asyncio.run(start.converse(desk, lambda desk: start.serve(desk, self.request)))

    def look_in(self, today=TODAY):
        """Start, and leave at the first question."""
        self.play(Pupil(), today)

    def reply(self, ask):
        if ask.kind == "answer" and not ask.choices:
            known = [text for word, text in ANSWERS.items() if word in ask.text]
            return " ".join(known) or materials.knows(ask) or "alpha beta gamma delta"
        wanted = ("sure", "true one", "good")
        return next((str(n) for n, c in enumerate(ask.choices, 1) if c in wanted), "")

    def logged(self):
        if not self.path.exists():
            return None
        log = self.log
        return (
            [(unit.title, unit.mark) for unit in log.units],
            [(item.label, item.due, item.passes) for item in log.items],
            [(row.number, row.unit, row.warm_up, row.check) for row in log.sessions],
        )

    def boxed(self):
        path = self.root / "boats/.study/progress.json"
        progress = json.loads(path.read_text()) if path.exists() else {}
        cards = sorted(
            (c["box"], c["seen"], c.get("correct", 0)) for c in progress.get("cards", [])
        )
        return cards, progress.get("sessions")

    state = logged


class Continue(Play):
    editable = "out/learn/knots.md"


class New(Play):
    def furnish(self):
        pass


class Quiz(Play):
    request, editable = Request(Mode.QUIZ, "knots"), "out/learn/knots.md"

    def furnish(self):
        self.write(with_queue(item("chafe"), item("surge", passes=1)))


class Study(Play):
    request, state = Request(Mode.STUDY, "boats", count=3), Play.boxed

    def furnish(self):
        materials.folder(self.root / "boats")
        self.request = Request(Mode.STUDY, str(self.root / "boats"), count=3)


class Explain(Study):
    def furnish(self):
        super().furnish()
        self.request = Request(Mode.STUDY, self.request.topic, activity=Activity.EXPLAIN)

    def reply(self, ask):
        ideas = [heading for heading in materials.REASONS if heading in ask.text]
        return " ".join(materials.prose(ideas[0])[:2]) if ideas else ""

    def state(self):
        cards = self.boxed()[0]
        return bool(cards), all(seen <= 1 for _, seen, _ in cards)


class Level(Play):
    request = Request(Mode.LEVEL, "knots")

    def furnish(self):
        self.topic = Topic(self).write()

    def state(self):
        log = self.topic.home / "progress/log.md"
        rows = log.read_text().count("hitches L5, bends L5") if log.exists() else 0
        return len(self.topic.attempts()), len(self.topic.attempts("*.feedback.md")), rows


class Review(Play):
    request, editable = Request(Mode.REVIEW), "out/learn/knots.md"

    def furnish(self):
        self.write(with_queue(item("chafe"), text=KNOTS))
        skill = materials.folder(self.root / ".claude/skills/boats")
        (self.root / "boats").symlink_to(skill)
        (skill / "SKILL.md").write_text("# Boats\n")
        (skill / ".study").mkdir()
        card = {"id": 1, "q": "Why chain?", "a": "The pull stays horizontal.", "seen": 3}
        card |= {"source": "2-anchors.md", "box": 2, "due": "2026-03-10"}
        (skill / ".study/progress.json").write_text(json.dumps({"cards": [card], "sessions": []}))
        cards = self.cards(TODAY.replace(day=9))
        cards.rate(cards.draw("en", type="vocab").card.id, Rating.AGAIN)

    def state(self):
        return self.logged()[1], self.boxed()[0], self.cards().status().tally


class Later(Play):
    request = Request(Mode.LATER, "Rolling hitches")

    def look_in(self, today=TODAY):
        """It asks nothing, so there is no first question to leave at."""

    def state(self):
        return [mark.title for mark in Bookmarks(self.workspace).read()[0]]


MODES = (Continue, New, Quiz, Study, Explain, Level, Review, Later)
