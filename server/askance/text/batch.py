"""Reading requests from JSON: a batch file has one a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askance.claims import Request
from askance.errors import BadInput
from askance.text import files


def read_batch(path: Path, **options: Any) -> Iterator[tuple[Any, Request] | BadInput]:
    """Each line's id and request, or what is wrong with it. A line without an id is known by its number."""
    for number, line in files.json_lines(path):
        try:
            fields = files.parse_object(line)
            yield fields.get("id", number), request_from(fields, options)
        except BadInput as error:
            yield files.at_line(path, number, error)


def request_from(fields: dict[str, Any], options: dict[str, Any]) -> Request:
    samples = fields.get("samples") or []
    if not isinstance(samples, list) or not all(isinstance(sample, str) for sample in samples):
        raise BadInput('Its "samples" must be a list of strings.')
    given: dict[str, Any] = {
        key: files.optional(fields, key) for key in ("title", "url", "date", "author", "prompt", "answer")
    }
    return Request(
        files.required(fields, "text"),
        samples=tuple(files.well_formed(sample) for sample in samples if sample.strip()),
        **options | {key: value for key, value in given.items() if value},
    )
