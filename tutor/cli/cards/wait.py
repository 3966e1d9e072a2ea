"""`tutor wait`: a command, and one card if it takes a while. No fault of a card's reaches it."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

from tutor.cli.cards import child_process, sides
from tutor.cli.flags import Flags, options_from
from tutor.cli.output import print_error
from tutor.core.language.text import printable, shorten

LOOK_AGAIN_SECONDS = 0.5

# The statuses that a shell gives for a command that it can't start.
CANNOT_RUN = 126
NOT_FOUND = 127


class WantedCard(NamedTuple):
    course: str
    deck: str
    kind: str


def run_with_card(command: Sequence[str], flags: Flags, wanted: WantedCard, after: float) -> int:
    """Run the command, show a card if it lasts `after` seconds, and end as the command ends."""
    terminal = _terminal()
    try:
        if terminal is None:  # nobody would see a card
            return child_process.become(command)
        running = child_process.start(command)
    except FileNotFoundError:
        print_error(f"Can't run {command[0]}: no such command.")
        return NOT_FOUND
    except OSError as error:
        print_error(f"Can't run {command[0]}: {error.strerror}.")
        return CANNOT_RUN
    card = _IdleCard(terminal, flags, wanted)
    threading.Thread(target=card.show_after, args=(after,), daemon=True).start()
    status = running.wait()
    card.finish()
    return child_process.end_as(status)


def _terminal() -> TextIO | None:
    for stream in (sys.stderr, sys.stdout):
        if stream and stream.isatty():
            return stream
    return None


class _IdleCard:
    """Drawn in a thread of its own, so that a slow disk or a held lock delays nothing."""

    def __init__(self, terminal: TextIO, flags: Flags, wanted: WantedCard) -> None:
        self._terminal = terminal
        self._flags = flags
        self._wanted = wanted
        self._ended = threading.Event()
        self._printing = threading.Lock()  # so that no front appears without its answer
        self._afterwards: list[str] = []  # held back, lest it mix with the command's output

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
        except Exception as error:  # whatever it is, the command must go on
            self._afterwards = [f"tutor: no card. {error}"]
            return
        with self._printing:
            self._afterwards = [f"tutor: {warning}" for warning in cards.warnings]
            if drawn and not self._ended.is_set():
                self._print(f"\n{sides.front(drawn.card)}\n(The answer follows at the end.)\n")
                recap = f"── {shorten(drawn.card.exercise.text, 60)} ──"
                self._afterwards.insert(0, f"\n{recap}\n{sides.back(drawn.card)}")

    def finish(self) -> None:
        with self._printing:
            self._ended.set()
            if self._afterwards and child_process.terminal_is_free(self._terminal.fileno()):
                self._print("\n".join(self._afterwards))

    def _print(self, text: str) -> None:
        with suppress(OSError):  # unbuffered, or a closed terminal would fail again at exit
            os.write(self._terminal.fileno(), f"{printable(text)}\n".encode())
