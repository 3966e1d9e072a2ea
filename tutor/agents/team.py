"""The sub-agents of one run, and the models behind them."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tutor.agents.examiner.choice import Setter
from tutor.agents.examiner.explain import Examiner
from tutor.agents.librarian import Librarian
from tutor.agents.makers import MAKERS
from tutor.agents.planner import Planner
from tutor.agents.router import Router
from tutor.agents.source_teacher import SourceTeacher
from tutor.agents.teacher import Teacher
from tutor.agents.verifier import Verifier
from tutor.core.events import Event
from tutor.judges.rubric.grader import Grader
from tutor.models.back_ends import model_named
from tutor.models.choice import Deployment
from tutor.models.embedded.cache import Cache
from tutor.models.entailment import EmbeddedEntailment, Entailment
from tutor.models.model import Model
from tutor.models.usage import Usage, tally

T = TypeVar("T")


class Team:
    """Building one loads nothing: each model is opened by its first use."""

    def __init__(self, model: Model, grading: Model, entailment: Entailment | None = None) -> None:
        self.model, self.grading_model, self.entailment = model, grading, entailment
        self._among_many = False
        self.planner = Planner(model)
        self.grader = Grader(grading, entailment)
        self.verifier = Verifier(grading, entailment)
        self.librarian = Librarian(model, grading)
        self.examiner = Examiner(model, self.grader, self.verifier)
        self.makers = [maker(model) for maker in MAKERS]
        self.teacher = Teacher(model)
        self.source_teacher = SourceTeacher(model, self.verifier)
        self.setter = Setter(model, grading)
        self.router = Router(model)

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
    ) -> "Team":
        cache = Cache(cache_dir, tell, consent)
        spare = Deployment(*fallback) if fallback[0] else None
        model = model_named(name, cache, api_base, timeout, spare)
        grading = model
        if grader not in ("", name):
            # One provider's address is not where another provider's key should go.
            shares = model.local or grader.split("/")[0] == name.split("/")[0]
            grading = model_named(grader, cache, api_base if shares else "", timeout)
        embedded = grading.name == "embedded"
        return cls(model, grading, EmbeddedEntailment(cache) if embedded else None)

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
