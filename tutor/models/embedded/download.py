"""Resumable, verified downloads from Hugging Face (or the mirror in `HF_ENDPOINT`)."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import httpx
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from tutor.core.errors import ModelDownError


class RefusedError(ModelDownError):
    """The hub answered, and doesn't serve this file."""


@dataclass(frozen=True)
class Remote:
    url: str
    name: str
    size: int
    sha256: str  # the hub gives one for large files only


def client() -> httpx.AsyncClient:
    return httpx.AsyncClient(
        follow_redirects=True,
        timeout=httpx.Timeout(300, connect=15),
        headers={"Accept-Encoding": "identity"},
    )


async def locate(http: httpx.AsyncClient, repository: str, name: str) -> Remote:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{repository}/resolve/main/{name}"
    response = await http.head(url)
    if response.status_code in (401, 403, 404):
        raise RefusedError(
            f"{hub} doesn't serve {repository} (HTTP {response.status_code}). "
            "Pass --model a GGUF file that you have, or a provider's model."
        )
    response.raise_for_status()
    # Behind a redirect, the ETag is the storage's own and no hash of the file.
    first = (response.history or [response])[0].headers
    tag = first.get("x-linked-etag") or ("" if response.history else first.get("etag", ""))
    digest = re.fullmatch(r'"?([0-9a-f]{64})"?', tag)
    size = int(first.get("x-linked-size") or response.headers.get("content-length", 0))
    return Remote(url, name, size, digest[1] if digest else "")


def _partial(remote: Remote, folder: Path) -> Path:
    return folder / f"{remote.name}.{remote.sha256[:12]}.part"


def have(remote: Remote, folder: Path) -> int:
    """How many of its bytes are already here."""
    paths = (folder / remote.name, _partial(remote, folder))
    return next((path.stat().st_size for path in paths if path.exists()), 0)


async def fetch(
    http: httpx.AsyncClient, remote: Remote, folder: Path, advance: Callable[[int], None]
) -> None:
    """Bring the file into `folder`, where it gets its name only once it is whole."""
    target, partial = folder / remote.name, _partial(remote, folder)
    if target.exists():
        return
    async for attempt in AsyncRetrying(
        retry=retry_if_exception_type(httpx.TransportError),
        stop=stop_after_attempt(4),
        wait=wait_exponential(0.25),
        reraise=True,
    ):
        with attempt:
            await _resume(http, remote, partial, advance)
    with partial.open("rb") as file:
        wrong_hash = (
            remote.sha256 and hashlib.file_digest(file, "sha256").hexdigest() != remote.sha256
        )
    if wrong_hash or (remote.size and partial.stat().st_size != remote.size):
        partial.unlink()
        raise ModelDownError(f"{remote.name} arrived damaged and was discarded. Run again.")
    partial.replace(target)


async def _resume(
    http: httpx.AsyncClient, remote: Remote, partial: Path, advance: Callable[[int], None]
) -> None:
    start = partial.stat().st_size if remote.size and partial.exists() else 0
    if start and start >= remote.size:
        return
    headers = {"Range": f"bytes={start}-"} if start else {}
    async with http.stream("GET", remote.url, headers=headers) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            async for chunk in response.aiter_bytes():
                file.write(chunk)
                advance(file.tell())
