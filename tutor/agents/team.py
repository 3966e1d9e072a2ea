"""The sub-agents of one run, and the models behind them."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tutor.agents.coach import Coach, HeldCoach
from tutor.agents.examiner.choice import Setter
from tutor.agents.examiner.explain import Examiner
from tutor.agents.full.coach import FullCoach
from tutor.agents.full.composer import Composer
from tutor.agents.full.intake import Intake
from tutor.agents.full.lecturer import Lecturer
from tutor.agents.full.planner import FullPlanner
from tutor.agents.full.talker import Talker
from tutor.agents.librarian import Librarian
from tutor.agents.makers import MAKERS
from tutor.agents.planner import Planner
from tutor.agents.router import Router
from tutor.agents.source_teacher import SourceTeacher
from tutor.agents.teacher import Teacher
from tutor.agents.verifier import Verifier
from tutor.core.events import Event
from tutor.judges.rubric.grader import Grader
from tutor.models.ability import Prompts
from tutor.models.back_ends import model_named
from tutor.models.choice import Deployment
from tutor.models.embedded.cache import Cache
from tutor.models.entailment import EmbeddedEntailment, Entailment, can_run_here
from tutor.models.host import HOST
from tutor.models.model import Model
from tutor.models.usage import Usage, tally

T = TypeVar("T")


class Team:
    """Building one loads nothing: each model is opened by its first use."""

    def __init__(self, model: Model, grading: Model, entailment: Entailment | None = None) -> None:
        self.model, self.grading_model, self.entailment = model, grading, entailment
        self._among_many = False
        self.planner = Planner(model)
        self.grader = Grader(grading, entailment, _signature(model, grading))
        self.verifier = Verifier(grading, entailment)
        self.librarian = Librarian(model, grading)
        self.examiner = Examiner(model, self.grader, self.verifier)
        self.makers = [maker(model) for maker in MAKERS]
        self.teacher = Teacher(model)
        self.source_teacher = SourceTeacher(model, self.verifier)
        self.setter = Setter(model, grading)
        self.router = Router(model)
        self.coach: Coach = HeldCoach(model, grading, self.verifier)
        if model.capable:
            self.coach = FullCoach(model)
        # Only for a capable model:
        self.intake = Intake(model)
        self.full_planner = FullPlanner(model)
        self.lecturer = Lecturer(model)
        self.talker = Talker(model)
        self.composer = Composer(model, None if grading.capable else self.grader)

    @classmethod
    def named(
        cls,
        name: str,
        *,
        grader: str,
        api_base: str,
        timeout: float,
        cache_dir: Path,
        tell: Callable[[Event], None],
        consent: Callable[[], Awaitable[bool]] | None,
        fallback: tuple[str, str] = ("", ""),
        prompts: Prompts = "auto",
    ) -> "Team":
        cache = Cache(cache_dir, tell, consent)
        spare = Deployment(*fallback) if fallback[0] else None
        model = model_named(name, cache, api_base, timeout, spare, prompts)
        grading = model
        if grader not in ("", name):
            # One provider's address is not where another provider's key should go.
            shares = model.local or grader.split("/")[0] == name.split("/")[0]
            grading = model_named(grader, cache, api_base if shares else "", timeout)
        if grading.name == "embedded" and can_run_here():
            return cls(model, grading, EmbeddedEntailment(cache))
        return cls(model, grading)

    def taught_by(self, host: Model) -> "Team":
        """The host writes. This team's grader grades if it is on the machine, or else the host."""
        if self.grading_model.at_hand:
            return Team(host, self.grading_model, self.entailment)
        return Team(host, host)

    @property
    def capable(self) -> bool:
        """Whether the model that teaches is given the full prompts."""
        return self.model.capable

    @property
    def is_hosted(self) -> bool:
        """Whether the agent that holds the conversation writes, so that each call is a brief."""
        return self.model.name == HOST

    def share(self, slots: int, *, among_many: bool) -> None:
        """Queue the calls fairly. Among many learners, work that may go unused delays someone."""
        self._among_many = among_many
        for model in {self.model, self.grading_model}:
            model.share(slots)

    @property
    def works_ahead(self) -> bool:
        """Work that may go unused is only done where it is free and needs no download."""
        models = (self.model, self.grading_model)
        return not self._among_many and all(model.local and model.at_hand for model in models)

    @property
    def works_side_by_side(self) -> bool:
        """Whether work can go on while the learner reads. A host writes only when it is called."""
        models = (self.model, self.grading_model)
        is_at_hand = all(model.at_hand for model in models)
        return is_at_hand and not self._among_many and not self.is_hosted

    async def each(self, calls: Iterable[Callable[[], Awaitable[T]]]) -> list[T]:
        return await self.model.each(calls)

    @contextmanager
    def counting(self) -> Iterator[Usage]:
        """What this task asks of providers. In a class that is the host's affair, so nothing."""
        usage = Usage()
        token = tally.set(None if self._among_many else usage)
        try:
            yield usage
        finally:
            tally.reset(token)

    async def load(self) -> None:
        """Open the models now, unless that takes a download."""
        for model in (self.grading_model, self.model):
            if model.at_hand:
                await model.load()

    async def close(self) -> None:
        for model in {self.model, self.grading_model}:
            await model.close()


def _signature(teacher: Model, grader: Model) -> str:
    """Who graded, for the log. It is only in doubt where the host teaches."""
    if teacher.name != HOST:
        return ""
    names = {HOST: "the host", "embedded": "the embedded model"}
    return names.get(grader.name, grader.name)
