"""The commands. Each imports what it needs when it runs, so those without a model start fast."""

import io
import os
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

import typer

from tutor.cli import reports
from tutor.cli.options import VALUE_FLAGS, Options, shared
from tutor.cli.output import print_error
from tutor.core import phrases
from tutor.core.errors import UsageError
from tutor.core.phrases import Mode, Request
from tutor.flows import topics

app = typer.Typer(
    help="A personal tutor that remembers you and grades honestly.\n\n"
    "Try `tutor learn rust-ownership`, a sentence such as `tutor quiz me on joins`, "
    "or `tutor` alone for a menu.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
Words = Annotated[list[str] | None, typer.Argument(metavar="TOPIC", show_default=False)]
SENTENCE = "sentence"


def _converse(options: Options, request: Request) -> int:
    from tutor.cli.conversation import hold
    from tutor.flows import start

    return hold(options, lambda desk: start.serve(desk, request))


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
) -> int | None:
    """Start a topic, or go on with it. With no topic, show the status."""
    if not topic or topic == ["status"]:
        reports.status(options)
        return None
    if topic[0] == "quiz":
        return _converse(options, Request(Mode.QUIZ, " ".join(topic[1:])))
    request = phrases.learn_request(" ".join(topic))
    flags = {"goal": goal, "level": level, "background": background, "language": language}
    return _converse(options, request.told(int(minutes) if minutes else None, **flags))


@app.command()
@shared
def quiz(options: Options, topic: Words = None) -> int:
    """Recall what you have covered; nothing new is taught."""
    text = " ".join(topic or [])
    return _converse(
        options, Request(Mode.QUIZ, text.removeprefix("me on ").removeprefix("me about "))
    )


@app.command()
@shared
def status(options: Options) -> None:
    """Each topic's progress, what is due, and the next step."""
    reports.status(options)


@app.command()
@shared
def notes(options: Options, topic: str, unit: Annotated[str, typer.Argument()] = "") -> None:
    """Reread a topic's lessons, or one unit's."""
    found = topics.existing(options.settings.workspace, topic)
    reports.show(options, topics.notes(found, unit), rendered=True)


@app.command()
@shared
def topic(
    options: Options,
    action: Literal["rename", "pause", "resume", "archive"],
    topic: str,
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


@app.command()
@shared
def check(options: Options, paths: Annotated[list[Path] | None, typer.Argument()] = None) -> int:
    """Report each line of a log that can't be understood. Writes nothing."""
    return reports.check(options, paths or [])


@app.command()
@shared
def grade(
    options: Options, file: Annotated[Path, typer.Argument(help="JSON Lines, or - .")]
) -> int:
    """Grade answers blind: id, question, answer, and rubric or reference."""
    from tutor.cli import batch, setup

    return setup.with_team(options.settings, lambda team: batch.grade_file(team, file))


@app.command()
@shared
def model(
    options: Options,
    action: Annotated[Literal["show", "fetch", "use"], typer.Argument()] = "show",
    name: Annotated[str, typer.Argument(help="For use: the model to save as your choice.")] = "",
) -> None:
    """Show the model in use, fetch it now, or save another as your choice."""
    from tutor.cli import setup

    if bool(name) != (action == "use"):
        raise UsageError("Write `model`, `model fetch` or `model use NAME`.")
    setup.model(options, action, name)


@app.command()
@shared
def doctor(
    options: Options, web: Annotated[bool, typer.Option("--web", help="Try a search too.")] = False
) -> int:
    """Check the set-up, and name whatever is wrong."""
    from tutor.cli import setup

    return setup.doctor(options, web=web)


@app.command(SENTENCE, hidden=True)
@shared
def sentence(
    options: Options,
    words: Words = None,
    goal: str = "",
    level: str = "",
    background: str = "",
    minutes: Literal["15", "30", "45"] | None = None,
    language: str = "",
) -> int | None:
    """What a sentence asks for; with none, the start menu."""
    text = " ".join(words or [])
    request = phrases.request(text)
    if request and request.mode is Mode.STATUS:
        reports.status(options)
        return None
    if text.isascii() and len(text.split()) == 1 and not request:
        close = get_close_matches(text, _commands(), n=1) or [f"learn {text}"]
        raise UsageError(f"“{text}” is not a command. Did you mean `tutor {close[0]}`?")
    from tutor.cli.conversation import hold
    from tutor.flows import start

    flags = {"goal": goal, "level": level, "background": background, "language": language}
    length = int(minutes) if minutes else None
    if not text:
        return hold(options, start.menu)
    return hold(options, lambda desk: start.sentence(desk, text, lambda r: r.told(length, **flags)))


def _commands() -> list[str]:
    return [c.callback.__name__ for c in app.registered_commands if c.callback and not c.hidden]


def _routed(arguments: list[str]) -> list[str]:
    """The arguments with their command first. Anything that names no command is a sentence."""
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in VALUE_FLAGS else 1
    if arguments[at : at + 1] and arguments[at] in _commands():
        return [arguments[at], *arguments[:at], *arguments[at + 1 :]]
    if arguments == ["help"] or {"-h", "--help"} & set(arguments):
        return ["--help"]
    return [SENTENCE, *arguments]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(f"tutor {version('honest-tutor')}")
        return
    try:
        app(_routed(sys.argv[1:]), prog_name="tutor")
    except OSError as error:  # such as a full disk behind standard output
        print(f"tutor: {error}. Mend that, then run again.", file=sys.stderr, flush=True)
        os._exit(1)  # the usual exit would try to flush standard output again
    except Exception as error:
        if os.environ.get("TUTOR_DEBUG"):
            raise
        print_error(
            f"The tutor has a fault ({type(error).__name__}: {error}). Your answers are kept. "
            "Run again, with TUTOR_DEBUG=1 to see the details."
        )
        sys.exit(1)
