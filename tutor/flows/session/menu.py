"""The start menu: resume, review, a saved topic, an onboarding layer, or something new."""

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
SOMETHING_NEW = "Learn something new"


async def menu(desk: Desk) -> Request | None:
    """What the learner would like to do; None if nothing."""
    options = _options(desk)
    if not options:
        return await _something_new(desk)

    choices = [*options, SOMETHING_NEW]
    reply = await desk.ask("choice", "What would you like to do?", choices)
    while reply.menu_choice(choices) is None and reply.text.strip().isdigit():
        reply = await desk.ask("choice", f"Choose from 1 to {len(choices)}.", choices)
    index = reply.menu_choice(choices)
    if index is None:  # words of their own, in place of a choice
        return _asked_for(reply.text)
    if choices[index] == SOMETHING_NEW:
        return await _something_new(desk)
    return options[choices[index]]


async def _something_new(desk: Desk) -> Request | None:
    reply = await desk.ask("interview", "What would you like to learn?")
    return None if reply.is_empty else _asked_for(reply.text)


def _asked_for(text: str) -> Request:
    """Words that are no request are the name of a topic to learn."""
    return requests.request(text) or Request(Mode.LEARN, text)


def _options(desk: Desk) -> dict[str, Request]:
    """Each line of the menu, with what choosing it asks for. Damaged files are reported."""
    workspace = desk.workspace
    overview = status.overview(workspace, desk.today)
    try:
        saved, damaged = Bookmarks(workspace).read()
    except StoreError as unread:
        saved, damaged = [], [str(unread)]
    for error in [*overview.errors, *damaged]:
        desk.learner.tell(Error(error))

    options = {}
    active = [topic for topic in overview.topics if not topic.paused]
    for topic in active[:MOST_TOPICS]:
        options[f"Resume {topic.title}: {topic.next}"] = Request(Mode.CONTINUE, topic.slug)
    if due := len(agenda(workspace, desk.cards, desk.today).due()):
        options[f"Review: {due} due"] = Request(Mode.REVIEW)
    for draft in workspace.unfinished():
        options[f"Finish planning {draft.slug}"] = Request(Mode.LEARN, draft.slug)
    if saved:
        options[f"Saved topics ({len(saved)})"] = Request(Mode.SAVED)
    for layer in onboarding.layers(workspace):
        course = Request(Mode.LEARN, layer.title, source=str(layer.path))
        options[f"Onboarding: {layer.title}"] = course
    return options


async def saved_topic(desk: Desk, title: str) -> Request | None:
    """Take a bookmark off the queue, and say what studying it means."""
    store = Bookmarks(desk.workspace)
    waiting, _ = store.read()
    mark = next((mark for mark in waiting if mark.key == Bookmark(title).key), None)
    if mark is None and title:  # it was taken off when it was first started
        return _course_on(title)
    mark = mark or await _choose_bookmark(desk, waiting)
    if mark is None:
        return None

    if mark.description:
        desk.say(f"You noted: {literal(mark.description)}")
    layers = onboarding.layers(desk.workspace)
    layer = next((layer for layer in layers if layer.id == mark.layer), None)
    if layer and mark.topic:
        desk.say(f"## {literal(mark.topic)}\n\n{layer.section(mark.topic)}\n\n(`{layer.path}`)")
    store.studied(mark, desk.now)
    desk.learner.tell(Saved(str(store.path)))
    if layer is None:
        return _course_on(mark.title)
    offer = f"Go on to all of {literal(layer.title)}?"
    if await desk.offer(offer, no="No, that will do", yes="Yes, start a course"):
        return Request(Mode.LEARN, layer.title, source=str(layer.path))
    return None


async def _choose_bookmark(desk: Desk, waiting: list[Bookmark]) -> Bookmark | None:
    titles = [mark.title for mark in waiting]
    index = await desk.choose("Which saved topic?", [*titles, "None"])
    return waiting[index] if index < len(waiting) else None


def _course_on(title: str) -> Request:
    return Request(Mode.LEARN, shorten(title, 60).removesuffix("…"))
