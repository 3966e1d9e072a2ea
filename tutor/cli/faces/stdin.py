"""Lines of standard input, read without holding up the event loop or Ctrl-C."""

import asyncio
import threading
from concurrent.futures import Future
from typing import BinaryIO

from tutor.core.errors import TutorError
from tutor.flows.session.port import Stopped

MAX_LINE_BYTES = 1_000_000


class InputLines:
    def __init__(self) -> None:
        self._input: BinaryIO | None = None

    async def read(self) -> str:
        """The next line, without its ending. Raises `Stopped` at the end of input."""
        reading: Future[bytes] = Future()
        reading.set_running_or_notify_cancel()  # so that it can't be cancelled under the thread
        # A daemon, and not on sys.stdin, so that exit need not wait for a line that never comes.
        threading.Thread(target=lambda: reading.set_result(self._read()), daemon=True).start()
        line = await asyncio.wrap_future(reading)
        if not line:
            raise Stopped
        if len(line) > MAX_LINE_BYTES:
            raise TutorError(
                f"A line of input was over {MAX_LINE_BYTES:,} bytes. Send a shorter one."
            )
        return line.decode("utf-8-sig", errors="replace").removesuffix("\n").removesuffix("\r")

    def _read(self) -> bytes:
        try:
            self._input = self._input or open(0, "rb", closefd=False)  # noqa: SIM115
            return self._input.readline(MAX_LINE_BYTES + 1)
        except OSError:
            return b""
