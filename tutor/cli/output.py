"""Printing reports. Nothing printed can drive the terminal."""

import json
import sys
from typing import Any

import orjson

from tutor.core.language.text import UNPRINTABLE, printable


def print_text(text: str) -> None:
    print(printable(text), flush=True)


def print_error(text: str) -> None:
    print(f"tutor: {printable(text)}", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    try:
        text = orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # half a surrogate pair, as in an undecodable file name
        text = json.dumps(value, default=str)
    sys.stdout.write(UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", text) + "\n")
    sys.stdout.flush()
