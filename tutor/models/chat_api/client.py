"""pydantic-ai over an endpoint: one fresh agent a call, bounded retries, errors as sentences."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace
from typing import Any, TypeVar

import httpx2
import openai
import orjson
import tenacity
from pydantic import TypeAdapter
from pydantic_ai import Agent, NativeOutput
from pydantic_ai.exceptions import AgentRunError, ModelAPIError, ModelHTTPError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, OpenAIModelProfile
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.settings import ModelSettings

from tutor.core.errors import ModelDownError, ModelError
from tutor.core.language.text import shorten
from tutor.models import repair
from tutor.models.chat_api.route import JOB_HEADER, Endpoint, Route
from tutor.models.prompt import Prompt, render
from tutor.models.usage import tally

T = TypeVar("T")
ATTEMPTS = 3  # for a request that fails, and again for output that is invalid
LONGEST_PAUSE = 30
_TRANSPORT_ERRORS = (ModelAPIError, openai.APIError, httpx2.HTTPError, TimeoutError)


class _RejectedError(ModelError):
    """The provider understood the request and won't serve it as it is."""


class Client:
    def __init__(self, route: Route, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._route = route
        self._http = httpx2.AsyncClient(transport=endpoint.transport, trust_env=False)
        sdk = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key,
            http_client=self._http,
            max_retries=0,
            timeout=route.timeout,
        )
        profile = OpenAIModelProfile(
            supports_json_schema_output=True,
            openai_chat_supports_max_completion_tokens=False,
            # OpenAI's strict dialect drops the length limits that llama.cpp can enforce.
            json_schema_transformer=None if route.local else OpenAIJsonSchemaTransformer,
        )
        provider = OpenAICompatibleProvider("tutor", openai_client=sdk)
        self._model = OpenAIChatModel("model", provider=provider, profile=profile)

    async def close(self) -> None:
        await self._http.aclose()

    def holding(self, prompt: Prompt) -> AbstractAsyncContextManager[None]:
        """Around a call: the embedded engine is given back what it had read of the prompt."""
        prefixes = self.endpoint.prefixes
        return prefixes.holding(prompt, self._slot, self.first_token) if prefixes else nullcontext()

    async def _slot(self, action: str, file: str) -> bool:
        address = f"{self.endpoint.base_url.removesuffix('/v1')}/slots/0?action={action}"
        with suppress(httpx2.HTTPError):  # the call that follows reports it
            return (await self._post(address, {"filename": file})).is_success
        return False

    async def _post(self, address: str, body: dict[str, Any], job: str = "") -> httpx2.Response:
        headers = {"authorization": f"Bearer {self.endpoint.key}", JOB_HEADER: job}
        async with asyncio.timeout(self._route.timeout * 5):
            return await self._http.post(
                address, json=body, headers=headers, timeout=self._route.timeout
            )

    def _count(self, read: int, written: int) -> None:
        if (usage := tally.get()) and not self._route.local:
            price = self.endpoint.price
            usage.add(read, written, price(read, written) if price else None)

    async def typed(
        self,
        prompt: Prompt,
        output: type[T],
        tokens: int,
        temperature: float,
        fault: Callable[[T], str | None],
        on_text: Callable[[str], None] | None,
    ) -> T:
        """A rejected reply is answered in a plain turn, which keeps the engine's prefix cache."""
        if self._route.local:  # the engine stops a cancelled stream at once, and else in a second
            on_text = on_text or (lambda _: None)
        model = _Guarded(self._model, self._route, self._count, on_text, repair.json_object)
        native = NativeOutput(output, strict=True, template=False)
        agent = Agent(model, output_type=native, retries=0)
        asking = prompt
        for attempt in range(ATTEMPTS):
            settings = self._settings(prompt, tokens, temperature + 0.2 * attempt)
            try:
                value: T = (await self._run(agent, asking, settings)).output
            except AgentRunError:
                schema = orjson.dumps(TypeAdapter(output).json_schema()).decode()
                problem = f"Reply with one short JSON object of this schema: {schema}"
            else:
                if not (problem := fault(value) or ""):
                    return value
            asking = prompt.then(model.said[:2000] or "{}", render("retry", problem=problem))
        raise _nonsense(self._route)

    async def write(
        self, prompt: Prompt, tokens: int, temperature: float, on_text: Callable[[str], None]
    ) -> tuple[str, bool]:
        """The text, and whether the token limit cut it off."""
        agent = Agent(_Guarded(self._model, self._route, self._count, on_text), retries=1)
        try:
            result = await self._run(agent, prompt, self._settings(prompt, tokens, temperature))
        except AgentRunError as error:
            raise _nonsense(self._route) from error
        return result.output, result.response.finish_reason == "length"

    async def first_token(self, prompt: Prompt) -> list[tuple[str, float]]:
        """The likeliest first tokens with their log-probabilities, if the provider gives them."""
        try:
            return await _retried(self._route, lambda: self._probe(prompt))
        except _RejectedError:
            if self._route.local:
                raise
            return []

    async def _probe(self, prompt: Prompt) -> list[tuple[str, float]]:
        """Posted as it is: a grade makes several, and each layer of client costs more than it."""
        endpoint = self.endpoint
        messages = [
            {"role": role, "content": endpoint.system_prefix * (role == "system") + text}
            for role, text in prompt.messages
        ]
        body = {"model": "model", "messages": messages, "max_tokens": 1, "temperature": 0}
        response = await self._post(
            f"{endpoint.base_url.rstrip('/')}/chat/completions",
            body | {"logprobs": True, "top_logprobs": 12} | endpoint.extra_body,
            prompt.name,
        )
        if not response.is_success:
            raise _failure(response)
        try:
            reply = response.json()
            self._count(int((reply.get("usage") or {}).get("prompt_tokens") or 0), 1)
            tokens = (reply["choices"][0].get("logprobs") or {}).get("content") or [{}]
            return [
                (str(t["token"]), float(t["logprob"])) for t in tokens[0].get("top_logprobs") or []
            ]
        except (AttributeError, TypeError) as error:
            raise ValueError(error) from error

    def _settings(self, prompt: Prompt, tokens: int, temperature: float) -> OpenAIChatModelSettings:
        return OpenAIChatModelSettings(
            max_tokens=tokens,
            temperature=temperature,
            extra_body=self.endpoint.extra_body,
            extra_headers={JOB_HEADER: prompt.name},
            framing_announcement="never",  # it would go before the cached prefix
        )

    def _history(self, prompt: Prompt) -> list[ModelMessage]:
        return [
            ModelResponse([TextPart(text)])
            if role == "assistant"
            else ModelRequest([UserPromptPart(text)])
            if role == "user"
            else ModelRequest([SystemPromptPart(self.endpoint.system_prefix + text)])
            for role, text in prompt.messages
        ]

    async def _run(self, agent: Agent[Any, Any], prompt: Prompt, settings: ModelSettings) -> Any:
        history, last = self._history(prompt)[:-1], prompt.messages[-1].text
        return await agent.run(last, message_history=history, model_settings=settings)


