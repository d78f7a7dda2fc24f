"""Validating fields from outside with msgspec, and saying in one sentence what is wrong with them."""

import functools
from collections.abc import Mapping
from dataclasses import is_dataclass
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


def items(given: object, shape: type[Shape], key: str) -> list[Shape]:
    """Build `shape` from each item of the list under `key`. An item that is only a string is the first field."""
    first, built = shape.__struct_fields__[0], []
    listed = (
        [vars(item) if is_dataclass(item) else item for item in given] if isinstance(given, list | tuple) else given
    )
    try:
        objects = msgspec.convert(listed, list[str | dict[str, Any]] | None) or []
    except msgspec.ValidationError:
        raise BadInput(f'Its "{key}" must be a list of strings, or of objects such as {{"{first}": "…"}}.') from None
    for number, item in enumerate(objects, 1):
        try:
            built.append(convert({first: item} if isinstance(item, str) else lowered(item), shape))
        except BadInput as error:
            raise BadInput(f'Item {number} of its "{key}" is wrong. {error}') from None
    return built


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
