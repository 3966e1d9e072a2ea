"""The team that the user's settings ask for."""

from collections.abc import Awaitable, Callable

from tutor.agents.team import Team
from tutor.core.events import Event
from tutor.store.settings import Settings


def team_for(
    settings: Settings,
    tell: Callable[[Event], None],
    consent: Callable[[], Awaitable[bool]] | None = None,
) -> Team:
    """`tell` hears of downloads; `consent`, if given, is asked before one starts."""
    return Team.named(
        settings.model,
        grader=settings.grader_model,
        api_base=settings.api_base,
        timeout=settings.timeout,
        cache_dir=settings.cache_dir,
        tell=tell,
        consent=consent,
    )
