"""The terminal face: the screen, and a line editor that takes several lines and pasted code."""

import asyncio
import re

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style
from rich.console import Console

from tutor.cli.faces.screen import Screen
from tutor.core import reply as replies
from tutor.core.course.units import RETRY_SUFFIX
from tutor.core.events import Ask, Event
from tutor.core.exercise import PREDICT, PROGRAM
from tutor.flows.session.port import Stopped

INDENT = "    "
_TIP = "Enter sends · Alt+Enter or a ``` fence for more lines · /hint /skip /help"
_DRAFT_TIP = "Enter hands in your code · /run tries it · /edit opens it · ↑ brings it back"
# Where answers often have several lines, Enter starts the next, or the first would be graded alone.
_EMPTY_LINES_THAT_SEND = {PREDICT: 1, PROGRAM: 2}
_CODE_TIPS = {
    PREDICT: "An empty line sends your answer · /hint /skip /help",
    PROGRAM: "Two empty lines send your code · /run on a new line tries it · /edit /hint /skip",
}


def is_finished(typed: str, exercise: str | None) -> bool:
    """Whether Enter sends what has been typed, and doesn't start a new line."""
    if typed.count("```") % 2 == 1:
        return False
    if exercise not in _EMPTY_LINES_THAT_SEND or not typed.strip():
        return True
    lines = [line.strip() for line in typed.split("\n")]
    reply = replies.read(typed, "answer", exercise=exercise)
    is_no_answer = reply.command or reply.unknown_command or reply.gives_up or reply.is_question
    if is_no_answer or lines[-1] in ("```", "/run", "/edit"):
        return True
    return not any(lines[-_EMPTY_LINES_THAT_SEND[exercise] :])


def next_indent(line: str) -> str:
    """That of the line after this one."""
    indent = line.removesuffix(line.lstrip())
    return indent + INDENT if line.rstrip().endswith((":", "{", "(", "[")) else indent


class _Interrupted(Exception):
    """Ctrl-C at the prompt, where the terminal sends no signal."""


class Terminal(Screen):
    def __init__(self) -> None:
        super().__init__(Console())
        self._exercise: str | None = None  # the kind of the open question
        self._on_screen = "", ""  # the id and the text of the last question
        self._session: PromptSession[str] = PromptSession(
            "› ",
            multiline=True,
            prompt_continuation="  ",
            key_bindings=self._keys(),
            interrupt_exception=_Interrupted,
            style=Style.from_dict({"bottom-toolbar": "noreverse ansibrightblack"}),
        )

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("enter")
        def send(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            in_the_middle = self._exercise == PROGRAM and "\n" in buffer.document.text_after_cursor
            if in_the_middle or not is_finished(buffer.text, self._exercise):
                new_line(event)
                return
            if self._exercise in _EMPTY_LINES_THAT_SEND:
                buffer.text = buffer.text.rstrip()
            buffer.validate_and_handle()

        @keys.add("escape", "enter")
        def new_line(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            # Keys that wait in line were pasted without brackets, and bring their own indentation.
            is_typed = self._exercise == PROGRAM and not event.key_processor.input_queue
            line = buffer.document.current_line_before_cursor
            buffer.insert_text("\n" + (next_indent(line) if is_typed else ""))

        @keys.add("tab")
        def indent(event: KeyPressEvent) -> None:
            if self._exercise == PROGRAM:
                event.current_buffer.insert_text(INDENT)

        @keys.add("backspace")
        @keys.add("}")
        def outdent(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            is_typed = self._exercise == PROGRAM and not event.key_processor.input_queue
            in_indent = re.fullmatch(f"(?:{INDENT})+", buffer.document.current_line_before_cursor)
            if is_typed and in_indent:
                buffer.delete_before_cursor(len(INDENT))
            elif event.data != "}":
                buffer.delete_before_cursor()
            if event.data == "}":
                buffer.insert_text("}")

        return keys

    def tell(self, event: Event) -> None:
        if isinstance(event, Ask) and event.kind == "answer":
            # Its code is just above. Again, it would push the compiler's message off the screen.
            question = event.id.removesuffix(RETRY_SUFFIX), event.text
            is_repeated = question == self._on_screen and event.exercise == PROGRAM
            self._on_screen = question
            if is_repeated:
                self.close()
                return
        super().tell(event)

    async def read(self, ask: Ask, *, has_draft: bool) -> str:
        self._exercise = ask.exercise
        code_tip = _CODE_TIPS.get(ask.exercise or "")
        tip = _TIP if ask.kind == "answer" else ""
        if code_tip:
            tip = _DRAFT_TIP if has_draft else code_tip
        # The placeholder goes with the first key, and the way to send is needed after the last.
        self._session.bottom_toolbar = code_tip and (
            lambda: code_tip if self._session.default_buffer.text else ""
        )
        placeholder = FormattedText([("ansibrightblack", tip)])
        try:
            reply = await self._session.prompt_async(placeholder=placeholder, handle_sigint=False)
        except EOFError:
            raise Stopped from None
        except _Interrupted:
            raise asyncio.CancelledError from None  # as the signal would
        self.console.print()
        return reply
