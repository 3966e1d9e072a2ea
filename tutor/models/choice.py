"""From a `--model` value to the route that reaches it."""

from pathlib import Path

from tutor.models.cache import ENTAILMENT_MODEL, LANGUAGE_MODEL, Cache
from tutor.models.embedded import EmbeddedRoute
from tutor.models.route import Route


def gguf_path(name: str) -> Path | None:
    """Local servers often name their model after its file, as in `openai/model.gguf`."""
    path = Path(name).expanduser()
    served = name.split("/")[0] in ("openai", "ollama", "ollama_chat", "hosted_vllm", "lm_studio")
    return path if path.is_file() or (path.suffix.lower() == ".gguf" and not served) else None


def route_to(name: str, cache: Cache, api_base: str, timeout: float) -> Route:
    if name == "embedded":
        needs = (LANGUAGE_MODEL, ENTAILMENT_MODEL)
        return EmbeddedRoute(name, cache.path(LANGUAGE_MODEL), cache, needs)
    if path := gguf_path(name):
        return EmbeddedRoute(name, path, cache, ())
    from tutor.models.provider import ProviderRoute

    return ProviderRoute(name, api_base, timeout)
