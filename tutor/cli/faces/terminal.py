"""The terminal face: the screen, and a line editor that takes several lines and pasted code."""

import asyncio

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from rich.console import Console

from tutor.cli.faces.screen import Screen
from tutor.core.events import Ask
from tutor.flows.session.port import Stopped

_TIP = "Enter sends · Alt+Enter or a ``` fence for more lines · /hint /skip /help"


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        inside_fence = buffer.text.count("```") % 2 == 1
        if inside_fence:
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys


class _Interrupted(Exception):
    """Ctrl-C at the prompt, where the terminal sends no signal."""


class Terminal(Screen):
    def __init__(self) -> None:
        super().__init__(Console())
        self._session: PromptSession[str] = PromptSession(
            "› ",
            multiline=True,
            prompt_continuation="  ",
            key_bindings=_keys(),
            interrupt_exception=_Interrupted,
        )

    async def ask(self, ask: Ask) -> str:
        self.tell(ask)
        tip = FormattedText([("ansibrightblack", _TIP if ask.kind == "answer" else "")])
        try:
            reply = await self._session.prompt_async(placeholder=tip, handle_sigint=False)
        except EOFError:
            raise Stopped from None
        except _Interrupted:
            raise asyncio.CancelledError from None  # as the signal would
        self.console.print()
        return reply
