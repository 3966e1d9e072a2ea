"""One key from the terminal, without Enter and without a line editor's slow start."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

END = "\x04"  # Ctrl-D


@contextmanager
def keyboard() -> Iterator[Callable[[], str]]:
    """A function that waits for a key. Ctrl-C interrupts as it always does."""
    if sys.platform == "win32":
        import msvcrt

        def console_key() -> str:
            key = msvcrt.getwch()
            return END if key == "\x03" else key  # here Ctrl-C arrives as a key, not as a signal

        yield console_key
    else:
        import termios
        import tty

        before = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            yield _key
        finally:
            termios.tcsetattr(0, termios.TCSAFLUSH, before)


def _key() -> str:
    """An arrow sends several bytes, as does a letter outside ASCII: each is still one key."""
    first = os.read(0, 1)
    if first == b"\x1b" or not first.isascii():
        import select

        if select.select([0], [], [], 0.02)[0]:
            first += os.read(0, 16)
    return first.decode(errors="replace") or END
