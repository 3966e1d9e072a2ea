"""`pending.json`: the open questions and verbatim answers of a mode that has no log.

A source's folder and a level topic's folder each have one. Beside its turns it holds the run that
they belong to: a `SourceQuiz` in the first, a `LevelRun` in the second.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from tutor.core.course.units import Origin, Step, Turn
from tutor.core.formats import exercise_details, schema
from tutor.core.formats.boxes import BoxedCard
from tutor.core.grading import Confidence, Verdict

S = TypeVar("S", bound=Struct)


class RunAnswer(Struct, frozen=True, kw_only=True):
    """An answer in a level run.

    The bank may be edited before the run ends, so the question and the option are also kept by
    their text.
    """

    index: int = msgspec.field(name="i")
    type: str
    chosen: int | UnsetType | None = UNSET  # in multiple choice; None for "I don't know"
    text: str | UnsetType = UNSET  # in any other type
    question: str = msgspec.field(name="q")
    met: list[bool] = msgspec.field(default_factory=list)
    sure: bool = False
    picked: str | UnsetType = UNSET  # the text of the option chosen


class LevelRun(Struct, frozen=True, omit_defaults=True):
    id: str
    exam: str
    adaptive: bool
    answers: list[RunAnswer] = msgspec.field(default_factory=list)
    # Its attempt's name. It is fixed before the write-up, so that a crash there doubles nothing.
    name: str = ""


class SourceQuiz(Struct, frozen=True, omit_defaults=True):
    row: Annotated[int, Meta(ge=0)] | None = None  # of `progress.json`'s sessions, once it has one
    day: date | None = None
    count: int = 0  # of questions; cards that are asked in a review set none


@dataclass(frozen=True)
class AskedCard:
    """The card that a turn of a source's quiz asks, as it was before the turn's grade."""

    card: BoxedCard
    new: bool = False  # not in `progress.json` yet
    written: bool = False  # whether the turn's grade has reached `progress.json`


@dataclass(frozen=True)
class Pending:
    turns: tuple[Turn, ...] = ()
    about: Mapping[str, AskedCard] = field(default_factory=dict)  # by turn id
    run: LevelRun | SourceQuiz | None = None

    @property
    def level_run(self) -> LevelRun | None:
        return self.run if isinstance(self.run, LevelRun) else None

    @property
    def quiz(self) -> SourceQuiz:
        """The source's quiz; an empty one if none has begun."""
        return self.run if isinstance(self.run, SourceQuiz) else SourceQuiz()

    def turn(self, turn_id: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.id == turn_id), None)

    def with_turn(self, turn: Turn, about: AskedCard | None = None) -> "Pending":
        """With this turn in place of the one that has its id, or else added at the end."""
        turns = {stored.id: stored for stored in self.turns}
        turns[turn.id] = turn
        cards = dict(self.about)
        if about is not None:
            cards[turn.id] = about
        return replace(self, turns=tuple(turns.values()), about=cards)

    def without(self, turns: Iterable[Turn]) -> "Pending":
        gone = {turn.id for turn in turns}
        return replace(self, turns=tuple(turn for turn in self.turns if turn.id not in gone))

    def as_json(self) -> dict[str, Any]:
        """Empty when nothing is pending."""
        document: dict[str, Any] = {}
        if run := msgspec.to_builtins(self.run):
            document["run"] = run
        if self.turns:
            rows = [_TurnRow.of(turn, self.about.get(turn.id)) for turn in self.turns]
            document["turns"] = msgspec.to_builtins(rows)
        return document

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Pending":
        """Raises `ValueError`, which says what is damaged."""
        file = _decoded(document, _PendingFile)
        pending = cls(run=_decoded_run(file.run))
        for row in file.turns:
            stored = _decoded(row, _TurnRow)
            pending = pending.with_turn(stored.turn(), stored.asked_card())
        return pending


# The file's own shapes


class _PendingFile(Struct):
    run: dict[str, Any] = msgspec.field(default_factory=dict)
    turns: list[dict[str, Any]] = msgspec.field(default_factory=list)


class _AboutRow(Struct, omit_defaults=True):
    card: dict[str, Any] | None = None
    new: bool | None = None
    written: bool | None = None


class _TurnRow(Struct, kw_only=True, omit_defaults=True):
    id: str
    sitting: int
    step: Step
    topic: str
    item: str
    question: str
    rubric: list[str]
    exercise: dict[str, Any] = msgspec.field(default_factory=dict)
    hinted: bool = False
    answer: str | None = None
    follow_up: str = ""
    answered: date | None = None
    confidence: Confidence | None = None
    verdict: Verdict | None = None
    about: _AboutRow

    @classmethod
    def of(cls, turn: Turn, asked: AskedCard | None) -> "_TurnRow":
        about = _AboutRow()
        if asked is not None:
            written = asked.written if turn.verdict else None
            about = _AboutRow(asked.card.as_json(), asked.new, written)
        return cls(
            id=turn.id,
            sitting=turn.sitting,
            step=turn.step,
            topic=turn.unit,
            item=turn.item,
            question=turn.asked.text,
            rubric=list(turn.asked.rubric),
            exercise=exercise_details.of(turn.asked),
            hinted=turn.hinted,
            answer=turn.answer,
            follow_up=turn.follow_up,
            answered=turn.answered,
            confidence=turn.confidence,
            verdict=turn.verdict,
            about=about,
        )

    def turn(self) -> Turn:
        return Turn(
            id=self.id,
            sitting=self.sitting,
            step=self.step,
            source=Origin.ITEM,
            unit=self.topic,
            item=self.item,
            question=exercise_details.exercise_from(
                self.question, tuple(self.rubric), self.exercise
            ),
            hinted=self.hinted,
            answer=self.answer,
            follow_up=self.follow_up,
            answered=self.answered,
            confidence=self.confidence,
            verdict=self.verdict,
        )

    def asked_card(self) -> AskedCard | None:
        if self.about.card is None:
            return None
        card = BoxedCard.from_json(self.about.card)
        return AskedCard(card, bool(self.about.new), bool(self.about.written))


def _decoded_run(run: dict[str, Any]) -> LevelRun | SourceQuiz | None:
    if not run:
        return None
    # The file doesn't name its kind of run, so its keys must tell.
    if run.keys() & {"id", "exam", "adaptive"}:
        answers = run.get("answers")
        if isinstance(answers, list) and not all(isinstance(row, dict) for row in answers):
            raise ValueError("an answer is not an object")
        return _decoded(run, LevelRun)
    quiz = _decoded(run, SourceQuiz)
    if quiz.row is not None and quiz.day is None:
        raise ValueError("`day` is missing or wrong")
    return quiz


def _decoded(value: dict[str, Any], shape: type[S]) -> S:
    try:
        return schema.checked(value, shape)
    except ValueError:
        # Only the tutor writes this file, so its owner is told which key, and not what it expects.
        key = schema.faults(value, shape)[0].place[0]
        raise ValueError(f"`{key}` is missing or wrong") from None
