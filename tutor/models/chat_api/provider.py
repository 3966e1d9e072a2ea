"""The route to any model that litellm can name."""

import asyncio
import os
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable
from types import ModuleType
from typing import Any

import httpx2
import orjson

from tutor.core.errors import ModelDownError
from tutor.models.chat_api.chat_model import ChatModel
from tutor.models.chat_api.route import JOB_HEADER, Endpoint
from tutor.models.choice import Deployment, ModelChoice
from tutor.models.model import Model

OLLAMA_CONTEXT = 8192  # Ollama's default is smaller, and it cuts a long prompt silently
NOWHERE = "http://litellm.invalid/v1"  # the transport answers in this process
COOLDOWN_SECONDS = 15  # for which a failing address gets no share
Completion = Callable[[dict[str, Any]], Awaitable[Any]]


def model_for(choice: ModelChoice) -> Model:
    return ChatModel(ProviderRoute(choice.name, choice.api_base, choice.timeout, choice.fallback))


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
    file = None
    at_hand = True

    def __init__(
        self, name: str, api_base: str, timeout: float, fallback: Deployment | None = None
    ) -> None:
        """`api_base` may be several addresses, with commas between them."""
        self.name, self.timeout = name, timeout
        self._deployments = [Deployment(name, address) for address in api_base.split(",")]
        self._fallback = fallback
        self._endpoint: Endpoint | None = None
        self._litellm: ModuleType | None = None

    async def fetch(self) -> None:
        await self.open()  # which is where litellm refuses a name that it doesn't know

    async def open(self) -> Endpoint:
        if self._endpoint is None:
            self._litellm = litellm = await asyncio.to_thread(_import_litellm)
        if self._endpoint is None:  # unless another caller got there during the import
            transport = _Transport(self._completion(litellm))
            self._endpoint = Endpoint(NOWHERE, transport=transport, price=self._price)
        return self._endpoint

    def _price(self, read: int, written: int) -> float | None:
        """By the list that litellm ships. Asking litellm itself may ask the provider."""
        prices = self._litellm.model_cost if self._litellm else {}
        listed = prices.get(self.name) or prices.get(self.name.partition("/")[2]) or {}
        reading, writing = listed.get("input_cost_per_token"), listed.get("output_cost_per_token")
        if reading is None or writing is None:
            return None
        return float(read * reading + written * writing)

    def _completion(self, litellm: ModuleType) -> Completion:
        """Several addresses share the calls. A call that fails tries each, then the fallback."""
        shared = [self._options(litellm, deployment) for deployment in self._deployments]
        if len(shared) == 1 and not self._fallback:
            return lambda body: litellm.acompletion(**(body | shared[0]))

        # The router falls back from group to group, so each spare is a group of its own.
        spares = list(shared) if len(shared) > 1 else []
        if self._fallback:
            spares.append(self._options(litellm, self._fallback))
        spare_names = [f"spare-{number}" for number in range(len(spares))]
        groups = [("shared", options) for options in shared]
        groups += zip(spare_names, spares, strict=True)
        router = litellm.Router(
            model_list=[
                {"model_name": name, "litellm_params": dict(options)} for name, options in groups
            ],
            fallbacks=[{"shared": spare_names}],
            max_fallbacks=len(spares) + 1,
            num_retries=0,
            allowed_fails=1,
            cooldown_time=COOLDOWN_SECONDS,
        )
        return lambda body: router.acompletion(**(body | {"model": "shared"}))

    def _options(self, litellm: ModuleType, deployment: Deployment) -> dict[str, Any]:
        name, api_base = deployment
        try:
            provider = litellm.get_llm_provider(name)[1]
        except litellm.BadRequestError:
            raise ModelDownError(
                f"“{name}” is not a model's name. Give `embedded`, a .gguf file, or "
                "provider/model, such as ollama_chat/llama3.2."
            ) from None
        options = {"model": name, "timeout": self.timeout, "drop_params": True}
        options |= {"max_retries": 0, "num_retries": 0}  # tenacity owns retries
        if provider.startswith("ollama"):
            options["num_ctx"] = OLLAMA_CONTEXT
        if api_base:
            options["api_base"] = api_base
            if provider in ("openai", "anthropic") and not os.getenv(f"{provider.upper()}_API_KEY"):
                options["api_key"] = "none"  # a server of one's own needs none; litellm insists
        return options

    async def close(self) -> None:
        if self._litellm:
            await self._litellm.close_litellm_async_clients()


class _Transport(httpx2.AsyncBaseTransport):
    """Answers the OpenAI client's requests by calling litellm, in this process."""

    def __init__(self, complete: Completion) -> None:
        self._complete = complete

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body = orjson.loads(await request.aread())
        body["extra_headers"] = {JOB_HEADER: request.headers[JOB_HEADER]}
        try:
            result = await self._complete(body)
            if not body.get("stream"):
                return httpx2.Response(200, json=result.model_dump(mode="json", warnings=False))
            first = await anext(result)  # some providers only fail here
        except Exception as error:  # litellm's errors share no base class
            return _failure(error)
        headers = {"content-type": "text/event-stream"}
        return httpx2.Response(200, headers=headers, content=_events(first, result))


def _failure(error: Exception) -> httpx2.Response:
    """litellm's error as the response that the provider gave."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    wait = headers.get("retry-after")
    retry_after = {"retry-after": wait} if wait else {}
    status = getattr(error, "status_code", None) or 500
    return httpx2.Response(status, headers=retry_after, json={"error": {"message": str(error)}})


async def _events(first: Any, stream: Any) -> AsyncIterator[bytes]:
    """litellm's chunks as server-sent events."""

    def event(chunk: Any) -> bytes:
        return b"data: " + orjson.dumps(chunk.model_dump(mode="json", warnings=False)) + b"\n\n"

    try:
        yield event(first)
        async for chunk in stream:
            yield event(chunk)
    except Exception as error:
        raise httpx2.ReadError(str(error)) from error
    yield b"data: [DONE]\n\n"
