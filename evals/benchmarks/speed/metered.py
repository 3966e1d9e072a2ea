"""The `tutor` command, which as it ends prints its engine's token counts as one more event."""

import orjson

from tutor.cli.main import main
from tutor.models.embedded.route import EmbeddedRoute

_close = EmbeddedRoute.close


async def _count_and_close(self: EmbeddedRoute) -> None:
    from evals.benchmarks.speed.engine import tokens

    counts = {"event": "tokens", "counts": list(tokens(await self.open()))}
    print(orjson.dumps(counts).decode(), flush=True)
    await _close(self)


if __name__ == "__main__":
    EmbeddedRoute.close = _count_and_close  # type: ignore[method-assign]
    main()
