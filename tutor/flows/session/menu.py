"""The start menu: resume, review, a saved topic, an onboarding layer, or something new."""

from tutor.core.commands import chosen
from tutor.core.events import Error, Saved
from tutor.core.formats.bookmarks import Bookmark
from tutor.core.language import requests
from tutor.core.language.requests import Mode, Request
from tutor.core.language.text import shorten
from tutor.core.markup import literal
from tutor.flows.session.desk import Desk
from tutor.queue.agenda import agenda
from tutor.reports import status
from tutor.store import onboarding
from tutor.store.bookmarks import Bookmarks
from tutor.store.files import StoreError

MOST_TOPICS = 8


async def menu(desk: Desk) -> Request | None:
    """What the learner would like to do; None if nothing."""
    options, reply = _options(desk), ""
    if options:
        choices = [*options, "Learn something new"]
        reply = await desk.ask_text("choice", "What would you like to do?", choices)
        while (index := chosen(reply, choices)) is None and reply.strip().isdigit():
            reply = await desk.ask_text("choice", f"Choose from 1 to {len(choices)}.", choices)
        if index is not None and index < len(options):
            return options[choices[index]]
        reply = reply if index is None else ""
    if not (
        reply := reply or await desk.ask_text("interview", "What would you like to learn?")
    ).strip():
        return None
    return requests.request(reply) or Request(Mode.LEARN, reply)


def _options(desk: Desk) -> dict[str, Request]:
    workspace = desk.workspace
    overview = status.overview(workspace, desk.today)
    try:
        saved, damaged = Bookmarks(workspace).read()
    except StoreError as unread:
        saved, damaged = [], [str(unread)]
    for error in [*overview.errors, *damaged]:
        desk.learner.tell(Error(error))
    active = [topic for topic in overview.topics if not topic.paused][:MOST_TOPICS]
    options = {f"Resume {t.title}: {t.next}": Request(Mode.CONTINUE, t.slug) for t in active}
    if due := len(agenda(workspace, desk.cards, desk.today).due()):
        options[f"Review: {due} due"] = Request(Mode.REVIEW)
    options |= {
        f"Finish planning {t.slug}": Request(Mode.LEARN, t.slug) for t in workspace.unfinished()
    }
    options |= {f"Saved topics ({len(saved)})": Request(Mode.SAVED)} if saved else {}
    return options | {
        f"Onboarding: {layer.title}": Request(Mode.LEARN, layer.title, source=str(layer.path))
        for layer in onboarding.layers(workspace)
    }


async def saved_topic(desk: Desk, title: str) -> Request | None:
    """Take a bookmark off the queue, and say what studying it means."""
    store = Bookmarks(desk.workspace)
    waiting = store.read()[0]
    if (mark := next((m for m in waiting if m.key == Bookmark(title).key), None)) is None:
        if title:  # it was taken off when it was first started
            return Request(Mode.LEARN, shorten(title, 60).removesuffix("…"))
        choices = [*(mark.title for mark in waiting), "None"]
        if (index := await desk.choose("Which saved topic?", choices)) == len(waiting):
            return None
        mark = waiting[index]
    request = Request(Mode.LEARN, shorten(mark.title, 60).removesuffix("…"))
    if mark.description:
        desk.say(f"You noted: {literal(mark.description)}")
    layer = next((x for x in onboarding.layers(desk.workspace) if x.id == mark.layer), None)
    if layer and mark.topic:
        desk.say(f"## {literal(mark.topic)}\n\n{layer.section(mark.topic)}\n\n(`{layer.path}`)")
    store.studied(mark, desk.now)
    desk.learner.tell(Saved(str(store.path)))
    if layer is None:
        return request
    choices = ["No, that will do", "Yes, start a course"]
    go_on = await desk.choose(f"Go on to all of {literal(layer.title)}?", choices)
    return Request(Mode.LEARN, layer.title, source=str(layer.path)) if go_on else None
