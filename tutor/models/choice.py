"""The model that the learner chose, as a back end is told it."""

from dataclasses import dataclass
from typing import NamedTuple

from tutor.models.embedded.cache import Cache


class Deployment(NamedTuple):
    """A model's name, and the address that serves it."""

    name: str
    api_base: str


@dataclass(frozen=True)
class ModelChoice:
    name: str  # the value of `--model`
    cache: Cache
    api_base: str  # empty, one address, or several with commas between them
    timeout: float  # seconds of silence
    fallback: Deployment | None = None
