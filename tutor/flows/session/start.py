"""From a command, a sentence or the start menu to the conversation that it asks for."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from tutor.actions import topics
from tutor.core.course import standing
from tutor.core.errors import UsageError
from tutor.core.events import Done, Error
from tutor.core.language import requests
from tutor.core.language.requests import Activity, Mode, Request
from tutor.core.language.text import counted, one_line, words
from tutor.flows.bookmarks import later
from tutor.flows.learn import new_course, open_floor, quiz, sitting
from tutor.flows.learn.course import Course
from tutor.flows.level.start import level
from tutor.flows.material import opening
from tutor.flows.review.start import review
from tutor.flows.session import menu as menus
from tutor.flows.session.desk import Desk
from tutor.flows.session.port import Stopped
from tutor.flows.study import export
from tutor.flows.study.start import study
from tutor.reports import status
from tutor.store import study as studies
from tutor.store.study import Study
from tutor.store.topic import Topic

MENU_TOPICS = 8


async def converse(
    desk: Desk, conversation: Callable[[Desk], Awaitable[str]], *, closing: bool = True
) -> None:
    """Run a conversation to its `Done` event. `closing` releases the models however it ends."""
    desk.bookmark = later
    try:
        summary = await conversation(desk)
    except Stopped:
        summary = "Stopped. Everything so far is kept, and the next run picks up here."
    finally:
        await desk.ahead.stop()
        if closing:
            await desk.team.close()
    desk.learner.tell(Done(summary))


async def serve(desk: Desk, request: Request) -> str:
    if request.mode is Mode.STATUS:
        return _status(desk)
    if request.mode is Mode.LATER:
        return await later(desk, request.topic)
    if request.mode is Mode.SAVED:
        picked = await menus.saved_topic(desk, request.topic)
        return await serve(desk, picked) if picked else "That is all for now."
    if request.mode is Mode.REVIEW:
        async with desk.loading():
            return await review(desk, request.count)
    desk.subject = one_line(request.topic)
    if request.mode is Mode.LEVEL:
        return await level(desk, request)
    if request.mode in (Mode.STUDY, Mode.QUIZ) and await _means_a_source(desk, request):
        return await study(desk, request)
    if request.source and not request.topic:
        source = await opening.meant(desk, request.source)
        request = replace(request, source=source, topic=Study.of(source, desk.workspace).name)
    if not request.topic:
        active = [t for t in status.overview(desk.workspace, desk.today).topics if not t.paused]
        if len(active) != 1 or request.mode is Mode.LEARN:
            return await menu(desk)
        request = replace(request, topic=active[0].slug)
    topic = await _find(desk, request)
    if request.mode is Mode.NOTES:
        desk.say(topics.notes(topic))
        return f"Your notes are in {topic.folder}."
    if request.mode is Mode.STUDY and request.activity is Activity.ANKI:
        return await export.of_topic(Course(desk, topic))
    async with desk.loading(), desk.tallied():
        if not topic.exists:
            return await new_course.start(desk, topic, request)
        course = Course(desk, topic, request.skip_check)
        _take_details(course, request)
        await course.open_material(request.source, request.link)
        if request.chat in (open_floor.AFTER_SITTING, open_floor.AFTER_QUIZ):
            unit = standing.previous_unit(course.log)
            await open_floor.converse(course, unit.title if unit else "", request.chat)
            return f"Everything is saved. Your log: {topic.path}"
        if request.mode in (Mode.QUIZ, Mode.STUDY):
            return await quiz.quiz(course)
        return await sitting.sit(course, chatting=bool(request.chat))


async def _means_a_source(desk: Desk, request: Request) -> bool:
    """A name that is both a topic and a source is asked about."""
    name, workspace = request.topic, desk.workspace
    if request.activity in (Activity.EXPLAIN, Activity.PLAN):
        return True
    if not name:
        logs_only = request.activity is Activity.ANKI and not studies.studied(workspace)
        return request.mode is Mode.STUDY and not (logs_only and workspace.topics())
    same, alike = studies.named(name, workspace)
    is_path = "/" in name or not words(name)
    topic = None if is_path else workspace.topic(name)
    if same and topic and topic.exists:
        choices = (f"The topic: {topic.path}", f"The source: {same[0]}")
        return bool(await desk.choose("That is both a topic and a source. Which one?", choices))
    if same or topic is None:
        return bool(same) or request.mode is Mode.STUDY
    if topic.exists or (request.mode is Mode.QUIZ and workspace.similar(name)):
        return False
    return request.mode is Mode.STUDY or bool(alike)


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
    if topic.exists or (request.mode is Mode.LEARN and topic.scratch(new_course.DRAFT)):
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
    if overview.lines():
        desk.say("\n".join("- " + line.replace("\n", "  \n") for line in overview.lines()))
    return f"{counted(len(overview.topics), 'topic')} in {desk.workspace.logs}."


async def sentence(
    desk: Desk, text: str, details: Callable[[Request], Request] = lambda r: r
) -> str:
    request = requests.request(text) or await desk.wait(
        "Reading that", lambda: desk.team.router.request(text)
    )
    if request is None:
        raise UsageError(
            "I can't tell what that asks for. Try “teach me TOPIC”, or `tutor --help`."
        )
    return await serve(desk, details(request))


async def menu(desk: Desk) -> str:
    request = await menus.menu(desk)
    return await serve(desk, request) if request else "Come back with `tutor learn TOPIC`."
