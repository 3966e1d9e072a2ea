"""All the commands as one Typer application, and sentences routed beside them."""

from difflib import get_close_matches
from itertools import takewhile
from typing import Annotated, Literal

import typer

from tutor.cli import reports
from tutor.cli.commands import cards, examples, learning, serving, studying, upkeep
from tutor.cli.commands.options import VALUE_FLAGS, Words, shared
from tutor.cli.flags import Options
from tutor.cli.output import print_text
from tutor.core.errors import UsageError
from tutor.core.language import requests
from tutor.core.language.requests import Mode
from tutor.core.language.wishes import stops_cards

app = typer.Typer(
    help="A personal tutor that remembers you and grades honestly.\n\n"
    "Try `tutor learn rust-ownership`, a sentence such as `tutor quiz me on joins`, "
    "or `tutor` alone for a menu.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
GROUPS = (learning.app, studying.app, cards.app, serving.app, upkeep.app)
app.registered_commands += [command for group in GROUPS for command in group.registered_commands]
SENTENCE = "sentence"
OWN_FLAGS = ("--version", "--install-completion", "--show-completion")
for _command in app.registered_commands:
    _command.epilog = examples.of(_command.name or getattr(_command.callback, "__name__", ""))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_text(f"tutor {version('honest-tutor')}")
        raise typer.Exit


@app.callback()
def whole(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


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
    request = requests.request(text)
    if request and request.mode is Mode.STATUS:
        reports.status(options)
        return None
    if stops_cards(text):
        from tutor.actions.cards import Cards

        reports.show(options, Cards(options.settings).opt_out())
        return None
    if text.isascii() and len(text.split()) == 1 and not request:
        close = get_close_matches(text, _commands(), n=2, cutoff=0.7) or [f"learn {text}"]
        meant = " or ".join(f"`tutor {command}`" for command in close)
        raise UsageError(f"“{text}” is not a command. Did you mean {meant}?")
    from tutor.cli.conversation import hold
    from tutor.flows.session import start

    flags = {"goal": goal, "level": level, "background": background, "language": language}
    length = int(minutes) if minutes else None
    if not text:
        return hold(options, start.menu)
    return hold(options, lambda desk: start.sentence(desk, text, lambda r: r.told(length, **flags)))


def _commands() -> list[str]:
    shown = (command for command in app.registered_commands if not command.hidden)
    return [command.name or command.callback.__name__ for command in shown if command.callback]


def _routed(arguments: list[str]) -> list[str]:
    """The arguments with their command first. Anything that names no command is a sentence."""
    if arguments[:1] and arguments[0] in OWN_FLAGS:
        return arguments
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in VALUE_FLAGS else 1
    if arguments[at : at + 1] and arguments[at] in _commands():
        return [arguments[at], *arguments[:at], *arguments[at + 1 :]]
    if arguments == ["help"] or {"-h", "--help"} & set(takewhile("--".__ne__, arguments)):
        return ["--help"]
    return [SENTENCE, *arguments]


def run(arguments: list[str]) -> None:
    app(_routed(arguments), prog_name="tutor")
