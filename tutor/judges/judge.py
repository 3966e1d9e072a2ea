"""What the judge of a kind of exercise does: it reads a reply as an answer, and grades that."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from tutor.core.exercise import Exercise
from tutor.core.grading import Confidence, Grade, Submission
from tutor.core.reply import Reply

if TYPE_CHECKING:  # importing it would load the model libraries
    from tutor.judges.rubric.grader import Grader


@dataclass(frozen=True)
class Given:
    """An answer, in the form in which it is stored and graded."""

    answer: str
    confidence: Confidence | None = None  # the tag that was typed with it


@dataclass(frozen=True)
class Unreadable:
    """No answer of this kind. The learner is told the reason, and asked again."""

    reason: str


@dataclass(frozen=True)
class QuestionBack:
    """A question for the tutor, typed where an answer was expected."""


class Judge(Protocol):
    needs_model: bool  # if not, the grade comes with no wait
    wants_confidence: bool  # whether "How sure are you?" may follow an answer

    def how_to_answer(self, exercise: Exercise) -> str:
        """What to tell a learner who sent nothing, or a command that does nothing here."""

    def read(
        self, exercise: Exercise, reply: Reply, *, repeated: bool
    ) -> Given | Unreadable | QuestionBack:
        """What a reply that is no command amounts to.

        `repeated` says that the learner has sent it before, and so means it as it stands.
        """

    async def grade(self, work: Submission, grader: "Grader", lesson: str = "") -> Grade:
        """The grade of an answer that `read` gave. `grader` is the only way to a model."""