class _Guarded(WrapperModel):
    """Retries a failed request, streams to `on_text`, and mends the reply before it is parsed."""

    def __init__(
        self,
        wrapped: OpenAIChatModel,
        route: Route,
        count: Callable[[int, int], None],
        on_text: Callable[[str], None] | None = None,
        mend: Callable[[str], str] = str,
    ) -> None:
        super().__init__(wrapped)
        self._route, self._count, self._on_text, self._mend = route, count, on_text, mend
        self.said = ""

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        response = await _retried(
            self._route, lambda: self._once(messages, model_settings, model_request_parameters)
        )
        self._count(response.usage.input_tokens, response.usage.output_tokens)
        self.said = self._mend(_text(response))
        return replace(response, parts=[TextPart(self.said)])

    async def _once(
        self,
        messages: list[ModelMessage],
        settings: ModelSettings | None,
        parameters: ModelRequestParameters,
    ) -> ModelResponse:
        async with asyncio.timeout(self._route.timeout * 5):  # ends a stream that only trickles
            if self._on_text is None:
                return await self.wrapped.request(messages, settings, parameters)
            async with self.wrapped.request_stream(messages, settings, parameters) as stream:
                async for _ in stream:
                    self._on_text(_text(stream.get()))
                if not ((response := stream.get()).provider_details or {}).get("finish_reason"):
                    raise httpx2.ReadError("its reply stopped short")
                return response


