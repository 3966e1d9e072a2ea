"""Commands on flash cards."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from tutor.cli.commands.options import shared
from tutor.cli.flags import Options
from tutor.cli.output import print_json, print_text
from tutor.core.errors import UsageError

app = typer.Typer()
Course = Annotated[
    str, typer.Option(metavar="ID", help="A course, `all`, or `due` for your own topics.")
]
Deck = Annotated[str, typer.Option(metavar="ID", help="One deck; it beats --course.")]
Kind = Annotated[str, typer.Option("--type", metavar="TYPE", help="vocab, quiz, concept or tip.")]


@app.command()
@shared
def card(
    options: Options,
    action: Annotated[
        Literal["draw", "status", "switch", "stop", "new"], typer.Argument()
    ] = "draw",
    name: Annotated[
        list[str] | None, typer.Argument(help="For switch, the course; for new, the subject.")
    ] = None,
    course: Course = "",
    deck: Deck = "",
    kind: Kind = "",
    cards: Annotated[int, typer.Option(min=1, max=100, help="For new: how many to write.")] = 12,
    language: Annotated[str, typer.Option(help="For new: the language to write in.")] = "",
) -> int | None:
    """Draw a flash card; or see your progress, switch course, stop idle cards, draft a deck."""
    from tutor.cli.cards import draw

    text = " ".join(name or []).strip()
    if bool(text) != (action in ("switch", "new")):
        raise UsageError(
            "Write `card`, `card status`, `card switch COURSE`, `card stop` or `card new SUBJECT`."
        )
    if action == "draw":
        return draw.draw(options, course, deck, kind)
    if action == "new":
        return _new(options, text, course, cards, language)
    with draw.opened(options) as opened:
        if action == "status":
            status = opened.status()
            more = {"unasked": status.unasked, "decks": [asdict(d) for d in status.decks]}
            _report(options, f"{status.summary}\n\n{status.catalogue}", status.as_result() | more)
        elif action == "switch":
            switched = opened.switch(text)
            _report(options, str(switched), switched.as_result())
        else:
            _report(options, opened.opt_out())
    return None


def _new(options: Options, subject: str, course: str, wanted: int, language: str) -> int:
    from tutor.cli.cards import draw
    from tutor.cli.conversation import hold
    from tutor.flows.cards.new_deck import Draft, draft_deck

    with draw.opened(options) as cards:
        draft = Draft.of(cards, subject, course)
    return hold(options, lambda desk: draft_deck(desk, draft, wanted, language))


def _report(options: Options, text: str, value: object = None) -> None:
    if options.json:
        print_json(value or {"text": text})
    else:
        print_text(text)


@app.command(context_settings={"allow_interspersed_args": False})
@shared
def wait(
    options: Options,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND", show_default=False)],
    course: Course = "",
    deck: Deck = "",
    kind: Kind = "",
    after: Annotated[
        str | None, typer.Option(metavar="SECONDS", help="When the card comes; 2 by default.")
    ] = None,
) -> int:
    """Run a command, and show one card if it keeps you waiting."""
    from tutor.cli.cards.wait import wait as run_command

    return run_command(command, options.flags, (course, deck, kind), after)


@app.command()
@shared
def skill(
    options: Options,
    action: Literal["install"],
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A folder of skills; ~/.agents/skills by default."),
    ] = None,
) -> None:
    """Write an Agent Skills folder that brings the cards to another agent."""
    from tutor.actions.skill import install
    from tutor.cli.cards import draw

    with draw.opened(options) as cards:
        _report(options, install(cards, folder))
