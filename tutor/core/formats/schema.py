"""Checking a file's values against a declared shape, with errors written for its owner.

A shape is a `msgspec.Struct`, or any type that msgspec knows. A field says what it expects in
`Meta(description=…)`, in words that can follow "should be".
"""

from typing import Annotated, Any, NamedTuple, TypeVar, get_args

import msgspec
from msgspec import Meta

T = TypeVar("T")
Place = tuple[str | int, ...]  # the keys and indexes that lead to a value

Text = Annotated[str, Meta(pattern=r"\S", description="text that isn't blank")]


class Fault(NamedTuple):
    place: Place
    cause: str


def faults(value: Any, shape: type[msgspec.Struct], *, strict: bool = True) -> list[Fault]:
    """Every field that doesn't fit. msgspec stops at the first, so each is tried by itself."""
    if not isinstance(value, dict):
        return [Fault((), "should be an object")]
    found = []
    for field in msgspec.structs.fields(shape):
        key = field.encode_name
        if key not in value:
            if field.required:
                found.append(Fault((key,), f"`{key}` is missing"))
            continue
        try:
            msgspec.convert(value[key], field.type, strict=strict)
        except msgspec.ValidationError as error:
            found.append(Fault((key,), _cause(key, field.type, error)))
    return found


def checked(value: Any, shape: type[T], *, strict: bool = True) -> T:
    """The value in its shape. Raises `ValueError`, which names the first field that is wrong.

    Without `strict`, a number that was saved as text is read as a number.
    """
    try:
        return msgspec.convert(value, shape, strict=strict)
    except msgspec.ValidationError as error:
        cause = str(error)
    is_struct = isinstance(shape, type) and issubclass(shape, msgspec.Struct)
    if is_struct and (found := faults(value, shape, strict=strict)):  # type: ignore[arg-type]
        cause = found[0].cause
    raise ValueError(cause)


def _cause(key: str, annotation: Any, error: msgspec.ValidationError) -> str:
    for meta in get_args(annotation):
        if isinstance(meta, Meta) and meta.description:
            return f"`{key}` should be {meta.description}"
    return f"`{key}`: {error}"
