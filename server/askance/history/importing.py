"""Reading checks back: a JSON list of them, the lines of `history list --json`, or a history file."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Annotated, Any

import ijson
import msgspec

from askance import validation
from askance.errors import BadInput
from askance.history import salvage
from askance.history.check import ID, Check, checked_note
from askance.history.schema import upgraded
from askance.history.store import Outcome
from askance.text import files, streams

# A larger file is read a check at a time, in UTF-8 as it was exported.
_WHOLE_BYTES = 20_000_000
_OUTCOMES: dict[Outcome, str] = {
    "same": "already here",
    "different": "here already in another form, which was kept",
    "expired": "left out as older than the retention period",
}


class _Identity(msgspec.Struct):
    """A new check makes these up, and an imported one must bring them."""

    id: Annotated[str, msgspec.Meta(pattern=rf"\A{ID}\Z", description="12 hexadecimal digits")]
    checked_at: validation.Text
    text: validation.Text


def read(path: Path, name: str) -> Iterator[Check]:
    """`name` is what messages call the file."""
    files.check_size(path, files.MAX_LINES_BYTES)
    with files.reading(path) as stream:
        if salvage.is_database(stream.peek(len(salvage.MAGIC)), name):
            yield from salvage.read(path, name)
            return
        small = path.stat().st_size <= _WHOLE_BYTES
        source: IO[bytes] = io.BytesIO(files.as_text(stream.read(), name).encode()) if small else stream
        opening = source.read(4096).lstrip()[:1]
        source.seek(0)
        if opening not in (b"[", b"{"):
            raise BadInput(f"{name} is not a JSON export or a history file; only those can be imported.")
        try:
            for number, item in enumerate(streams.items(source, "item" if opening == b"[" else "", name), 1):
                try:
                    yield _check(item)
                except (BadInput, msgspec.ValidationError) as error:
                    cause = str(error).replace("$.request", "$").rstrip(".")
                    raise BadInput(
                        f"Check {number} of {name} cannot be used, so nothing was imported: {cause}."
                    ) from None
        except (ijson.JSONError, UnicodeError, RecursionError) as error:
            raise BadInput(f"{name} is not valid JSON, so nothing was imported; it may have been cut short.") from error


def summary(outcomes: Mapping[Outcome, int]) -> str:
    added = outcomes.get("added", 0)
    others = (f"; {outcomes[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if outcomes.get(outcome))
    return f"Imported {added:,} check{'s' * (added != 1)}{''.join(others)}."


def caution(path: Path, name: str) -> str:
    """Return a warning to follow the summary of an import."""
    if not path.is_file():
        return ""
    with files.reading(path) as stream:
        is_damaged = salvage.is_database(stream.read(len(salvage.MAGIC)), name) and not salvage.is_whole(path)
    return " Part of the file could not be read, so some checks may be missing." * is_damaged


def _check(item: Any) -> Check:
    fields = files.parse_object(json.dumps(item))
    validation.convert(fields, _Identity)
    check = msgspec.convert(fields | {"request": fields, "claims": upgraded(fields.get("claims"))}, Check)
    checked_note(check.note)
    for claim in check.claims:
        if not (claim.verdict and re.fullmatch(r"\d{1,9}(?:\.\d{1,9})?", claim.key)):
            raise BadInput("Each claim needs a verdict, and a key such as 2 or 2.1.")
        if not 0 <= claim.start <= claim.end <= len(check.request.text):
            raise BadInput(f"Claim {claim.key} lies outside the text.")
        if any(len(probe.answers) != len(probe.stances) for probe in claim.probes):
            raise BadInput(f"A probe of claim {claim.key} needs a stance for each answer.")
    rulings = {key: replace(ruling, ruled_at=_moment(ruling.ruled_at)) for key, ruling in check.rulings.items()}
    for ruling in check.every_ruling():
        _moment(ruling.ruled_at)
    return replace(check, checked_at=_moment(check.checked_at), rulings=rulings)


def _moment(written: str) -> str:
    """Spell it as the history writes it, so that moments sort as text."""
    try:
        if 1971 <= (moment := datetime.fromisoformat(written)).year <= 2999:
            return moment.astimezone(UTC).isoformat(timespec="seconds")
    except ValueError:
        pass
    raise BadInput(f"{written[:40]!r} is not a time such as 2026-03-14T09:30:00+00:00.")