async def _retried(route: Route, request: Callable[[], Awaitable[T]]) -> T:
    async def once() -> T:
        return await request()

    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=_pause,
        reraise=True,
    )
    try:
        result: T = await retrying(once)
    except _TRANSPORT_ERRORS as error:
        raise _explained(error, route) from error
    except (AgentRunError, ValueError, LookupError) as error:  # not the API's shape at all
        raise _nonsense(route) from error
    return result


def _failure(response: httpx2.Response) -> ModelHTTPError:
    """As pydantic-ai raises it, so that one set of rules retries and explains both."""
    body: object = response.text
    with suppress(ValueError, LookupError, TypeError):
        body = response.json()["error"]
    failure = ModelHTTPError(response.status_code, "model", body)
    failure.__cause__ = openai.APIStatusError("", response=response, body=body)
    return failure


def _text(response: ModelResponse) -> str:
    return "".join(part.content for part in response.parts if isinstance(part, TextPart))


def _status(error: BaseException) -> int | None:
    return error.status_code if isinstance(error, ModelHTTPError) else None


def _timed_out(error: BaseException) -> bool:
    timeouts = (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException)
    return (
        _status(error) == 408
        or isinstance(error, timeouts)
        or isinstance(error.__cause__, timeouts)
    )


def _may_pass(error: BaseException) -> bool:
    """A timeout is not retried: the learner has waited long enough."""
    status = _status(error) or 500
    transient = status in (409, 429) or status >= 500
    return isinstance(error, _TRANSPORT_ERRORS) and transient and not _timed_out(error)


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    cause = error.__cause__ if error else None
    asked = (
        cause.response.headers.get("retry-after", "")
        if isinstance(cause, openai.APIStatusError)
        else ""
    )
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return min(float(asked), LONGEST_PAUSE)
    return float(0.25 * 2**state.attempt_number)


def _nonsense(route: Route) -> ModelError:
    return ModelError(
        f"The model ({route.name}) gave no usable reply. Run again, or try another --model."
    )


def _explained(error: Exception, route: Route) -> ModelError:
    body = error.body if isinstance(error, ModelHTTPError) else None
    said = str(body.get("message", body)) if isinstance(body, dict) else str(error)
    detail = shorten(re.sub(r"^(litellm\.\w+: |\w+(Error|Exception)(:| -) )+", "", said), 200)
    status, model = _status(error), f"The model ({route.name})"
    if _timed_out(error):
        return ModelDownError(f"{model} timed out. Run again, or raise TUTOR_TIMEOUT.")
    if status in (401, 403) or "api_key" in detail.casefold():
        return ModelDownError(
            f"{model} needs a valid key in its provider's environment variable: {detail}"
        )
    if status == 404:
        return ModelDownError(f"{model} was not found. Check --model and --api-base: {detail}")
    if status == 429:
        return ModelDownError(f"{model} is limiting requests. Wait a little, then run again.")
    if status and status < 500:
        return _RejectedError(f"{model} refused the request. Try another --model: {detail}")
    return ModelDownError(
        f"{model} can't be reached ({detail}). Check that it is running, or run `tutor doctor`."
    )
