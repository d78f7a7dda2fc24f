"""Validating fields from outside with msgspec, and saying in one sentence what is wrong with them."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from askance.errors import BadInput
from askance.text.files import well_formed

Shape = TypeVar("Shape", bound=Struct)

# Each field's type carries a description, which completes the sentence "It must be …".
Text = Annotated[str, Meta(description="a string")]
Flag = Annotated[bool, Meta(description="true or false")]
# This one is trimmed and counts as absent when it is blank. A number, such as a year, is taken as its digits.
Detail = Annotated[str | None, Meta(description="a string", extra={"trimmed": True})]

# No field holds strings deeper than a list of objects does.
_DEPTH = 3


def convert(fields: Mapping[str, Any], shape: type[Shape]) -> Shape:
    """Build `shape` from a JSON object, or raise `BadInput`. Unknown keys are ignored, and null counts as absent."""
    values = {}
    for field, meta in _fields(shape):
        value = _tidied(fields.get(field.name))
        if meta.extra and type(value) in (str, int, float):
            value = str(value).strip() or None
        if value is None and not field.required:
            continue
        try:
            values[field.name] = msgspec.convert(value, field.type)
        except msgspec.ValidationError:
            wanted = f'It needs "{field.name}" as' if field.required else f'Its "{field.name}" must be'
            raise BadInput(f"{wanted} {meta.description}.") from None
    return shape(**values)


def lowered(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The case of a key, and the space around it, do not matter."""
    return {key.strip().lower(): value for key, value in fields.items()}


@functools.cache
def _fields(shape: type[Struct]) -> list[tuple[msgspec.structs.FieldInfo, Meta]]:
    return [(field, get_args(field.type)[1]) for field in msgspec.structs.fields(shape)]


def _tidied(value: Any, depth: int = _DEPTH) -> Any:
    if isinstance(value, list) and depth:
        return [_tidied(item, depth - 1) for item in value]
    if isinstance(value, dict) and depth:
        return {well_formed(key): _tidied(item, depth - 1) for key, item in value.items()}
    return well_formed(value) if isinstance(value, str) else value
