"""Commands on a topic and its log."""

from typing import Annotated, Literal

import typer

from tutor.actions import topics
from tutor.cli import reports
from tutor.cli.commands.converse import Link, converse
from tutor.cli.commands.options import Topic, Words, shared
from tutor.cli.flags import Options
from tutor.core.errors import UsageError
from tutor.core.language import requests
from tutor.core.language.requests import Mode, Request

app = typer.Typer()


@app.command()
@shared
def learn(
    options: Options,
    topic: Words = None,
    goal: Annotated[str, typer.Option(help="What you want to be able to do.")] = "",
    level: Annotated[str, typer.Option(help="How much you know already.")] = "",
    background: Annotated[str, typer.Option(help="What you know well.")] = "",
    minutes: Annotated[
        Literal["15", "30", "45"] | None, typer.Option(help="A sitting's length.")
    ] = None,
    language: Annotated[str, typer.Option(help="The language to teach in.")] = "",
    source: Annotated[
        str, typer.Option("--from", metavar="SOURCE", help="Draw the course from your material.")
    ] = "",
    link: Link = "",
) -> int | None:
    """Start a topic, or go on with it. With no topic, show the status."""
    topic = topic or []
    if not source and topic in ([], ["status"]):
        reports.status(options)
        return None
    if topic[:1] == ["quiz"]:
        return converse(options, Request(Mode.QUIZ, " ".join(topic[1:])))
    request = requests.learn_request(" ".join(topic))
    flags = {"goal": goal, "level": level, "background": background, "language": language}
    flags |= {"source": source, "link": link}
    return converse(options, request.told(int(minutes) if minutes else None, **flags))


@app.command()
@shared
def quiz(options: Options, topic: Words = None) -> int:
    """Recall what you have covered; nothing new is taught."""
    text = " ".join(topic or [])
    return converse(
        options, Request(Mode.QUIZ, text.removeprefix("me on ").removeprefix("me about "))
    )


@app.command()
@shared
def status(options: Options) -> None:
    """Each topic's progress, what is due, and the next step."""
    reports.status(options)


@app.command()
@shared
def notes(options: Options, topic: Topic, unit: Annotated[str, typer.Argument()] = "") -> None:
    """Reread a topic's lessons, or one unit's."""
    found = topics.existing(options.settings.workspace, topic)
    reports.show(options, topics.notes(found, unit), rendered=True)


@app.command()
@shared
def topic(
    options: Options,
    action: Literal["rename", "pause", "resume", "archive"],
    topic: Topic,
    new_name: Annotated[str, typer.Argument(help="For rename.")] = "",
) -> None:
    """Rename, pause, resume or archive a topic."""
    if bool(new_name) != (action == "rename"):
        raise UsageError(
            "Write `topic rename TOPIC NEW-NAME`, or `topic pause|resume|archive TOPIC`."
        )
    workspace = options.settings.workspace
    simple = {"pause": topics.pause, "resume": topics.resume, "archive": topics.archive}
    done = (
        topics.rename(workspace, topic, new_name) if new_name else simple[action](workspace, topic)
    )
    reports.show(options, done)
