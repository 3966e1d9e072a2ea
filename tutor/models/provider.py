"""The route to any model that litellm can name."""

import asyncio
import os
import warnings
from collections.abc import AsyncIterator
from types import ModuleType
from typing import Any

import httpx2
import orjson

from tutor.core.errors import ModelDownError
from tutor.models.route import Endpoint

OLLAMA_CONTEXT = 8192  # Ollama's default is smaller, and it cuts a long prompt silently


def _import_litellm() -> ModuleType:
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")  # or it fetches price lists
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # or it reads .env
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    warnings.filterwarnings("ignore", module="pydantic")  # about litellm's own types
    import litellm

    litellm.suppress_debug_info = True  # or it prints to standard output
    module: ModuleType = litellm
    return module


class ProviderRoute:
    local = False
    at_hand = True

    def __init__(self, name: str, api_base: str, timeout: float) -> None:
        self.name, self.timeout = name, timeout
        self._api_base = api_base
        self._endpoint: Endpoint | None = None
        self._litellm: ModuleType | None = None

    async def open(self) -> Endpoint:
        if self._endpoint is None:
            self._litellm = litellm = await asyncio.to_thread(_import_litellm)
            transport = _Transport(litellm, self._options(litellm))
            self._endpoint = Endpoint("http://litellm.invalid/v1", transport=transport)
        return self._endpoint

    def _options(self, litellm: ModuleType) -> dict[str, Any]:
        try:
            provider = litellm.get_llm_provider(self.name)[1]
        except litellm.BadRequestError:
            raise ModelDownError(
                f"“{self.name}” is not a model's name. Give `embedded`, a .gguf file, or "
                "provider/model, such as ollama_chat/llama3.2."
            ) from None
        options = {"model": self.name, "timeout": self.timeout, "drop_params": True}
        options |= {"max_retries": 0, "num_retries": 0}  # tenacity owns retries
        if provider.startswith("ollama"):
            options["num_ctx"] = OLLAMA_CONTEXT
        if self._api_base:
            options["api_base"] = self._api_base
            if provider in ("openai", "anthropic") and not os.getenv(f"{provider.upper()}_API_KEY"):
                options["api_key"] = "none"  # a server of one's own needs none; litellm insists
        return options

    async def close(self) -> None:
        if self._litellm:
            await self._litellm.close_litellm_async_clients()


class _Transport(httpx2.AsyncBaseTransport):
    """Answers the OpenAI client's requests by calling litellm, in this process."""

    def __init__(self, litellm: ModuleType, options: dict[str, Any]) -> None:
        self._litellm, self._options = litellm, options

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body = orjson.loads(await request.aread())
        try:
            result = await self._litellm.acompletion(**(body | self._options))
            if not body.get("stream"):
                return httpx2.Response(200, json=result.model_dump(mode="json", warnings=False))
            first = await anext(result)  # some providers only fail here
        except Exception as error:  # litellm's errors share no base class
            return _failure(error)
        headers = {"content-type": "text/event-stream"}
        return httpx2.Response(200, headers=headers, content=_events(first, result))


def _failure(error: Exception) -> httpx2.Response:
    headers = getattr(error, "litellm_response_headers", None) or {}
    retry_after = {"retry-after": wait} if (wait := headers.get("retry-after")) else {}
    status = getattr(error, "status_code", None) or 500
    return httpx2.Response(status, headers=retry_after, json={"error": {"message": str(error)}})


async def _events(first: Any, stream: Any) -> AsyncIterator[bytes]:
    def event(chunk: Any) -> bytes:
        return b"data: " + orjson.dumps(chunk.model_dump(mode="json", warnings=False)) + b"\n\n"

    try:
        yield event(first)
        async for chunk in stream:
            yield event(chunk)
    except Exception as error:
        raise httpx2.ReadError(str(error)) from error
    yield b"data: [DONE]\n\n"
