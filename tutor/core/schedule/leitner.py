"""A source's cards in their five boxes, as `progress.json` has them."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from tutor.core.exercise import Exercise
from tutor.core.formats.log.fields import read_date
from tutor.core.formats.submissions import points_of
from tutor.core.grading import Verdict
from tutor.core.language.text import printable
from tutor.core.passage import Passage

DAYS = (1, 3, 7, 14, 30)  # by box
STATE = ("box", "due", "seen", "correct")


@dataclass(frozen=True)
class BoxedCard:
    id: str
    q: str
    a: str
    source: str = ""
    link: str = ""
    quote: str = ""  # the source's words that it rests on; other tools' cards have none
    box: int = 1
    due: date | None = None
    seen: int = 0
    correct: int = 0

    @classmethod
    def on(cls, line: Passage, question: Exercise) -> "BoxedCard":
        """Its id comes from the source's words, so that no rewording changes it."""
        name = hashlib.sha256(line.text.encode()).hexdigest()[:10]
        return cls(name, question.text, question.model_answer, line.file, line.url, line.text)

    @property
    def question(self) -> Exercise:
        return Exercise(self.q, points_of(self.a))

    def is_due(self, today: date) -> bool:
        return self.due is None or self.due <= today

    def after(self, verdict: Verdict, day: date, *, hinted: bool = False) -> "BoxedCard":
        right = verdict is Verdict.RIGHT and not hinted
        box = min(self.box + 1, len(DAYS)) if right else 1 if verdict is Verdict.WRONG else self.box
        due = day + timedelta(DAYS[box - 1] if right else 1)
        return replace(self, box=box, due=due, seen=self.seen + 1, correct=self.correct + right)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"due": self.due and str(self.due)}

    @classmethod
    def from_json(cls, row: Any) -> "BoxedCard":
        """Raises `ValueError`, which names the field."""
        if not isinstance(row, dict):
            raise ValueError("it is not an object")
        texts = {k: printable(str(row.get(k) or "")) for k in ("q", "a", "source", "link", "quote")}
        if not texts["q"].strip() or not texts["a"].strip():
            raise ValueError("it needs a `q` and an `a`")
        if (due := read_date(str(row.get("due")))) is None and row.get("due"):
            raise ValueError("`due` should be a date written as YYYY-MM-DD")
        box, seen, correct = (_count(row, key) for key in ("box", "seen", "correct"))
        if box > len(DAYS):
            raise ValueError(f"`box` should be 1 to {len(DAYS)}")
        return cls(
            str(row.get("id", "")), **texts, box=box or 1, due=due, seen=seen, correct=correct
        )


def _count(row: dict[str, Any], key: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9})(\.0)?", str(row.get(key) or 0).strip())):
        raise ValueError(f"`{key}` should be a whole number")
    return int(found[1])


class Boxes:
    """A view of the file's JSON that changes it in place, so that unknown fields stay."""

    def __init__(self, document: dict[str, Any]) -> None:
        """Raises `ValueError` if it is not such a file at all."""
        self.document = document
        for key in ("cards", "sessions"):
            if not isinstance(document.setdefault(key, []), list):
                raise ValueError(f"`{key}` should be a list")
        self.problems: list[str] = []
        self._rows: dict[str, dict[str, Any]] = {}
        self.cards: list[BoxedCard] = []
        uses: Counter[str] = Counter()
        for number, row in enumerate(document["cards"], 1):
            try:
                card = BoxedCard.from_json(row)
            except ValueError as error:
                self.problems.append(f"card {number} is left out: {error}")
                continue
            uses[card.id] += 1
            card = replace(card, id=f"{card.id}~{uses[card.id]}") if uses[card.id] > 1 else card
            self._rows[card.id] = row
            self.cards.append(card)

    def card(self, card_id: str) -> BoxedCard | None:
        return next((card for card in self.cards if card.id == card_id), None)

    def due(self, today: date) -> list[BoxedCard]:
        """The lowest box first, then the longest overdue."""
        waiting = (card for card in self.cards if card.is_due(today))
        return sorted(waiting, key=lambda card: (card.box, card.due or today))

    def put(self, *cards: BoxedCard, new: bool = True) -> "Boxes":
        """Set the cards' state. One that is gone is only added if it is `new`."""
        for card in cards:
            if row := self._rows.get(card.id):
                row |= {key: card.as_json()[key] for key in STATE}
            elif new:
                self.document["cards"].append(card.as_json())
        return Boxes(self.document)

    def without(self, card_id: str) -> "Boxes":
        gone = self._rows.get(card_id)
        self.document["cards"] = [row for row in self.document["cards"] if row is not gone]
        return Boxes(self.document)

    @property
    def sessions(self) -> list[Any]:
        rows: list[Any] = self.document["sessions"]
        return rows

    def scored(self, row: int, day: str, asked: int, correct: int) -> "Boxes":
        score = {"date": day, "asked": asked, "correct": correct}
        own = self.sessions[row] if row < len(self.sessions) else None
        if isinstance(own, dict) and own.get("date") == day:
            own |= score
        elif asked:
            self.sessions.append(score)
        return self
