"""`tutor wait`: a command, and one card if it takes a while. No fault of a card's reaches it."""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TextIO

from tutor.cli.cards import child_process, sides
from tutor.cli.flags import options_from
from tutor.cli.output import print_error
from tutor.core.language.text import printable, shorten

AFTER_SECONDS, MOST_SECONDS = 2, 86_400
LOOK_AGAIN_SECONDS = 0.5


def wait(
    command: Sequence[str], flags: Mapping[str, object], wanted: Sequence[str], after: str | None
) -> int:
    """`wanted` is the course, deck and type. The statuses for a failed start are the shell's."""
    if not command or not command[0]:
        print_error("Name the command to run, as in `tutor wait -- make test`.")
        return 2
    if (seconds := _seconds(after)) is None:
        print_error(f"--after should be 0 to {MOST_SECONDS} seconds, not “{after}”.")
        return 2
    terminal = next((s for s in (sys.stderr, sys.stdout) if s and s.isatty()), None)
    try:
        if terminal is None:
            return child_process.become(command)
        running = child_process.start(command)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        print_error(f"Can't run {command[0]}: {'no such command' if missing else error.strerror}.")
        return 127 if missing else 126
    card = _IdleCard(terminal, flags, wanted)
    threading.Thread(target=card.show_after, args=(seconds,), daemon=True).start()
    status = running.wait()
    card.finish()
    return child_process.end_as(status)


def _seconds(text: str | None) -> float | None:
    with suppress(ValueError):
        if 0 <= (seconds := AFTER_SECONDS if text is None else float(text)) <= MOST_SECONDS:
            return seconds
    return None


class _IdleCard:
    """Drawn in a thread of its own, so that a slow disk or a held lock delays nothing."""

    def __init__(self, terminal: TextIO, flags: Mapping[str, object], wanted: Sequence[str]):
        self._terminal, self._flags, self._wanted = terminal, flags, wanted
        self._ended, self._printing = threading.Event(), threading.Lock()
        self._afterwards: list[str] = []

    def show_after(self, seconds: float) -> None:
        while not self._ended.wait(seconds):
            if child_process.terminal_is_free(self._terminal.fileno()):
                self._show()
                return
            seconds = max(seconds, LOOK_AGAIN_SECONDS)

    def _show(self) -> None:
        from tutor.actions.cards import Cards

        try:
            cards = Cards(options_from(self._flags).settings)
            drawn = cards.draw_unasked(*self._wanted)
        except Exception as error:
            self._afterwards = [f"tutor: no card. {error}"]
            return
        with self._printing:
            self._afterwards = [f"tutor: {warning}" for warning in cards.warnings]
            if drawn and not self._ended.is_set():
                self._print(f"\n{sides.front(drawn.card)}\n(The answer follows at the end.)\n")
                recap = f"── {shorten(drawn.card.prompt, 60)} ──"
                self._afterwards.insert(0, f"\n{recap}\n{sides.back(drawn.card)}")

    def finish(self) -> None:
        with self._printing:
            self._ended.set()
            if self._afterwards and child_process.terminal_is_free(self._terminal.fileno()):
                self._print("\n".join(self._afterwards))

    def _print(self, text: str) -> None:
        with suppress(OSError):  # unbuffered, or a closed terminal would fail again at exit
            os.write(self._terminal.fileno(), f"{printable(text)}\n".encode())
