"""JSON files that hold the learner's progress. One that can't be read is never replaced."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

from tutor.store import files
from tutor.store.files import StoreError

Document = dict[str, Any]


def parse(path: Path, text: str | None) -> Document:
    """No file, or an empty one, is an empty object."""
    text = (text or "").removeprefix("\ufeff")  # kept by a caller that edits the text in place
    if not text.strip():
        return {}
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise StoreError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}). Mend it, or move it away."
        ) from None
    if not isinstance(value, dict):
        raise StoreError(f"{path} should hold a JSON object. Mend it, or move it away.")
    return value


def read(path: Path) -> Document:
    return parse(path, files.read(path))


def dumps(document: Document) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False, default=str) + "\n"


def update(path: Path, lock: Path, change: Callable[[Document], Document]) -> bool:
    """Change the file as it now stands; say whether anything was written."""

    def changed(text: str | None) -> str:
        after = change(parse(path, text))  # which may alter its argument
        if text is not None and after == parse(path, text):
            return text  # with its owner's layout
        return dumps(after)

    return files.update(path, lock, changed)
