"""Reading the text and JSON Lines files that people hand us."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chardet

from askance.errors import BadInput

MAX_FILE_BYTES = 100_000_000
# JSON is read a line or an item at a time, so it may be larger.
MAX_LINES_BYTES = 2_000_000_000
MAX_LINE = 50_000_000
# It opens a marked page or Markdown file, and is the comment of a marked Word file's archive.
MARKED_COPY = b"askance-marked-copy"

_WHOLE_BYTES, _STRETCH = 20_000_000, 1 << 20
# English is the only language checked. Among all code pages, a short file is often taken for a foreign one.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 mac-roman".split()
# A terminal's colours and the end mark of DOS are no signs of a binary file.
_HARMLESS = bytes.maketrans(b"\x1a\x1b", b"  ")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(r"\s*(?:(?P<PDF>%PDF-)|(?P<HTML><!doctype html|<html\b)|(?P<RTF>\{\\rtf))", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


class NotText(BadInput):
    pass


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """Return the file's text, whatever its encoding and line endings."""
    with reading(path) as stream:
        return decode(stream.read(max_bytes + 1), str(path), max_bytes)


@contextmanager
def reading(path: Path) -> Iterator[io.BufferedReader]:
    """Open the file's bytes, with any failure to read them put into a sentence."""
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder; name the files in it.")
        with path.open("rb") as stream:
            yield stream
    except FileNotFoundError:
        if re.match(r"https?:", str(path)):
            raise BadInput("Askance fetches no address for this; save the page to a file.") from None
        raise BadInput(f"There is no file at {path}.") from None
    except OSError as error:
        raise BadInput(f"Could not read {path} ({error.strerror}).") from error


def decode(data: bytes, name: str, max_bytes: int) -> str:
    """Plain text only."""
    if len(data) > max_bytes:
        raise BadInput(f"{name} is larger than the limit of {max_bytes:,} bytes.")
    text = "%PDF-" if data.startswith(b"%PDF-") else as_text(data, name)
    if kind := markup(text):
        raise BadInput(f"{name} is {kind}, not plain text; save its text as a .txt file.")
    return text


def markup(text: str) -> str | None:
    """PDF, HTML or RTF, if the text opens as one."""
    match = _MARKUP.match(text)
    return match.lastgroup if match else None


def as_text(data: bytes, name: str) -> str:
    text = data.decode(_encoding(data, name), "replace")
    if _CONTROL.search(text):
        raise _not_text(name)
    return normalize_text(text)


def _encoding(data: bytes, name: str) -> str:
    found = chardet.detect(data.translate(_HARMLESS), max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise _not_text(name)
    return found["encoding"]


def _not_text(name: str) -> NotText:
    return NotText(f"{name} is not a text file; save it as plain text in UTF-8.")


def normalize_text(text: str) -> str:
    """Drop a byte-order mark, and end every line in the same way."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def json_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Return each line that is not blank, with its number."""
    large = path.is_file() and path.stat().st_size > _WHOLE_BYTES
    for number, line in enumerate(_lines(path) if large else read_text(path).split("\n"), 1):
        if line.strip():
            yield number, line.lstrip("\ufeff")


def _lines(path: Path) -> Iterator[str]:
    """Read a large file line by line."""
    check_size(path, MAX_LINES_BYTES)
    with reading(path) as stream:
        text = io.TextIOWrapper(stream, _encoding(_outside_ascii(stream), str(path)), "replace")
        while line := text.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise BadInput(f"{path} has a line longer than the limit of {MAX_LINE:,} characters.")
            yield line


def _outside_ascii(stream: io.BufferedReader) -> bytes:
    """Return the first stretch that can show an encoding, and leave the stream at its start."""
    stretches = iter(lambda: stream.read(_STRETCH), b"")
    found = next((each for each in stretches if not each.isascii() or b"\0" in each), b"")
    stream.seek(0)
    return found


def check_size(path: Path, max_bytes: int) -> None:
    with reading(path) as stream:
        if os.fstat(stream.fileno()).st_size > max_bytes:
            raise BadInput(f"{path} is larger than the limit of {max_bytes:,} bytes.")


def parse_object(line: str) -> dict[str, Any]:
    """Return one JSON object, with its keys in lower case."""
    try:
        value = json.loads(line, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise BadInput(f"It is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}).") from None
    except (RecursionError, ValueError):
        raise BadInput("It holds JSON that is nested too deeply, or a number that is too long.") from None
    if not isinstance(value, dict):
        raise BadInput('It is not a JSON object such as {"text": "…"}.')
    return {key.strip().lower(): item for key, item in value.items()}


def at_line(path: Path, number: int, error: BadInput) -> BadInput:
    sentence = str(error)
    return BadInput(f"Line {number} of {path}: {sentence[0].lower()}{sentence[1:]}")


def well_formed(text: str) -> str:
    """Half an emoji cannot be stored or tokenised, so it becomes a replacement character at the same offset."""
    return _SURROGATE.sub("\ufffd", text)
