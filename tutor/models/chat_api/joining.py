"""A transport that joins a stream's tokens. The layers above it pay by the piece, not the byte."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import httpx2
import orjson

JOIN_SECONDS = 0.15


class JoiningTransport(httpx2.AsyncHTTPTransport):
    def __init__(self) -> None:
        super().__init__(limits=httpx2.Limits(max_connections=None))  # the queue is the bound

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await super().handle_async_request(request)
        if not response.headers.get("content-type", "").startswith("text/event-stream"):
            return response
        headers = {"content-type": "text/event-stream"}
        return httpx2.Response(response.status_code, headers=headers, stream=_Joined(response))


class _Joined(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        held, sent = None, 0.0
        async for line in self._response.aiter_lines():
            if not line:
                continue
            chunk = _only_text(line)
            if held and chunk:
                _delta(held)["content"] += _delta(chunk)["content"]
            held = held or chunk
            if held and (not chunk or time.monotonic() - sent >= JOIN_SECONDS):
                yield b"data: %b\n\n" % orjson.dumps(held)
                held, sent = None, time.monotonic()
            if not chunk:
                yield f"{line}\n\n".encode()
        if held:
            yield b"data: %b\n\n" % orjson.dumps(held)

    async def aclose(self) -> None:
        await self._response.aclose()


def _delta(chunk: Any) -> Any:
    return chunk["choices"][0]["delta"]


def _only_text(line: str) -> Any:
    """The line's chunk if it adds text and says nothing else; otherwise None."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        chunk = orjson.loads(line.removeprefix("data:"))
        said = {key for key, value in _delta(chunk).items() if value} - {"role"}
        plain = said == {"content"} and isinstance(_delta(chunk)["content"], str)
        return chunk if plain and not chunk["choices"][0].get("finish_reason") else None
    return None
