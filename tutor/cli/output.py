"""Printing reports. Nothing printed can drive the terminal."""

import json
import sys
from typing import Any

import orjson

from tutor.core.language.text import UNPRINTABLE, printable


def at_terminal() -> bool:
    """Whether a person is both typing and reading. A stream is None if it was closed at start."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def print_text(text: str) -> None:
    print(printable(text), flush=True)


def print_error(text: str) -> None:
    print(f"tutor: {printable(text)}", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    try:
        text = orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # half a surrogate pair, as in an undecodable file name
        text = json.dumps(value, default=str)
    escaped = UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.write(escaped + "\n")
    sys.stdout.flush()
