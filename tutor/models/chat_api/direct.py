"""The route to one server that speaks OpenAI's API itself, and so needs no litellm in memory."""

import os

from tutor.models.chat_api.route import Endpoint

DIRECT = "hosted_vllm/"  # litellm's name for it, so that a second address changes nothing else


class DirectRoute:
    local = False
    at_hand = True

    def __init__(self, name: str, api_base: str, timeout: float) -> None:
        self.name, self.timeout = name, timeout
        self._api_base = api_base
        self._endpoint: Endpoint | None = None

    async def open(self) -> Endpoint:
        from tutor.models.chat_api.joining import JoiningTransport

        self._endpoint = self._endpoint or Endpoint(
            self._api_base,
            os.environ.get("HOSTED_VLLM_API_KEY") or "none",
            JoiningTransport(),
            extra_body={"model": self.name.removeprefix(DIRECT)},
        )
        return self._endpoint

    async def close(self) -> None:
        """The client closes the transport."""
