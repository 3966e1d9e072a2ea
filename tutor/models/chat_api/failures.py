"""A request that fails: when to send it again, and what to tell the learner if it still fails."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import httpx2
import openai
import tenacity
from pydantic_ai.exceptions import AgentRunError, ModelAPIError, ModelHTTPError

from tutor.core.errors import ModelDownError, ModelError
from tutor.core.language.text import shorten

T = TypeVar("T")
ATTEMPTS = 3
LONGEST_PAUSE = 30  # seconds, whatever the provider asks for

_TRANSPORT_ERRORS = (ModelAPIError, openai.APIError, httpx2.HTTPError, TimeoutError)
_TIMEOUTS = (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException)
_SECONDS = re.compile(r"\d+(\.\d+)?")
# litellm opens its messages with the names of every exception that they passed through.
_EXCEPTION_NAMES = re.compile(r"^(litellm\.\w+: |\w+(Error|Exception)(:| -) )+")


class RequestRejectedError(ModelError):
    """The provider understood the request and won't serve it as it is."""


async def retried(model_name: str, send: Callable[[], Awaitable[T]]) -> T:
    """Send a request until it works, or raise a `ModelError` that says what to do."""
    try:
        async for attempt in tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(_may_pass),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_pause,
            reraise=True,
        ):
            with attempt:
                reply = await send()
    except _TRANSPORT_ERRORS as error:
        raise _explained(error, model_name) from error
    except (AgentRunError, ValueError, LookupError) as error:  # not the API's shape at all
        raise no_usable_reply(model_name) from error
    return reply


def no_usable_reply(model_name: str) -> ModelError:
    return ModelError(
        f"The model ({model_name}) gave no usable reply. Run again, or try another --model."
    )


def http_error(response: httpx2.Response) -> ModelHTTPError:
    """A failed response as pydantic-ai would raise it, so that one set of rules covers both."""
    body: object = response.text
    with suppress(ValueError, LookupError, TypeError):
        body = response.json()["error"]
    error = ModelHTTPError(response.status_code, "model", body)
    error.__cause__ = openai.APIStatusError("", response=response, body=body)
    return error


def _status(error: BaseException) -> int | None:
    return error.status_code if isinstance(error, ModelHTTPError) else None


def _timed_out(error: BaseException) -> bool:
    if _status(error) == 408:
        return True
    return isinstance(error, _TIMEOUTS) or isinstance(error.__cause__, _TIMEOUTS)


def _may_pass(error: BaseException) -> bool:
    """Whether the same request may work in a moment."""
    if not isinstance(error, _TRANSPORT_ERRORS):
        return False
    if _timed_out(error):
        return False  # it may, but the learner has waited long enough
    status = _status(error)
    return status is None or status in (409, 429) or status >= 500


def _pause(state: tenacity.RetryCallState) -> float:
    """Seconds until the next attempt: what the provider asks for, or else twice the last."""
    error = state.outcome.exception() if state.outcome else None
    if error and isinstance(error.__cause__, openai.APIStatusError):
        asked = error.__cause__.response.headers.get("retry-after", "")
        if _SECONDS.fullmatch(asked):
            return min(float(asked), LONGEST_PAUSE)
    return float(0.25 * 2**state.attempt_number)


def _detail(error: Exception) -> str:
    """The provider's own words."""
    said = str(error)
    if isinstance(error, ModelHTTPError) and isinstance(error.body, dict):
        said = str(error.body.get("message", error.body))
    return shorten(_EXCEPTION_NAMES.sub("", said), 200)


def _explained(error: Exception, model_name: str) -> ModelError:
    model = f"The model ({model_name})"
    status, detail = _status(error), _detail(error)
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
        return RequestRejectedError(f"{model} refused the request. Try another --model: {detail}")
    return ModelDownError(
        f"{model} can't be reached ({detail}). Check that it is running, or run `tutor doctor`."
    )
