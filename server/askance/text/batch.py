"""Reading requests from JSON: a batch file has one a line."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from askance.claims import MAX_TEXT, Link, Request
from askance.errors import BadInput
from askance.text import files

Item = TypeVar("Item")

MAX_SAMPLES = MAX_MEANS = 200

_OPTIONAL = ("title", "url", "date", "author", "before", "after", "caption", "speaker", "prompt", "answer")
_DIVIDER = re.compile(r"^[ \t]*(?:-{2,}|[—–]+)[ \t\r]*$", re.M)


def read_batch(path: Path, **options: Any) -> Iterator[tuple[Any, Request] | BadInput]:
    return read_each(path, lambda line_id, fields: (line_id, request_from(fields, options)))


def read_each(path: Path, build: Callable[[Any, dict[str, Any]], Item]) -> Iterator[Item | BadInput]:
    """What `build` makes of each line's id and fields, or what is wrong with it. A missing id is the line's number."""
    for number, line in files.json_lines(path):
        try:
            fields = files.parse_object(line)
            yield build(fields.get("id", number), fields)
        except BadInput as error:
            yield files.at_line(path, number, error)


def request_from(fields: dict[str, Any], options: dict[str, Any]) -> Request:
    samples = fields.get("samples") or []
    if not isinstance(samples, list) or not all(isinstance(sample, str) for sample in samples):
        raise BadInput('Its "samples" must be a list of strings.')
    means = fields.get("means") or {}
    if not isinstance(means, dict) or not all(isinstance(meant, str) for meant in means.values()):
        raise BadInput('Its "means" must be an object such as {"he": "Ada Quill"}.')
    given: dict[str, Any] = {key: files.optional(fields, key) for key in _OPTIONAL}
    if long := next((key for key, value in given.items() if len(value or "") > MAX_TEXT), None):
        raise BadInput(f'Its "{long}" is longer than the limit of {MAX_TEXT:,} characters.')
    if len(means) > MAX_MEANS:
        raise BadInput(f'Its "means" has more entries than the limit of {MAX_MEANS}.')
    given["means"] = {files.well_formed(words): files.well_formed(meant) for words, meant in means.items()}
    # The white space at their edges says whether a paragraph ends there.
    given |= {key: files.well_formed(fields[key]) for key in ("before", "after") if isinstance(fields.get(key), str)}
    return Request(
        files.required(fields, "text"),
        samples=split_samples(map(files.well_formed, samples)),
        links=_links(fields.get("links") or []),
        **options | {key: value for key, value in given.items() if value},
    )


def _links(given: Any) -> tuple[Link, ...]:
    listed: list[Any] = given if isinstance(given, list) else [None]
    links: list[Any] = [{"url": link} if isinstance(link, str) else link for link in listed]
    if not all(isinstance(link, dict) and isinstance(link.get("url"), str) for link in links):
        raise BadInput('Its "links" must be a list of addresses, or of objects such as {"url": "…", "text": "…"}.')
    return tuple(Link(files.required(link, "url").strip(), files.optional(link, "text") or "") for link in links)


def split_samples(texts: Iterable[str]) -> tuple[str, ...]:
    """Lines of dashes part a lone text into samples. Where several are given, such a line is the chatbot's own."""
    given = list(texts)
    samples = tuple(sample for sample in (_DIVIDER.split(given[0]) if len(given) == 1 else given) if sample.strip())
    if len(samples) > MAX_SAMPLES:
        raise BadInput(f"There are more samples than the limit of {MAX_SAMPLES}.")
    return samples
