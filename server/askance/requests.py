"""Reading requests from JSON: a line of a batch file, or a message on the socket."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, structs

from askance import validation
from askance.claims import MAX_TEXT, Request
from askance.errors import BadInput
from askance.text import files
from askance.validation import Detail, Text

Item = TypeVar("Item")

MAX_SAMPLES = MAX_MEANS = 200

_DIVIDER = re.compile(r"^[ \t]*(?:-{2,}|[—–]+)[ \t\r]*$", re.M)


class _PageFields(Struct):
    title: Detail = None
    url: Detail = None
    date: Detail = None
    author: Detail = None
    # These are not trimmed, because the white space at their edges says whether a paragraph ends there.
    before: Text = ""
    after: Text = ""
    caption: Detail = None
    speaker: Detail = None
    prompt: Detail = None
    answer: Detail = None


class _RequestFields(Struct):
    text: Text
    samples: Annotated[tuple[str, ...], Meta(description="a list of strings")] = ()
    means: Annotated[dict[str, str], Meta(description='an object such as {"he": "Ada Quill"}')] = {}


def read_batch(path: Path, **options: Any) -> Iterator[tuple[Any, Request] | BadInput]:
    return read_each(path, lambda line_id, fields: (line_id, request_from(fields, options)))


def read_each(path: Path, build: Callable[[Any, dict[str, Any]], Item]) -> Iterator[Item | BadInput]:
    """Yield what `build` makes of each line's id and fields, or the line's error. A missing id is the line's number."""
    for number, line in files.json_lines(path):
        try:
            fields = files.parse_object(line)
            yield build(fields.get("id", number), fields)
        except BadInput as error:
            yield files.at_line(path, number, error)


def request_from(fields: Mapping[str, Any], options: Mapping[str, Any]) -> Request:
    """`options` are further arguments of `Request`, and what the fields give takes their place."""
    given, page = validation.convert(fields, _RequestFields), structs.asdict(validation.convert(fields, _PageFields))
    if long := next((key for key, value in page.items() if len(value or "") > MAX_TEXT), None):
        raise BadInput(f'Its "{long}" is longer than the limit of {MAX_TEXT:,} characters.')
    if len(given.means) > MAX_MEANS:
        raise BadInput(f'Its "means" has more entries than the limit of {MAX_MEANS}.')
    return Request(
        given.text,
        samples=split_samples(given.samples),
        links=fields.get("links", ()),
        segments=fields.get("segments", ()),
        sources=fields.get("sources", ()),
        **{**options, **{key: value for key, value in (page | {"means": given.means}).items() if value}},
    )


def split_samples(texts: Iterable[str]) -> tuple[str, ...]:
    """Lines of dashes part a lone text into samples. Where several are given, such a line is the chatbot's own."""
    given = list(texts)
    samples = tuple(sample for sample in (_DIVIDER.split(given[0]) if len(given) == 1 else given) if sample.strip())
    if len(samples) > MAX_SAMPLES:
        raise BadInput(f"There are more samples than the limit of {MAX_SAMPLES}.")
    return samples
