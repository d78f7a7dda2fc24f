"""Reading the pages at addresses that others wrote."""

import re
import threading
from collections.abc import Collection, Sequence
from dataclasses import replace

from askance.documents import formats
from askance.documents.document import Document, Origin
from askance.errors import BadInput
from askance.evidence import addresses
from askance.evidence.net.fetch import Fetcher, Pending
from askance.evidence.sources.protocol import Unavailable

_AT_ONCE = 3
_KEPT = 30
_STUB = 200
SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "application/pdf": ".pdf",
    "application/octet-stream": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.oasis.opendocument.text": ".odt",
    "application/epub+zip": ".epub",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "text/vtt": ".vtt",
}


class Pages:
    """The latest pages are kept in memory, failures too, so that the claims of one check share them."""

    def __init__(self, private_hosts: Collection[str]) -> None:
        self._fetcher = Fetcher(private_hosts)
        self._read: dict[str, Document | str] = {}

    def read(self, urls: Sequence[str], cancel: threading.Event | None) -> dict[str, Document | str]:
        """Return, for each address its document, or why there is none."""
        missing = [url for url in dict.fromkeys(urls) if url not in self._read]
        for first in range(0, len(missing), _AT_ONCE):
            started = {url: self._fetcher.start(url) for url in missing[first : first + _AT_ONCE]}
            self._read |= {url: _document(pending, cancel) for url, pending in started.items()}
        found = {url: self._read[url] for url in urls}
        self._read = dict(list(self._read.items())[-_KEPT:])
        return found


def _document(pending: Pending, cancel: threading.Event | None) -> Document | str:
    try:
        reply = pending.result(cancel)
        if reply.media_type not in SUFFIXES:
            return f"it is {reply.media_type[:60]}, not a page of text"
        origin = Origin(addresses.site(reply.url))
        document = formats.parse(reply.body, origin, "it", SUFFIXES[reply.media_type])
    except Unavailable as error:
        return str(error)
    except BadInput as error:
        return str(error).partition(";")[0].partition(". ")[0].rstrip(".")
    # A page that says only "Loading…" or "Subscribe to read on" has not been read.
    is_stub = sum(len(block.text) for block in document.blocks) < _STUB and SUFFIXES[reply.media_type] == ".html"
    if not document.has_text or (
        is_stub and not any(each.reading or re.search(r"\w[.!](?!\.)|\d", each.text) for each in document.blocks)
    ):
        return "it has no text that can be read without running its scripts"
    # A page may claim any address for its own; the reader is shown where it really came from.
    return replace(document, origin=replace(document.origin, url=reply.url, alias=document.origin.url))
