"""The hidden command that gets whatever names no other: a sentence, or nothing at all."""

from difflib import get_close_matches

import click

from tutor.cli import reports
from tutor.cli.commands.options import command, profile_options, topic_words
from tutor.cli.flags import Options
from tutor.core.errors import UsageError
from tutor.core.language import requests
from tutor.core.language.requests import Mode, Request


@command(hidden=True)
@topic_words
@profile_options
def sentence(
    options: Options, words: tuple[str, ...], minutes: int | None, **profile: str
) -> int | None:
    """What a sentence asks for; with none, the start menu."""
    from tutor.core.language.wishes import stops_cards

    text = " ".join(words)
    request = requests.request(text)
    if request and request.mode is Mode.STATUS:
        reports.status(options)
        return None
    if stops_cards(text):
        from tutor.actions.cards import Cards

        reports.show(options, Cards(options.settings).opt_out())
        return None
    # One word of a language without spaces can be a whole sentence.
    if not request and text.isascii() and len(text.split()) == 1:
        raise UsageError(f"“{text}” is not a command. Did you mean {_likely_meant(text)}?")

    from tutor.cli.conversation import hold
    from tutor.flows.session import start

    def with_flags(understood: Request) -> Request:
        return understood.told(minutes, **profile)

    if not text:
        return hold(options, start.menu)
    return hold(options, lambda desk: start.sentence(desk, text, with_flags))


def _likely_meant(word: str) -> str:
    group = click.get_current_context().find_root().command
    assert isinstance(group, click.Group)
    names = [name for name, each in group.commands.items() if not each.hidden]
    close = get_close_matches(word, names, n=2, cutoff=0.7) or [f"learn {word}"]
    return " or ".join(f"`tutor {name}`" for name in close)
