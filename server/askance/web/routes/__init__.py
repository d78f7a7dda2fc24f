"""The routes behind the local page's views."""

from typing import Any

from flask import request

from askance import validation
from askance.text import files


def body() -> dict[str, Any]:
    return files.parse_object(request.get_data(as_text=True))


def body_as(shape: type[validation.Shape]) -> validation.Shape:
    return validation.convert(body(), shape)


def is_confirmed() -> bool:
    """A request that would delete or replace something is refused until it is sent again with this."""
    return request.args.get("confirm") == "true"
