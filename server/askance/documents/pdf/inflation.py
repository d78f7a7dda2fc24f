"""Measuring how far a PDF's streams unpack, since PDFium unpacks each one whole."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from askance.errors import BadInput

MAX_STREAM, MAX_TOTAL = 100_000_000, 1_000_000_000

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_CHUNK = 1 << 16
_DICTIONARY_BYTES = 2000


def check(data: bytes, called: str) -> None:
    """Refuse a file that unpacks past the limits. Pictures do not count, because they are never unpacked."""
    total = end = 0
    while stream := _STREAM.search(data, end):
        dictionary = data[max(end, stream.start() - _DICTIONARY_BYTES) : stream.start()].rpartition(b" obj")[2]
        end = stop if (stop := data.find(b"endstream", stream.end())) >= 0 else len(data)
        chunks: Iterable[bytes] = (data[at : min(at + _CHUNK, end)] for at in range(stream.end(), end, _CHUNK))
        for _ in range(min(max(dictionary.count(b"/Fl"), 1), 8)):
            chunks = _inflated(chunks)
        limit = min(total + MAX_STREAM, MAX_TOTAL)
        for chunk in () if _PICTURE.search(dictionary) else chunks:
            if (total := total + len(chunk)) > limit:
                most = f"{MAX_TOTAL:,} bytes" if limit == MAX_TOTAL else f"{MAX_STREAM:,} bytes for one part"
                raise BadInput(f"{called} unpacks to more than the limit of {most}.")


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Nothing, for a stream that is packed in another way."""
    inflater = zlib.decompressobj()
    with suppress(zlib.error):
        for chunk in chunks:
            while chunk and not inflater.eof:
                yield inflater.decompress(chunk, _CHUNK)
                chunk = inflater.unconsumed_tail
