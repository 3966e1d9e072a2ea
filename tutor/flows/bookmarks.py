"""Saving a topic for later, from the command line or from the middle of any conversation."""

from contextlib import suppress
from dataclasses import replace

from tutor.actions.saved_topics import confirmation
from tutor.core.errors import ModelError, UsageError
from tutor.core.events import Ask, Saved
from tutor.core.formats import bookmarks
from tutor.core.formats.bookmarks import MAX_TEXT, Bookmark
from tutor.core.language.text import one_line, printable, shorten
from tutor.core.language.wishes import Wish
from tutor.core.markup import literal
from tutor.flows.session.desk import Desk
from tutor.flows.session.port import Stopped
from tutor.store import onboarding
from tutor.store.bookmarks import Bookmarks


async def later(desk: Desk, text: str, during: Ask | None = None) -> str:
    """Returns the confirmation. If the learner leaves while being asked, it is saved as it is."""
    text = printable(text).strip()
    during = during if desk.recent or (during and during.kind == "answer") else None
    if bookmarks.names_nothing(text) and not during:
        text = (await desk.ask_text("interview", "What would you like to save for later?")).strip()
        if not text:
            return "Nothing was saved."
    if len(text) > MAX_TEXT:
        raise UsageError(f"A bookmark can have {MAX_TEXT:,} characters. Nothing was saved.")
    if during and bookmarks.names_nothing(text):
        mark, clear = await _inferred(desk, during)
    elif bookmarks.is_short(text):
        mark, clear = Bookmark(one_line(text)), True
    else:
        title, clear = await _titled(desk, text)
        mark = Bookmark(title, text)
    store = Bookmarks(desk.workspace)
    try:
        mark = (
            mark if clear and not bookmarks.is_vague(mark.title) else await _confirmed(desk, mark)
        )
        mark = await _linked(desk, mark)
    except Stopped:
        store.save(mark, desk.now)
        desk.say(confirmation(literal(mark.title)))
        raise
    store.save(mark, desk.now)
    desk.learner.tell(Saved(str(store.path)))
    return confirmation(mark.title)


async def _titled(desk: Desk, text: str) -> tuple[str, bool]:
    """A title is not worth a download, nor is a bookmark lost for want of one."""
    if desk.team.model.at_hand:
        with suppress(ModelError):
            title, clear = await desk.wait("Naming it", lambda: desk.team.router.title(text))
            return bookmarks.clipped(title), clear
    return bookmarks.clipped(text), True


async def _inferred(desk: Desk, during: Ask) -> tuple[Bookmark, bool]:
    """The description is what was said. No model names an open question, lest it answer it."""
    subject = f"While studying {desk.subject}" if desk.subject else "In a conversation"
    if during.kind == "answer":
        description = f"{subject}, at the question: {one_line(during.text)}"
        return Bookmark(bookmarks.clipped(during.text), description), True
    said = shorten(" ".join(shorten(text, 400) for text in list(desk.recent)[-2:]), 800)
    title, clear = await _titled(desk, f"{desk.subject} {said}".strip())
    return Bookmark(title, f"{subject}: {said}"), clear


async def _confirmed(desk: Desk, mark: Bookmark) -> Bookmark:
    reply = await desk.ask_text(
        "interview",
        f"Will “{literal(mark.title)}” be clear later? Enter keeps it, or type a better title.",
    )
    if not reply.strip() or Wish.GO_ON.said(reply) or reply.strip() == "/skip":
        return mark
    own = "" if bookmarks.is_short(reply) else shorten(reply, MAX_TEXT)
    return Bookmark(bookmarks.clipped(reply), "\n".join(filter(None, [mark.description, own])))


async def _linked(desk: Desk, mark: Bookmark) -> Bookmark:
    if found := onboarding.match(desk.workspace, mark.title):
        layer, topic = found
        offer = f"Link it to “{literal(topic)}” in the onboarding layer {literal(layer.title)}?"
        if not await desk.choose(offer, ("Yes, link it", "No")):
            return replace(mark, layer=layer.id, topic=topic)
    return mark
