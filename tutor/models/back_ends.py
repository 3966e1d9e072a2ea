"""From a `--model` value to the route that reaches it."""

from pathlib import Path

from tutor.models.chat_api.chat_model import ChatModel
from tutor.models.chat_api.direct import DIRECT, DirectRoute
from tutor.models.chat_api.route import BackEnd, Route
from tutor.models.embedded.cache import ENTAILMENT_MODEL, LANGUAGE_MODEL, Cache
from tutor.models.embedded.route import EmbeddedRoute
from tutor.models.model import Model


def gguf_path(name: str) -> Path | None:
    """Local servers often name their model after its file, as in `openai/model.gguf`."""
    path = Path(name).expanduser()
    served = name.split("/")[0] in ("openai", "ollama", "ollama_chat", "hosted_vllm", "lm_studio")
    return path if path.is_file() or (path.suffix.lower() == ".gguf" and not served) else None


def is_embedded(name: str) -> bool:
    """Whether the tutor runs the engine for it."""
    return name == "embedded" or gguf_path(name) is not None


def route_to(
    name: str, cache: Cache, api_base: str, timeout: float, fallback: BackEnd | None = None
) -> Route:
    if name == "embedded":
        needs = (LANGUAGE_MODEL, ENTAILMENT_MODEL)
        return EmbeddedRoute(name, cache.path(LANGUAGE_MODEL), cache, needs)
    if path := gguf_path(name):
        return EmbeddedRoute(name, path, cache, ())
    if name.startswith(DIRECT) and api_base and "," not in api_base and not fallback:
        return DirectRoute(name, api_base, timeout)
    from tutor.models.chat_api.provider import ProviderRoute

    return ProviderRoute(name, api_base, timeout, fallback)


def model_named(
    name: str, cache: Cache, api_base: str, timeout: float, fallback: BackEnd | None = None
) -> Model:
    return ChatModel(route_to(name, cache, api_base, timeout, fallback))
