"""From a command, a sentence or the start menu to the conversation that it asks for."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from tutor.core import phrases
from tutor.core.errors import TutorError, UsageError
from tutor.core.events import Done, Error
from tutor.core.phrases import Mode, Request
from tutor.core.text import counted, one_line
from tutor.flows import new, quiz, sitting, status, topics
from tutor.flows.course import Course
from tutor.flows.desk import Desk, chosen
from tutor.flows.port import Stopped
from tutor.store.topic import Topic

MENU_TOPICS = 8


async def converse(desk: Desk, conversation: Callable[[Desk], Awaitable[str]]) -> None:
    """Run a conversation to its `Done` event, and release the models however it ends."""
    try:
        summary = await conversation(desk)
    except Stopped:
        summary = "Stopped. Everything so far is kept, and the next run picks up here."
    finally:
        await desk.ahead.stop()
        await desk.team.close()
    desk.learner.tell(Done(summary))


async def serve(desk: Desk, request: Request) -> str:
    if request.mode is Mode.STATUS:
        return _status(desk)
    if not request.topic:
        active = [t for t in status.overview(desk.workspace, desk.today).topics if not t.paused]
        if len(active) != 1 or request.mode is Mode.LEARN:
            return await menu(desk)
        request = replace(request, topic=active[0].slug)
    topic = await _find(desk, request)
    if request.mode is Mode.NOTES:
        desk.say(topics.notes(topic))
        return f"Your notes are in {topic.folder}."
    loading = asyncio.create_task(_load(desk))  # the first questions need no model
    try:
        if not topic.exists:
            return await new.start(desk, topic, request)
        course = Course(desk, topic, request.skip_check)
        _take_details(course, request)
        return await (quiz.quiz if request.mode is Mode.QUIZ else sitting.sit)(course)
    finally:
        loading.cancel()


async def _load(desk: Desk) -> None:
    with suppress(TutorError):  # reported when the model is first needed
        await desk.team.load()


def _take_details(course: Course, request: Request) -> None:
    """What the request says about the learner replaces what the log says."""
    minutes = f"~{request.minutes} min" if request.minutes else ""
    details = {"Goal": request.goal, "Level": request.level, "Background": request.background}
    for key, value in (details | {"Session length": minutes, "Language": request.language}).items():
        if value:
            course.save(lambda log: log.with_setting(key, one_line(value)))  # noqa: B023


async def _find(desk: Desk, request: Request) -> Topic:
    """The topic meant. A near match is asked about before a second log is started."""
    workspace = desk.workspace
    topic = workspace.topic(request.topic)
    if topic.exists or (request.mode is Mode.LEARN and topic.scratch(new.DRAFT)):
        return topic
    close = workspace.similar(request.topic)[:MENU_TOPICS]
    if request.mode is Mode.LEARN:
        if workspace.archived(request.topic).exists and not await desk.choose(
            "That topic is archived. Bring it back?", ("Yes, bring it back", "No, start afresh")
        ):
            topics.resume(workspace, request.topic)
            return topic
        choices = [
            *(f"Continue {other.slug}" for other in close),
            f"Start “{one_line(request.topic)}”",
        ]
        index = await desk.choose("You have a topic much like that.", choices) if close else 0
        return [*close, topic][index]
    if len(close) > 1:
        return close[await desk.choose("Which topic?", [other.slug for other in close])]
    if close:
        desk.say(f"Taking that to mean `{close[0].slug}`.")
    return close[0] if close else topics.existing(workspace, request.topic)


def _status(desk: Desk) -> str:
    overview = status.overview(desk.workspace, desk.today)
    for error in overview.errors:
        desk.learner.tell(Error(error))
    if overview.topics:
        desk.say("\n".join("- " + line.replace("\n", "  \n") for line in overview.lines()))
    return f"{counted(len(overview.topics), 'topic')} in {desk.workspace.logs}."


async def sentence(
    desk: Desk, text: str, details: Callable[[Request], Request] = lambda r: r
) -> str:
    request = phrases.request(text) or await desk.wait(
        "Reading that", lambda: desk.team.router.request(text)
    )
    if request is None:
        raise UsageError(
            "I can't tell what that asks for. Try “teach me TOPIC”, or `tutor --help`."
        )
    return await serve(desk, details(request))


async def menu(desk: Desk) -> str:
    overview = status.overview(desk.workspace, desk.today)
    for error in overview.errors:
        desk.learner.tell(Error(error))
    active = [topic for topic in overview.topics if not topic.paused][:MENU_TOPICS]
    options = {f"Resume {t.title}: {t.next}": Request(Mode.CONTINUE, t.slug) for t in active}
    options |= {
        f"Review {t.title}: {t.due} due": Request(Mode.QUIZ, t.slug) for t in active if t.due
    }
    options |= {
        f"Finish planning {t.slug}": Request(Mode.LEARN, t.slug)
        for t in desk.workspace.unfinished()
    }
    reply = ""
    if options:
        choices = [*options, "Learn something new"]
        reply = await desk.ask("choice", "What would you like to do?", choices)
        while (index := chosen(reply, choices)) is None and reply.strip().isdigit():
            reply = await desk.ask("choice", f"Choose from 1 to {len(choices)}.", choices)
        if index is not None and index < len(options):
            return await serve(desk, options[choices[index]])
        reply = reply if index is None else ""
    if not (reply := reply or await desk.ask("interview", "What would you like to learn?")).strip():
        return "Come back with `tutor learn TOPIC`."
    return await serve(desk, phrases.request(reply) or Request(Mode.LEARN, reply))
