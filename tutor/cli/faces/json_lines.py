"""The `--json` face: one event a line out, one reply a line in."""

from contextlib import suppress

import orjson

from tutor.cli.faces.stdin import InputLines
from tutor.cli.output import print_json
from tutor.core.events import Ask, Event, as_json


class JsonLines:
    def __init__(self) -> None:
        self._seq = 0
        self._lines = InputLines()

    def tell(self, event: Event) -> None:
        self._seq += 1
        print_json(as_json(event, self._seq))

    async def read(self, ask: Ask, *, has_draft: bool) -> str:
        line = await self._lines.read()
        if line.lstrip().startswith('"'):
            with suppress(orjson.JSONDecodeError):  # plain text may start with a quote too
                return str(orjson.loads(line))
        return line

    def close(self) -> None:
        """Nothing is buffered."""
