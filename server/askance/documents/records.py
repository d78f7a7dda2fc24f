"""JSON: a document on each line, or a feed of ClaimReview fact-checks."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import ijson

from askance import validation
from askance.claims import SourceFields
from askance.documents import plain
from askance.documents.document import Block, Document, Origin
from askance.errors import BadInput
from askance.text import files, streams

_MAX_REVIEWED = 2000
# A code, a score or a word of praise rates the thing itself. Any other rating may be a fact-checker's, and to take the
# claim under that for a statement of fact would be the worse mistake.
_GRADE = re.compile(
    r"[^A-Za-z]*|(?!NO$|YES$|LIE$)[A-Z]{1,3}(?:[-+ ]?\d{1,2}[A-Z]?|-[A-Z]{1,2})?[-+]?|[A-C]a{1,2}\d?"
    r"|(?i:(?:[\d.]+|one|two|three|four|five)(?: (?:out of|of) \w+)?(?:[ -]stars?)?|(?:very )?(?:good|poor|high|low)"
    r"|excellent|outstanding|great|average|medium|moderate|(?:in)?adequate|satisfactory|requires improvement"
    r"|buy|sell|hold|stable|positive|negative|neutral|gold|silver|bronze|platinum|mature|teen)"
)
# Up to this size a feed may have any shape and encoding. A larger one is read item by item, as Data Commons writes it.
_WHOLE_BYTES = 20_000_000


def read(path: Path, origin: Origin, *, reviews: bool) -> Iterator[Document]:
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return _lines(path, origin, reviews)
    return _feed(path, origin, reviews)


def _lines(path: Path, origin: Origin, reviews: bool) -> Iterator[Document]:
    for number, line in files.json_lines(path):
        try:
            fields = files.parse_object(line)
            marked = [] if "text" in fields and "claimreviewed" not in fields else list(_reviews(fields, origin))
            yield from marked or [_document(fields, origin, reviews)]
        except BadInput as error:
            raise files.at_line(path, number, error) from None


def _document(fields: dict[str, Any], origin: Origin, reviews: bool) -> Document:
    given = validation.convert(fields, SourceFields)
    text = given.text
    found = Origin(origin.name, given.title, given.url, given.date, _words(fields.get("id")), path=origin.path)
    rating = fields.get("rating")
    if not (reviews or isinstance(rating, bool) or (isinstance(rating, str) and not _GRADE.fullmatch(rating.strip()))):
        return plain.parse(files.normalize_text(text), found)
    found = replace(found, is_review=True, publisher=_words(fields.get("publisher")), rating=_words(rating))
    taken = () if reviews else ("lines with a `rating` in words, which count as fact-checks and never as sources",)
    return Document(found, [Block(text.strip()[:_MAX_REVIEWED])], left_out=taken)


def _feed(path: Path, origin: Origin, reviews: bool) -> Iterator[Document]:
    count = 0
    with files.reading(path) as stream:
        small = path.stat().st_size <= _WHOLE_BYTES
        source = io.BytesIO(files.as_text(stream.read(), str(path)).encode()) if small else stream
        prefix = "" if small else "item" if stream.peek(64).lstrip().startswith(b"[") else "dataFeedElement.item"
        try:
            for item in streams.items(source, prefix, str(path)):
                found = list(_reviews(item, origin))
                # JSON lines, or a list of them, under the name of a feed.
                for fields in map(_lowered, [] if found else item if isinstance(item, list) else [item]):
                    found += [_document(fields, origin, reviews)] if "text" in fields else []
                count += len(found)
                yield from found
        except (ijson.JSONError, UnicodeError, RecursionError) as error:
            raise BadInput(f"{path} is not valid JSON; it may have been cut short.") from error
        except streams.TooDeep:
            raise
        except BadInput as error:
            raise BadInput(f"An item of {path} cannot be used. {error}") from None
    if not count:
        raise BadInput(f'{path} holds no ClaimReview fact-check, and no object with a "text".')


def _reviews(value: Any, origin: Origin) -> Iterator[Document]:
    """Return every schema.org ClaimReview at any depth. One that names no claim is of no use, and is passed over."""
    fields = _lowered(value)
    if "claimreviewed" not in fields:
        for inner in value if isinstance(value, list) else fields.values():
            yield from _reviews(inner, origin) if isinstance(inner, list | dict) else ()
    elif claim := _words(fields["claimreviewed"]):
        rating = _lowered(_first(fields.get("reviewrating")))
        score, best = _words(rating.get("ratingvalue")), _words(rating.get("bestrating")) or "5"
        found = replace(
            origin,
            title=_words(fields.get("name") or fields.get("headline")),
            url=_words(fields.get("url")),
            date=re.sub(r"T\d\d:.*", "", _words(fields.get("datepublished")) or "") or None,
            is_review=True,
            publisher=_words(fields.get("author") or fields.get("publisher")),
            rating=_words(rating.get("alternatename") or rating.get("name")) or (score and f"{score} of {best}"),
        )
        yield Document(found, [Block(claim[:_MAX_REVIEWED])])


def _lowered(value: Any) -> dict[str, Any]:
    return validation.lowered(value) if isinstance(value, dict) else {}


def _first(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list) else value


def _words(value: Any) -> str | None:
    """Publishers give a name as text, as an object or as a list of either, and leave HTML's entities in it."""
    value = _first(value)
    if isinstance(value, dict):
        return _words(value.get("name") or value.get("@value") or value.get("url"))
    return None if value is None else files.well_formed(html.unescape(str(value))).strip() or None
