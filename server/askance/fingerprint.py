"""A digest of all that a draft's results rest on but its text. Results are carried over only while it is the same."""

import hashlib
import importlib.metadata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from askance import wiring
from askance.documents import formats
from askance.errors import BadInput
from askance.history.check import Check
from askance.models.store import fits
from askance.settings import Settings
from askance.text.files import MAX_FILE_BYTES, reading


def of(check: Check, settings: Settings) -> str:
    """It is empty if a source cannot be read."""
    request = replace(check.request, text="-", links=(), left_out=(), file=None, date=None)
    chosen = {name: value for name, value in check.settings.items() if name not in ("documents", "ran_on")}
    is_online = any(check.settings.get(name) for name in ("wikipedia", "links", "searxng"))
    try:
        documents = sorted(each for path in check.documents for each in _files(path) if each[2] != check.request.file)
    except (BadInput, OSError):
        return ""
    given = (
        (request, chosen, dict(check.models), [each[:2] for each in documents], wiring.open_library(settings).stamp()),
        (is_online and date.today(), settings.fits.is_file() and settings.fits.read_bytes()),
        (importlib.metadata.version("askance"), fits.shipped_digest()),
    )
    return hashlib.sha256(ascii(given).encode()).hexdigest()


def _files(path: Path) -> Iterator[tuple[str, str, str]]:
    for file in formats.files_in(path).readable:
        with reading(file) as stream:
            is_large = (status := file.stat()).st_size > MAX_FILE_BYTES
            digest = (
                f"{status.st_size} {status.st_mtime}" if is_large else hashlib.file_digest(stream, "sha256").hexdigest()
            )
        yield file.name, digest, str(file)
