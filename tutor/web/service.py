"""Whom a server serves, under which settings, and the models that they share."""

import hmac
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tutor.agents.team import Team
from tutor.core.errors import UsageError
from tutor.core.events import Event
from tutor.flows.session.assembly import team_for
from tutor.models.back_ends import is_embedded
from tutor.store import preferences, settings
from tutor.store.learners import Roster
from tutor.store.settings import EMBEDDED, Settings
from tutor.web.plan import Plan
from tutor.web.refusals import Refusal
from tutor.flows.host.runner import current

OWNER = ""  # the name of a server's only learner
MODEL_KEYS = {"model", "api_base"}
FRESH_SECONDS = 1
Staff = Callable[[Settings, Callable[[Event], None]], Team]


@dataclass(frozen=True)
class Person:
    name: str
    settings: Settings


def _tell(event: Event) -> None:
    """A download is reported to the conversation that it holds up."""
    if learner := current.get():
        learner.tell(event)


class Service:
    def __init__(self, plan: Plan, staff: Staff = team_for) -> None:
        self.plan, self._staff = plan, staff
        self._roster = Roster(Path(plan.learners)) if plan.learners else None
        self._loaded, self._settings = time.monotonic(), self._load()
        self._staffed = self._settings
        self.team = self._team()

    def _load(self) -> Settings:
        return replace(settings.load(self.plan.flags, os.environ, datetime.now()), confined=True)

    def _team(self) -> Team:
        team = self._staff(self._staffed, _tell)
        team.share(self._staffed.model_slots, among_many=self._roster is not None)
        return team

    @property
    def settings(self) -> Settings:
        """Read again now and then, since the date moves on and the config file may change."""
        if time.monotonic() - self._loaded > FRESH_SECONDS:
            self._loaded, self._settings = time.monotonic(), self._load()
        return self._settings

    def names(self) -> list[str]:
        return list(self._roster.listed()) if self._roster else [OWNER]

    def holder(self, token: str) -> str | None:
        if self._roster:
            return self._roster.holder(token)
        given = token.encode(errors="replace")
        return OWNER if token and hmac.compare_digest(given, self.plan.token.encode()) else None

    def person(self, name: str) -> Person:
        own = self._roster and preferences.settings_of(self.settings, self._roster.folder / name)
        return Person(name, own or self.settings)

    @property
    def model(self) -> tuple[str, str]:
        """The one in use and its address, which a class is not told."""
        return self._staffed.model, "" if self._roster else self._staffed.api_base

    def fixed(self) -> set[str]:
        """The settings that a request can't change."""
        if self._roster:
            return MODEL_KEYS | preferences.imposed(self.settings)
        keys = {*MODEL_KEYS, *preferences.OWN}
        given = {k for k in keys if self.plan.flags.get(k) or os.environ.get(f"TUTOR_{k.upper()}")}
        return given | (MODEL_KEYS if given & MODEL_KEYS or self.plan.workers > 1 else set())

    def change(self, person: Person, values: dict[str, Any]) -> None:
        if fixed := sorted(self.fixed() & set(values)):
            raise Refusal(403, f"`{fixed[0]}` was set when the server was started, and stays so.")
        if self._roster:
            preferences.save(person.settings.dir, values)
            return
        model = values.get("model", EMBEDDED)
        if model != EMBEDDED and (model[0] in "~/." or ".." in model or is_embedded(model)):
            raise UsageError("A model's file is chosen in a terminal: `tutor model use PATH`.")
        if "model" in values:
            values = {"api_base": ""} | values  # another provider's key must not go to the old one
        texts = {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in values.items()}
        settings.load(texts, {}, datetime.now())  # so that no bad value is saved
        settings.save(texts)
        self._settings = self._load()

    def restaff(self) -> Team:
        """Go over to the model that the settings now name, and give the old team, to be closed."""
        self._staffed = self.settings
        old, self.team = self.team, self._team()
        return old
