"""`interface.txt` is what programs may rely on. A line may be added to it, and none removed."""

import asyncio
import dataclasses
import enum
import inspect
import os
import typing
from datetime import datetime
from pathlib import Path

import click
from mcp import Client

import tutor
from tutor.cli.app import app
from tutor.core import events
from tutor.mcp.server import server
from tutor.store import settings
from tutor.web.app import application
from tutor.web.plan import Plan
from tutor.web.service import Service

PINNED = Path(__file__).with_name("interface.txt")


def required(is_required):
    return " required" if is_required else ""


def spellings(command):
    return {spelt for parameter in command.params for spelt in parameter.opts}


def command_line():
    shown = {name: command for name, command in app.commands.items() if not command.hidden}
    shared = set.intersection(*(spellings(command) for command in shown.values()))
    yield from (f"every command {flag}" for flag in shared)
    for name, command in {"tutor": app, **shown}.items():
        yield f"command {name}"
        for place, parameter in enumerate(command.params, 1):
            for spelt in set(parameter.opts) - shared:
                if isinstance(parameter, click.Argument):
                    spelt = f"argument {place}"
                yield f"command {name} {spelt}{required(parameter.required)}"
                if isinstance(parameter.type, click.Choice):
                    yield from (f"command {name} {spelt} = {c}" for c in parameter.type.choices)
    yield from (f"setting {key}" for key in settings.DECLARED)


def event_fields():
    for kind in typing.get_args(events.Event):
        yield from (f"event {kind.__name__.lower()} {f.name}" for f in dataclasses.fields(kind))
    yield from (f"event ask kind = {kind}" for kind in typing.get_args(events.AskKind))


def properties(name, schema, root):
    if "$ref" in schema:
        schema = root["components"]["schemas"][schema["$ref"].split("/")[-1]]
    needed = schema.get("required", ()) if name.endswith("takes") else ()
    return [f"{name} {key}{required(key in needed)}" for key in schema.get("properties", ())]


def routes():
    api = application(Service(Plan({}, "a-token-for-the-tests"))).openapi()
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            yield (name := f"route {method.upper()} {path}")
            for given in route.get("parameters", ()):
                yield f"{name} {given['in']} {given['name']}{required(given['required'])}"
            bodies = {"takes": route.get("requestBody", {}), "gives": route["responses"]["200"]}
            for way, body in bodies.items():
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield from properties(f"{name} {way}", schema, api)


async def tools():
    async with Client(server(lambda: settings.load({}, os.environ, datetime.now()))) as client:
        lines = [f"prompt {prompt.name}" for prompt in (await client.list_prompts()).prompts]
        for tool in (await client.list_tools()).tools:
            lines += [name := f"tool {tool.name}"]
            lines += properties(f"{name} takes", tool.input_schema, {})
            lines += properties(f"{name} gives", tool.output_schema or {}, {})
        return lines


def python_names():
    for name in tutor.__all__:
        yield f"python {name}"
        if isinstance(value := getattr(tutor, name), enum.EnumType):
            yield from (f"python {name}.{member.name} = {member.value}" for member in value)
        elif dataclasses.is_dataclass(value):
            own = [key for key, v in vars(value).items() if isinstance(v, property)]
            fields = [field.name for field in dataclasses.fields(value)]
            yield from (f"python {name}.{key}" for key in [*fields, *own])
        elif inspect.isfunction(value):
            for place, given in enumerate(inspect.signature(value).parameters.values(), 1):
                where = "keyword" if given.kind is given.KEYWORD_ONLY else f"argument {place}"
                needed = required(given.default is given.empty)
                yield f"python {name} {where} {given.name}{needed}"


def test_the_public_interface_is_all_there_and_all_pinned():
    now = {*command_line(), *event_fields(), *routes(), *asyncio.run(tools()), *python_names()}
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not sorted(pinned - now), "programs rely on these"
    assert not now - pinned, f"add to {PINNED.name}:\n" + "\n".join(sorted(now - pinned))
