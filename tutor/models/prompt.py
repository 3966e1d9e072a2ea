"""Prompts: Jinja files in `prompts/`, divided into turns by lines like `[user]`."""

import re
from dataclasses import dataclass, field, replace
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
    name: str = field(default="", repr=False, compare=False)  # its job: the file it came from
    # For the engine's cache alone: how many turns hold no value, and what the rest is about.
    fixed: int = field(default=0, repr=False, compare=False)
    subject: str = field(default="", repr=False, compare=False)

    def then(self, reply: str, following: "Prompt") -> "Prompt":
        """The same conversation one turn on, so that the engine need only read the new part."""
        messages = (*self.messages, Message("assistant", reply), *following.messages)
        return replace(self, messages=messages)

    @property
    def size(self) -> int:
        return sum(len(message.text.encode()) for message in self.messages)


def folder() -> Path:
    package = Path(__file__).parents[1]
    shipped = package / "prompts"
    return shipped if shipped.is_dir() else package.parent / "prompts"


@cache
def _turns(name: str) -> tuple[list[tuple[str, Any]], int]:
    import jinja2

    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True)
    source = (folder() / f"{name}.md").read_text(encoding="utf-8")
    # Divided before any value goes in, so that no value can start a turn of its own.
    parts = re.split(r"^\[(system|user|assistant)\]\n", source, flags=re.M)[1:]
    roles, texts = parts[::2], parts[1::2]
    fixed = next((n for n, text in enumerate(texts) if re.search("{[{%]", text)), len(texts))
    return list(zip(roles, map(jinja.from_string, texts), strict=True)), fixed


def render(name: str, /, **values: object) -> Prompt:
    templates, fixed = _turns(name)
    turns = ((role, template.render(values).strip()) for role, template in templates)
    messages = tuple(Message(role, _defused(text)) for role, text in turns)
    return Prompt(messages, name=name, fixed=fixed)


def _defused(text: str) -> str:
    """Local engines read `<|im_end|>` and its kind as control tokens, wherever they stand."""
    text = re.sub(r"<(?=[|｜][\w▁]+[|｜]>|/?(?:think|tool_call|\w+_of_turn)>)", "< ", text)
    return text.encode(errors="replace").decode()
