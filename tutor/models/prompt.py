"""Prompts: Jinja files in `prompts/`, divided into turns by lines like `[user]`."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

MAX_PROMPT_BYTES = 12_000  # at three bytes a token, within the smallest context in use


class Message(NamedTuple):
    role: str
    text: str


@dataclass(frozen=True)
class Prompt:
    """A system message, any example turns, and last what the model is to answer."""

    messages: tuple[Message, ...]

    def then(self, reply: str, following: "Prompt") -> "Prompt":
        """The same conversation one turn on, so that the engine need only read the new part."""
        return Prompt((*self.messages, Message("assistant", reply), *following.messages))

    @property
    def size(self) -> int:
        return sum(len(message.text.encode()) for message in self.messages)


def folder() -> Path:
    package = Path(__file__).parents[1]
    shipped = package / "prompts"
    return shipped if shipped.is_dir() else package.parent / "prompts"


@cache
def _turns(name: str) -> list[tuple[str, Any]]:
    import jinja2

    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True)
    source = (folder() / f"{name}.md").read_text(encoding="utf-8")
    # Divided before any value goes in, so that no value can start a turn of its own.
    parts = re.split(r"^\[(system|user|assistant)\]\n", source, flags=re.M)[1:]
    return [(role, jinja.from_string(t)) for role, t in zip(parts[::2], parts[1::2], strict=True)]


def render(name: str, /, **values: object) -> Prompt:
    turns = ((role, template.render(values).strip()) for role, template in _turns(name))
    return Prompt(tuple(Message(role, _defused(text)) for role, text in turns))


def _defused(text: str) -> str:
    """Local engines read `<|im_end|>` and its kind as control tokens, wherever they stand."""
    text = re.sub(r"<(?=[|｜][\w▁]+[|｜]>|/?(?:think|tool_call|\w+_of_turn)>)", "< ", text)
    return text.encode(errors="replace").decode()
