"""Putting a multiple-choice question, which code marks."""

from collections.abc import Sequence
from typing import NamedTuple

from tutor.core.commands import command
from tutor.core.grading import Confidence
from tutor.core.language.answers import gives_up, split_tag
from tutor.core.language.option_faults import named
from tutor.core.markup import literal
from tutor.flows.session.desk import Desk


class Choice(NamedTuple):
    option: int | None  # None for "I don't know"
    tag: Confidence | None = None


async def choice(desk: Desk, text: str, options: Sequence[str], ask_id: str) -> Choice | None:
    """None if it is skipped."""
    doubted = ""
    while True:
        reply, tag = await desk.ask_text("answer", text, options, ask_id), None
        if command(reply)[0] == "skip":
            return None
        if named(reply, options) is None:
            reply, tag = split_tag(reply)
        index, typed = named(reply, options), reply.strip()
        if index is None and not (typed and gives_up(reply)):
            desk.say(f"Reply with a number from 1 to {len(options)}, `I don't know` or `/skip`.")
        elif index is not None and typed in options and options[index] != typed != doubted:
            doubted, letter = typed, "abcdefghi"[options.index(typed)]
            desk.say(
                f"Send {typed} again for choice {typed}, “{literal(options[index])}”. "
                f"If you meant the answer “{typed}”, send `{letter}`."
            )
        else:
            return Choice(index, tag)
