"""The routes behind the local page's views."""

from typing import Any

from flask import request

from askance.text import files


def body() -> dict[str, Any]:
    return files.parse_object(request.get_data(as_text=True))
