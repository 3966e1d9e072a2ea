"""The team, the web access and the desk that the user's settings ask for."""

from collections.abc import Awaitable, Callable

from tutor.actions.cards import Cards
from tutor.agents.team import Team
from tutor.core.events import Event
from tutor.flows.session.desk import Desk
from tutor.flows.session.port import Learner
from tutor.sources.web.gather import Web
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import DuckDuckGo, SearXNG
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
        fallback=(settings.fallback_model, settings.fallback_api_base),
    )


def web_for(settings: Settings) -> Web | None:
    if settings.no_web:
        return None
    searcher = SearXNG(settings.search_url) if settings.search_url else DuckDuckGo()
    return Web(searcher, Guard(settings.allow_hosts), settings.cache_dir / "pages", settings.today)


def desk_for(settings: Settings, learner: Learner, team: Team) -> Desk:
    web, cards = web_for(settings), Cards(settings)
    workspace, today = settings.workspace, settings.today
    return Desk(
        learner,
        workspace,
        today,
        team,
        settings.strict,
        web,
        settings.stale_days,
        cards=cards,
        rollover_hour=settings.rollover_hour,
    )
